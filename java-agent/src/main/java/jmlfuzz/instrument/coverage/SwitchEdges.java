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
 * Puts code on the way from a switch to each of its targets. At the target itself, a case that
 * falls through or breaks would run it too, and pass for the next case or the default.
 */
final class SwitchEdges {
    private SwitchEdges() {}

    static void insert(
            InsnList code, AbstractInsnNode selection, Function<LabelNode, InsnList> probes) {
        Map<LabelNode, LabelNode> detours = new HashMap<>();
        UnaryOperator<LabelNode> redirect =
                label ->
                        detours.computeIfAbsent(
                                label, target -> detour(code, target, probes.apply(target)));
        if (selection instanceof LookupSwitchInsnNode lookup) {
            lookup.labels.replaceAll(redirect);
            lookup.dflt = redirect.apply(lookup.dflt);
        } else if (selection instanceof TableSwitchInsnNode table) {
            table.labels.replaceAll(redirect);
            table.dflt = redirect.apply(table.dflt);
        }
    }

    /** It lies just behind the target, where the same frame and the same handlers hold. */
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

    /** Old class files have no frames. */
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
