package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;
import static jmlfuzz.instrument.Bytecode.push;

import jmlfuzz.runtime.contract.Overflow;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Passes each floating-point number that the code computes through {@link Overflow}. Constants and
 * variables are left alone, so an infinity may still mark "none yet".
 */
public final class FiniteChecks implements Opcodes {
    private FiniteChecks() {}

    public static void insert(String className, MethodNode method) {
        int line = 0;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            line = instruction instanceof LineNumberNode number ? number.line : line;
            char type = computedType(instruction);
            if (type == 'D' || type == 'F') {
                String descriptor = "(" + type + "Ljava/lang/String;I)" + type;
                method.instructions.insert(
                        instruction,
                        list(
                                new LdcInsnNode(className),
                                push(line),
                                callStatic(Overflow.class, "finite", descriptor)));
            }
        }
    }

    /** The descriptor of the result, as far as it may be a floating-point number. */
    private static char computedType(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call && call.owner.startsWith("java/")) {
            return call.desc.charAt(call.desc.indexOf(')') + 1);
        }
        return switch (instruction.getOpcode()) {
            case DADD, DSUB, DMUL, DDIV, DREM -> 'D';
            case FADD, FSUB, FMUL, FDIV, FREM, D2F -> 'F';
            default -> 'V';
        };
    }
}
