package jmlfuzz.instrument.mutants;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import jmlfuzz.generated.jvm.Names;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The instructions of a method that stand for nothing that its author could get wrong: assertions,
 * the calls that check its JML, and what javac makes of a for-each loop or a switch on strings.
 */
final class Unwritten implements Opcodes {
    private static final String AGENT = Names.AGENT_PACKAGE.replace('.', '/');

    /** From the copy of the array to the load of its element. The jump is the eighth. */
    private static final List<Integer> OVER_ARRAY =
            List.of(
                    ALOAD,
                    ARRAYLENGTH,
                    ISTORE,
                    ICONST_0,
                    ISTORE,
                    ILOAD,
                    ILOAD,
                    IF_ICMPGE,
                    ALOAD,
                    ILOAD);

    private final List<AbstractInsnNode> code = new ArrayList<>();
    private final Set<AbstractInsnNode> found = new HashSet<>();

    private Unwritten() {}

    static Set<AbstractInsnNode> in(MethodNode method) {
        Unwritten all = new Unwritten();
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() >= 0) {
                all.code.add(instruction);
            }
        }
        for (int at = 0; at < all.code.size(); at++) {
            all.lookAt(at);
        }
        return all.found;
    }

    private void lookAt(int at) {
        AbstractInsnNode instruction = code.get(at);
        if (instruction instanceof FieldInsnNode field
                && field.name.equals("$assertionsDisabled")) {
            addWhile(
                    at,
                    it ->
                            !(it instanceof MethodInsnNode call
                                    && call.owner.equals("java/lang/AssertionError")));
        } else if (instruction instanceof MethodInsnNode call
                && (call.owner.startsWith(AGENT) || call.name.startsWith(Names.GENERATED))) {
            found.add(call);
            // The checks of a loop are joined by | and stand in its test.
            int end = addWhile(at + 1, it -> it.getOpcode() == IOR || it.getOpcode() == ICONST_0);
            if (call.desc.endsWith(")Z")
                    && end < code.size()
                    && code.get(end) instanceof JumpInsnNode) {
                found.add(code.get(end));
            }
        } else if (isCall(at, "hashCode")
                && opcode(at - 2) == ISTORE
                && opcode(at - 3) == ICONST_M1) {
            addWhile(at + 2, it -> it.getOpcode() != TABLESWITCH && it.getOpcode() != LOOKUPSWITCH);
        } else if (isCall(at, "hasNext") && isCall(at - 3, "iterator") && isCall(at + 3, "next")) {
            found.add(code.get(at + 1));
        } else if (isCall(at, "addSuppressed")
                || (instruction.getOpcode() == IXOR && opcode(at - 1) == ICONST_M1)) {
            found.add(instruction);
        } else if (startsLoopOverArray(at)) {
            int index = ((VarInsnNode) code.get(at + 4)).var;
            found.add(code.get(at + 7));
            int end = at;
            while (end < code.size()
                    && !(code.get(end) instanceof IincInsnNode step && step.var == index)) {
                end++;
            }
            found.addAll(code.subList(end, Math.min(end + 1, code.size())));
        }
    }

    /** A loop that is written out would not store the array just before. */
    private boolean startsLoopOverArray(int at) {
        for (int i = 0; i < OVER_ARRAY.size(); i++) {
            if (opcode(at + i) != OVER_ARRAY.get(i)) {
                return false;
            }
        }
        return opcode(at - 1) == ASTORE
                && ((VarInsnNode) code.get(at - 1)).var == ((VarInsnNode) code.get(at)).var;
    }

    /** Gives the position of the first instruction that it has not added. */
    private int addWhile(int from, Predicate<AbstractInsnNode> test) {
        int at = from;
        while (at < code.size() && test.test(code.get(at))) {
            found.add(code.get(at++));
        }
        return at;
    }

    private int opcode(int at) {
        return at >= 0 && at < code.size() ? code.get(at).getOpcode() : -1;
    }

    private boolean isCall(int at, String name) {
        return opcode(at) >= 0
                && code.get(at) instanceof MethodInsnNode call
                && call.name.equals(name);
    }
}
