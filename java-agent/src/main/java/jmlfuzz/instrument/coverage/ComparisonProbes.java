package jmlfuzz.instrument.coverage;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;
import static jmlfuzz.instrument.Bytecode.push;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.runtime.coverage.Comparisons;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Builds the code that passes compared operands to {@link Comparisons}, for switches, comparing
 * methods and instructions such as {@code lcmp}. {@link ProbeInserter} deals with jumps.
 */
final class ComparisonProbes implements Opcodes {
    private static final int MOST_KEYS = 256;
    private static final int LONGEST_CASE = 64;

    private static final Set<String> COMPARERS =
            Set.of("java/lang/String", "java/util/Arrays", "java/security/MessageDigest");

    private static final Set<String> COMPARISONS =
            Set.of(
                    "equalsIgnoreCase",
                    "contentEquals",
                    "compare",
                    "compareToIgnoreCase",
                    "isEqual",
                    "mismatch",
                    "startsWith",
                    "endsWith",
                    "contains",
                    "indexOf",
                    "lastIndexOf");

    private ComparisonProbes() {}

    /**
     * Replaces {@code lcmp}, {@code fcmp} or {@code dcmp} with a call that has the same result. The
     * JVM has no instruction that copies two longs or doubles on the stack.
     *
     * @param nextCounter the first counter of the jump that follows
     */
    static InsnList insteadOf(AbstractInsnNode comparison, int nextCounter) {
        int opcode = comparison.getOpcode();
        int jump = comparison.getNext().getOpcode();
        // The site is the jump's counter for equal operands. In bytecode that is not javac's, no
        // jump may follow, and the site is then the counter of some other probe.
        AbstractInsnNode site = push(IFLT <= jump && jump <= IFLE ? nextCounter + 1 : nextCounter);
        if (opcode == LCMP) {
            return list(site, callStatic(Comparisons.class, "compareLongs", "(JJI)I"));
        }
        return list(
                push(opcode == FCMPL || opcode == DCMPL ? -1 : 1),
                site,
                opcode <= FCMPG
                        ? callStatic(Comparisons.class, "compareFloats", "(FFII)I")
                        : callStatic(Comparisons.class, "compareDoubles", "(DDII)I"));
    }

    static InsnList beforeSwitch(AbstractInsnNode switchNode) {
        List<Integer> keys = Bytecode.switchKeys(switchNode);
        StringBuilder packed = new StringBuilder();
        for (int key : keys.subList(0, Math.min(keys.size(), MOST_KEYS))) {
            packed.append((char) (key >> 16)).append((char) key);
        }
        return switchProbe(packed.toString(), "(ILjava/lang/String;)V");
    }

    /**
     * The code to put before a call; empty unless the call compares. A call that compares two longs
     * or doubles is itself redirected to {@link Comparisons}, since those cannot be copied.
     */
    static InsnList beforeCall(MethodInsnNode call, int site) {
        String method = call.owner + "." + call.name;
        if (method.equals("java/lang/Long.compare") || method.equals("java/lang/Double.compare")) {
            boolean areLongs = call.desc.startsWith("(J");
            call.owner = Type.getInternalName(Comparisons.class);
            call.name = areLongs ? "longArguments" : "doubleArguments";
            call.desc = areLongs ? "(JJI)I" : "(DDI)I";
            return list(push(site));
        } else if (method.equals("java/lang/Integer.compare")) {
            return list(
                    new InsnNode(DUP2),
                    push(site),
                    callStatic(Comparisons.class, "arguments", "(III)V"));
        } else if (method.equals("java/lang/String.hashCode")) {
            return beforeHash(call.getNext());
        } else if (!comparesTwoObjects(call)) {
            return new InsnList();
        }
        String descriptor = "(Ljava/lang/Object;Ljava/lang/Object;I)V";
        return list(
                new InsnNode(DUP2),
                push(site),
                callStatic(Comparisons.class, "objects", descriptor));
    }

    private static boolean comparesTwoObjects(MethodInsnNode call) {
        boolean compares =
                call.name.equals("equals")
                        || call.name.equals("compareTo")
                        || (COMPARERS.contains(call.owner) && COMPARISONS.contains(call.name));
        if (!compares) {
            return false;
        }
        Type[] arguments = Type.getArgumentTypes(call.desc);
        int operands = call.getOpcode() == INVOKESTATIC ? 2 : 1;
        return arguments.length == operands
                && arguments[0].getSort() >= Type.ARRAY
                && arguments[operands - 1].getSort() >= Type.ARRAY;
    }

    /**
     * Reports the cases of a switch on a string. javac compiles that to a switch on {@code
     * hashCode()}, each of whose targets loads the string and then the constant of its case.
     */
    private static InsnList beforeHash(AbstractInsnNode next) {
        List<LabelNode> labels = Bytecode.switchLabels(next);
        List<String> cases = new ArrayList<>();
        for (LabelNode label : labels.subList(0, Math.min(labels.size(), MOST_KEYS))) {
            AbstractInsnNode load = Bytecode.endOfMarks(label).getNext();
            if (load.getNext() instanceof LdcInsnNode constant
                    && constant.cst instanceof String text
                    && text.length() <= LONGEST_CASE) {
                cases.add(text);
            }
        }
        String descriptor = "(Ljava/lang/String;Ljava/lang/String;)V";
        return cases.isEmpty()
                ? new InsnList()
                : switchProbe(String.join(Comparisons.BETWEEN_CASES, cases), descriptor);
    }

    private static InsnList switchProbe(String choices, String descriptor) {
        return list(
                new InsnNode(DUP),
                new LdcInsnNode(choices),
                callStatic(Comparisons.class, "selection", descriptor));
    }
}
