package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;

import jmlfuzz.runtime.contract.Overflow;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Under {@code --assume-finite}, passes each floating-point number that the code computes through
 * {@link Overflow}. Constants and variables are left alone, so an infinity may still mark "none
 * yet".
 */
public final class FiniteChecks implements Opcodes {
    private FiniteChecks() {}

    public static void insert(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            char type = computedType(instruction);
            if (type == 'D' || type == 'F') {
                String descriptor = "(" + type + ")" + type;
                method.instructions.insert(
                        instruction, callStatic(Overflow.class, "finite", descriptor));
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
