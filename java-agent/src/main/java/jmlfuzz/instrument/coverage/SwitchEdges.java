package jmlfuzz.instrument.coverage;

import static jmlfuzz.instrument.Bytecode.list;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import jmlfuzz.instrument.Bytecode;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Puts a probe on the way from a switch to each of its targets. A probe at the target itself would
 * also count a case that falls through or breaks to there as a jump to that target.
 */
final class SwitchEdges {
    private SwitchEdges() {}

    static void insert(
            InsnList code, AbstractInsnNode switchNode, Function<LabelNode, InsnList> probes) {
        Map<LabelNode, LabelNode> detours = new HashMap<>();
        UnaryOperator<LabelNode> redirect =
                label ->
                        detours.computeIfAbsent(
                                label, target -> detour(code, target, probes.apply(target)));
        if (switchNode instanceof LookupSwitchInsnNode lookup) {
            lookup.labels.replaceAll(redirect);
            lookup.dflt = redirect.apply(lookup.dflt);
        } else if (switchNode instanceof TableSwitchInsnNode table) {
            table.labels.replaceAll(redirect);
            table.dflt = redirect.apply(table.dflt);
        }
    }

    /**
     * Inserts {@code goto rest; entry: probe; rest:} at a target, and returns {@code entry} for the
     * switch to jump to. There the target's stack map frame and exception handlers still apply.
     */
    private static LabelNode detour(InsnList code, LabelNode target, InsnList probe) {
        AbstractInsnNode start = Bytecode.endOfMarks(target);
        LabelNode entry = new LabelNode();
        LabelNode rest = new LabelNode();
        InsnList detour = list(new JumpInsnNode(Opcodes.GOTO, rest), entry);
        addCopyIfFrame(detour, start);
        detour.add(probe);
        detour.add(rest);
        addCopyIfFrame(detour, start);
        code.insert(start, detour);
        return entry;
    }

    /** Class files from before Java 6 have no stack map frames. */
    private static void addCopyIfFrame(InsnList code, AbstractInsnNode mark) {
        if (mark instanceof FrameNode frame) {
            List<Object> locals = frame.local;
            List<Object> stack = frame.stack;
            code.add(
                    new FrameNode(
                            frame.type,
                            locals.size(),
                            locals.toArray(),
                            stack.size(),
                            stack.toArray()));
        }
    }
}
