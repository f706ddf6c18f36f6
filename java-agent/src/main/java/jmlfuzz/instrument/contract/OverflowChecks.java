package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;
import static jmlfuzz.instrument.Bytecode.push;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.contract.Overflow;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Sends one class's integer arithmetic through {@link Overflow}. */
public final class OverflowChecks implements Opcodes {
    private final String className;
    private final boolean byDefault;

    /**
     * The first and last line of each method for which {@link #byDefault} is reversed. Going by
     * lines takes in the method's lambdas, which javac compiles to separate methods.
     */
    private final List<int[]> exceptedLines = new ArrayList<>();

    public OverflowChecks(String className, Request plan) {
        this.className = className;
        byDefault = plan.flag();
        for (int left = plan.integer(); left > 0; left--) {
            exceptedLines.add(new int[] {plan.integer(), plan.integer()});
        }
    }

    public void insert(MethodNode method) {
        int line = 0;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof LineNumberNode number) {
                line = number.line;
            }
            InsnList checked = checks(line) ? replacement(instruction, line) : null;
            if (checked != null) {
                method.instructions.insertBefore(instruction, checked);
                method.instructions.remove(instruction);
            }
        }
    }

    private boolean checks(int line) {
        for (int[] lines : exceptedLines) {
            if (lines[0] <= line && line <= lines[1]) {
                return !byDefault;
            }
        }
        return byDefault;
    }

    private InsnList replacement(AbstractInsnNode instruction, int line) {
        if (instruction instanceof IincInsnNode step) {
            InsnList code = list(new VarInsnNode(ILOAD, step.var), push(step.incr));
            code.add(call("add", "II", line));
            code.add(new VarInsnNode(ISTORE, step.var));
            return code;
        }
        return switch (instruction.getOpcode()) {
            case IADD -> call("add", "II", line);
            case LADD -> call("add", "JJ", line);
            case ISUB -> call("subtract", "II", line);
            case LSUB -> call("subtract", "JJ", line);
            case IMUL -> call("multiply", "II", line);
            case LMUL -> call("multiply", "JJ", line);
            case IDIV -> call("divide", "II", line);
            case LDIV -> call("divide", "JJ", line);
            case INEG -> call("negate", "I", line);
            case LNEG -> call("negate", "J", line);
            case L2I -> call("toInt", "J", 'I', line);
            case I2S -> call("toShort", "I", line);
            case I2C -> call("toChar", "I", line);
            case I2B -> call("toByte", "I", line);
            default -> null;
        };
    }

    private InsnList call(String name, String operands, int line) {
        return call(name, operands, operands.charAt(0), line);
    }

    private InsnList call(String name, String operands, char result, int line) {
        String descriptor = "(" + operands + "Ljava/lang/String;I)" + result;
        return list(
                new LdcInsnNode(className),
                push(line),
                callStatic(Overflow.class, name, descriptor));
    }
}
