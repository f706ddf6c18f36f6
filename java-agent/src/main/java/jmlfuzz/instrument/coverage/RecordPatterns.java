package jmlfuzz.instrument.coverage;

import static jmlfuzz.instrument.Bytecode.list;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.ClassVersions;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Removes the branches that javac generates for record patterns. JaCoCo would count them, though no
 * source shows them and no input could cover them all. The code behaves as before.
 *
 * <p>A nested pattern that fails to match <em>restarts</em> its switch: it stores the index of the
 * next case, and jumps back to the {@code typeSwitch} call.
 */
public final class RecordPatterns implements Opcodes {
    private static final int FIRST_RELEASE = 21;
    private static final String NO_MATCH = "java/lang/MatchException";

    private final InsnList code;
    private final Predicate<String> isFinal;

    private RecordPatterns(InsnList code, Predicate<String> isFinal) {
        this.code = code;
        this.isFinal = isFinal;
    }

    /** {@code isFinal} tells by its binary name whether a class is final. */
    public static byte[] simplify(byte[] classFile, Predicate<String> isFinal) {
        if (ClassVersions.release(classFile) < FIRST_RELEASE) {
            return classFile;
        }
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : type.methods) {
            RecordPatterns patterns = new RecordPatterns(method.instructions, isFinal);
            patterns.dropConstantTests();
            patterns.shortenFailures();
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    /**
     * Removes the {@code if (true)} that javac emits for a primitive component, which always
     * matches.
     */
    private void dropConstantTests() {
        Set<LabelNode> unusedTargets = new HashSet<>();
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof JumpInsnNode jump
                    && jump.getOpcode() == IFEQ
                    && jump.getPrevious().getOpcode() == ICONST_1) {
                unusedTargets.add(jump.label);
                code.remove(jump.getPrevious());
                code.remove(jump);
            }
        }
        for (AbstractInsnNode instruction : code) {
            targets(instruction).forEach(unusedTargets::remove);
        }
        for (LabelNode label : unusedTargets) {
            List<AbstractInsnNode> restart = restartAt(label);
            if (!restart.isEmpty() && isOnlyJumpedTo(label)) {
                // The restart's stack map frame goes too, since the code after it has its own.
                code.remove(Bytecode.endOfMarks(label));
                restart.forEach(code::remove);
            }
        }
    }

    /**
     * The default of a nested pattern restarts the outer switch. Where no later case can match,
     * this makes it throw {@code MatchException} at once. JaCoCo then recognises the generated
     * default of an exhaustive switch, and does not count it.
     */
    private void shortenFailures() {
        for (AbstractInsnNode instruction : code.toArray()) {
            LabelNode defaultLabel = defaultOf(instruction);
            if (defaultLabel != null
                    && !restartAt(defaultLabel).isEmpty()
                    && endsUnmatched(defaultLabel)) {
                restartAt(defaultLabel).forEach(code::remove);
                InsnList ending = throwUnmatched();
                // JaCoCo takes a default with a line number of its own for a handwritten one.
                while (defaultLabel.getNext() instanceof LineNumberNode line) {
                    code.remove(line);
                    line.start = new LabelNode();
                    ending.add(list(line.start, line));
                }
                code.insert(Bytecode.endOfMarks(defaultLabel), ending);
            }
        }
    }

    /** Whether the code at a label must end in a {@code MatchException}, after any restarts. */
    private boolean endsUnmatched(LabelNode label) {
        List<AbstractInsnNode> restart = restartAt(label);
        if (restart.isEmpty()) {
            return first(label) instanceof TypeInsnNode made && made.desc.equals(NO_MATCH);
        }
        AbstractInsnNode node = ((JumpInsnNode) restart.get(2)).label;
        while (node != null && !(node instanceof InvokeDynamicInsnNode)) {
            node = node.getNext();
        }
        return node instanceof InvokeDynamicInsnNode site
                && site.name.equals("typeSwitch")
                && noneMatchesFrom(constant(restart.get(0)), site.bsmArgs)
                && defaultOf(site.getNext()) != null
                && defaultOf(site.getNext()) != label
                && endsUnmatched(defaultOf(site.getNext()));
    }

    /**
     * Whether no case from {@code next} on can match a value that has matched the case before
     * {@code next}. That is known only for different final classes.
     */
    private boolean noneMatchesFrom(int next, Object[] cases) {
        for (int i = next; i < cases.length; i++) {
            boolean areDisjoint =
                    next > 0
                            && cases[next - 1] instanceof Type matched
                            && cases[i] instanceof Type later
                            && !matched.equals(later)
                            && isFinal.test(matched.getClassName())
                            && isFinal.test(later.getClassName());
            if (!areDisjoint) {
                return false;
            }
        }
        return true;
    }

    /** The constant, the store and the jump of a restart; empty if other code is at the label. */
    private static List<AbstractInsnNode> restartAt(LabelNode label) {
        AbstractInsnNode number = first(label);
        if (constant(number) < 0 || after(number).getOpcode() != ISTORE) {
            return List.of();
        }
        AbstractInsnNode jump = after(after(number));
        return jump.getOpcode() == GOTO ? List.of(number, after(number), jump) : List.of();
    }

    /**
     * The next node but for labels and line numbers. A stack map frame is not skipped, since other
     * code may jump there.
     */
    private static AbstractInsnNode after(AbstractInsnNode instruction) {
        AbstractInsnNode next = instruction.getNext();
        while (next instanceof LabelNode || next instanceof LineNumberNode) {
            next = next.getNext();
        }
        return next;
    }

    private static boolean isOnlyJumpedTo(LabelNode label) {
        return label.getPrevious().getOpcode() == GOTO;
    }

    private static AbstractInsnNode first(LabelNode label) {
        return Bytecode.endOfMarks(label).getNext();
    }

    /** The value that an instruction pushes, if that is a small constant; otherwise negative. */
    private static int constant(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == BIPUSH || opcode == SIPUSH) {
            return ((IntInsnNode) instruction).operand;
        }
        return opcode >= ICONST_0 && opcode <= ICONST_5 ? opcode - ICONST_0 : -1;
    }

    /** The default target of a switch; null for any other instruction. */
    private static LabelNode defaultOf(AbstractInsnNode instruction) {
        return instruction instanceof LookupSwitchInsnNode lookup
                ? lookup.dflt
                : instruction instanceof TableSwitchInsnNode table ? table.dflt : null;
    }

    private static List<LabelNode> targets(AbstractInsnNode instruction) {
        if (instruction instanceof JumpInsnNode jump) {
            return List.of(jump.label);
        }
        List<LabelNode> targets = new ArrayList<>(Bytecode.switchLabels(instruction));
        if (defaultOf(instruction) != null) {
            targets.add(defaultOf(instruction));
        }
        return targets;
    }

    private static InsnList throwUnmatched() {
        String constructor = "(Ljava/lang/String;Ljava/lang/Throwable;)V";
        return list(
                new TypeInsnNode(NEW, NO_MATCH),
                new InsnNode(DUP),
                new InsnNode(ACONST_NULL),
                new InsnNode(ACONST_NULL),
                new MethodInsnNode(INVOKESPECIAL, NO_MATCH, "<init>", constructor, false),
                new InsnNode(ATHROW));
    }
}
