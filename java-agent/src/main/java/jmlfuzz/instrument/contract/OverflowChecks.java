package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;
import static jmlfuzz.instrument.Bytecode.push;

import jmlfuzz.generated.project.LineRange;
import jmlfuzz.generated.project.OverflowClass;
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
    private final OverflowClass scope;

    public OverflowChecks(OverflowClass scope) {
        this.scope = scope;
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
        for (LineRange lines : scope.exceptions()) {
            if (lines.first() <= line && line <= lines.last()) {
                return !scope.byDefault();
            }
        }
        return scope.byDefault();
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
                new LdcInsnNode(scope.className()),
                push(line),
                callStatic(Overflow.class, name, descriptor));
    }
}
