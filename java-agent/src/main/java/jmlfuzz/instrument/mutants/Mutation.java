package jmlfuzz.instrument.mutants;

import java.util.List;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.link.Json;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One change of one instruction.
 *
 * @param description a variant of the Rust type {@code Change}
 */
record Mutation(AbstractInsnNode instruction, InsnList instead, Json description)
        implements Opcodes {
    /** What takes the place of an instruction, in each of its mutants. */
    static List<Mutation> of(AbstractInsnNode instruction, MethodNode method) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof JumpInsnNode jump && opcode != GOTO && opcode != JSR) {
            return ofJump(jump);
        } else if (opcode >= INEG && opcode <= DNEG) {
            return List.of(new Mutation(instruction, Bytecode.list(), change("minus")));
        } else if (opcode >= IADD && opcode <= LXOR) {
            return List.of(ofOperator(instruction));
        } else if (instruction instanceof IincInsnNode step) {
            InsnList back = Bytecode.list(new IincInsnNode(step.var, -step.incr));
            return List.of(new Mutation(step, back, change("increment").put("by", step.incr)));
        } else if (instruction instanceof MethodInsnNode call
                && call.desc.endsWith(")V")
                && !call.name.equals("<init>")) {
            return List.of(ofCall(call));
        }
        return opcode >= IRETURN && opcode <= ARETURN
                ? Returns.of(instruction, Type.getReturnType(method.desc))
                : List.of();
    }

    static Json change(String name) {
        return new Json().put("change", name);
    }

    private static List<Mutation> ofJump(JumpInsnNode jump) {
        int opcode = jump.getOpcode();
        // The opposite jumps are neighbours among the opcodes.
        int opposite = opcode >= IFNULL ? opcode ^ 1 : IFEQ + ((opcode - IFEQ) ^ 1);
        Mutation negation =
                new Mutation(
                        jump,
                        Bytecode.list(new JumpInsnNode(opposite, jump.label)),
                        change("negation"));
        int less = opcode >= IF_ICMPEQ ? IF_ICMPLT : IFLT;
        // In the order <, >=, >, <=.
        int order = opcode - less;
        if (order < 0 || order > 3) {
            return List.of(negation);
        }
        InsnList moved = Bytecode.list(new JumpInsnNode(less + 3 - order, jump.label));
        return List.of(
                new Mutation(jump, moved, change("boundary").put("is_less", order < 2)), negation);
    }

    private static Mutation ofOperator(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        // Each operator has its opcodes in a row, starting with that for int.
        int type = opcode < ISHL ? (opcode - IADD) % 4 : (opcode - ISHL) % 2;
        int other =
                switch (opcode - type) {
                    case IADD -> ISUB;
                    case ISUB -> IADD;
                    case IMUL -> IDIV;
                    case IDIV, IREM -> IMUL;
                    case ISHL -> ISHR;
                    case ISHR, IUSHR -> ISHL;
                    case IAND -> IOR;
                    default -> IAND;
                };
        Json description =
                change("operator").put("from", symbol(opcode - type)).put("to", symbol(other));
        return new Mutation(instruction, Bytecode.list(new InsnNode(other + type)), description);
    }

    private static String symbol(int opcode) {
        return opcode < ISHL
                ? List.of("+", "-", "*", "/", "%").get((opcode - IADD) / 4)
                : List.of("<<", ">>", ">>>", "&", "|", "^").get((opcode - ISHL) / 2);
    }

    private static Mutation ofCall(MethodInsnNode call) {
        InsnList drop = new InsnList();
        for (Type argument : Type.getArgumentTypes(call.desc)) {
            drop.insert(new InsnNode(argument.getSize() == 2 ? POP2 : POP));
        }
        if (call.getOpcode() != INVOKESTATIC) {
            drop.add(new InsnNode(POP));
        }
        return new Mutation(call, drop, change("call").put("name", call.name));
    }
}
