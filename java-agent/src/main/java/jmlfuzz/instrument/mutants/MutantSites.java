package jmlfuzz.instrument.mutants;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.coverage.Counters;
import jmlfuzz.link.Json;
import jmlfuzz.runtime.observe.Mutants;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The mutants of one method. They are chosen before the method gets its probes, and put in after
 * that, so that neither the probes are mutated nor the switches probed.
 */
public final class MutantSites implements Opcodes {
    private final MethodNode method;
    private final Map<AbstractInsnNode, List<Mutation>> mutations = new HashMap<>();

    /** The types in the locals and on the stack, as {@link AnalyzerAdapter} lists them. */
    private record Types(List<Object> locals, List<Object> stack) {}

    public MutantSites(ClassNode type, MethodNode method) {
        this.method = method;
        if ((type.access & ACC_ENUM) != 0
                && (method.name.equals("values") || method.name.equals("$values"))) {
            return;
        }
        Set<AbstractInsnNode> unwritten = Unwritten.in(method);
        int line = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            line = instruction instanceof LineNumberNode number ? number.line : line;
            boolean isOfRecord =
                    instruction.getPrevious() instanceof InvokeDynamicInsnNode site
                            && site.bsm.getOwner().endsWith("/ObjectMethods");
            if (line > 0 && !unwritten.contains(instruction) && !isOfRecord) {
                List<Mutation> own = Mutation.of(instruction, method);
                for (Mutation mutation : own) {
                    mutation.description()
                            .put("method", method.name)
                            .put("descriptor", method.desc)
                            .put("line", line);
                }
                mutations.put(instruction, own);
            }
        }
        mutations.values().removeIf(List::isEmpty);
    }

    /** Gives each mutant as the Rust type {@code MutantSite} reads it. */
    public List<Json> insert(ClassNode type, Counters counters) {
        AnalyzerAdapter analyzer =
                new AnalyzerAdapter(type.name, method.access, method.name, method.desc, null);
        AbstractInsnNode[] instructions = method.instructions.toArray();
        Map<Object, LabelNode> labels = new HashMap<>();
        for (AbstractInsnNode instruction : instructions) {
            if (instruction instanceof LabelNode label) {
                labels.put(label.getLabel(), label);
            }
        }
        List<Json> sites = new ArrayList<>();
        for (AbstractInsnNode instruction : instructions) {
            List<Mutation> own = mutations.getOrDefault(instruction, List.of());
            Types before = own.isEmpty() ? null : typesOf(analyzer);
            instruction.accept(analyzer);
            for (Mutation mutation : before == null ? List.<Mutation>of() : own) {
                int counter = counters.take(1);
                insert(mutation, counter, frame(before, labels), frame(typesOf(analyzer), labels));
                sites.add(mutation.description().put("counter", counter));
            }
        }
        return sites;
    }

    /** There is no frame after a return. */
    private void insert(Mutation mutation, int counter, FrameNode before, FrameNode after) {
        LabelNode original = new LabelNode();
        InsnList code =
                Bytecode.list(
                        Bytecode.push(counter),
                        Bytecode.callStatic(Mutants.class, "isActive", "(I)Z"),
                        new JumpInsnNode(IFEQ, original));
        code.add(mutation.instead());
        if (after != null) {
            LabelNode end = new LabelNode();
            code.add(new JumpInsnNode(GOTO, end));
            // The next instruction may have a frame of its own, and no offset can have two.
            method.instructions.insert(
                    mutation.instruction(), Bytecode.list(end, after, new InsnNode(NOP)));
        }
        code.add(Bytecode.list(original, before));
        method.instructions.insertBefore(mutation.instruction(), code);
    }

    /** Null where no instruction leads. */
    private static Types typesOf(AnalyzerAdapter analyzer) {
        return analyzer.locals == null
                ? null
                : new Types(new ArrayList<>(analyzer.locals), new ArrayList<>(analyzer.stack));
    }

    private static FrameNode frame(Types types, Map<Object, LabelNode> labels) {
        if (types == null) {
            return null;
        }
        Object[] locals = inFrame(types.locals, labels);
        Object[] stack = inFrame(types.stack, labels);
        return new FrameNode(F_NEW, locals.length, locals, stack.length, stack);
    }

    /**
     * In a frame, a long or a double takes one entry, and a new object is named by a label's node.
     */
    private static Object[] inFrame(List<Object> slots, Map<Object, LabelNode> labels) {
        List<Object> entries = new ArrayList<>();
        Object before = null;
        for (Object slot : slots) {
            if (before != LONG && before != DOUBLE) {
                entries.add(slot instanceof Label ? labels.get(slot) : slot);
            }
            before = slot;
        }
        return entries.toArray();
    }
}
