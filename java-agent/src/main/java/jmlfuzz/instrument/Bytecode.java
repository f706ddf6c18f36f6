package jmlfuzz.instrument;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Helpers for building and inspecting ASM instructions. */
public final class Bytecode {
    private Bytecode() {}

    public static AbstractInsnNode push(int value) {
        return value == (short) value
                ? new IntInsnNode(Opcodes.SIPUSH, value)
                : new LdcInsnNode(value);
    }

    public static MethodInsnNode callStatic(Class<?> owner, String name, String descriptor) {
        return new MethodInsnNode(
                Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
    }

    public static InsnList list(AbstractInsnNode... instructions) {
        InsnList list = new InsnList();
        for (AbstractInsnNode instruction : instructions) {
            list.add(instruction);
        }
        return list;
    }

    /**
     * Lets {@code code} reach the value below a call's arguments. It is extended to move the
     * arguments from the stack into spare locals first, and to put them back afterwards.
     */
    public static void underArguments(
            MethodNode method, InsnList code, Type[] arguments, int firstSpare) {
        int slot = firstSpare;
        for (Type argument : arguments) {
            code.insert(new VarInsnNode(argument.getOpcode(Opcodes.ISTORE), slot));
            code.add(new VarInsnNode(argument.getOpcode(Opcodes.ILOAD), slot));
            slot += argument.getSize();
        }
        method.maxLocals = Math.max(method.maxLocals, slot);
    }

    public static boolean isReturn(AbstractInsnNode instruction) {
        return instruction.getOpcode() >= Opcodes.IRETURN
                && instruction.getOpcode() <= Opcodes.RETURN;
    }

    /**
     * A constructor's call of {@code this(...)} or {@code super(...)}. It is the first {@code
     * <init>} call that belongs to no {@code new}.
     */
    public static AbstractInsnNode chainedCall(MethodNode method) {
        int unconstructed = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() == Opcodes.NEW) {
                unconstructed++;
            } else if (instruction instanceof MethodInsnNode call
                    && call.name.equals("<init>")
                    && unconstructed-- == 0) {
                return call;
            }
        }
        throw new IllegalStateException("a constructor calls no other");
    }

    /** The keys of a switch; none for any other instruction. */
    public static List<Integer> switchKeys(AbstractInsnNode instruction) {
        if (instruction instanceof LookupSwitchInsnNode lookup) {
            return lookup.keys;
        } else if (instruction instanceof TableSwitchInsnNode table) {
            List<Integer> keys = new ArrayList<>();
            for (int i = 0; i < table.labels.size(); i++) {
                keys.add(table.min + i);
            }
            return keys;
        }
        return List.of();
    }

    /** The jump target for each of {@link #switchKeys}, in the same order. */
    public static List<LabelNode> switchLabels(AbstractInsnNode instruction) {
        return instruction instanceof LookupSwitchInsnNode lookup
                ? lookup.labels
                : instruction instanceof TableSwitchInsnNode table ? table.labels : List.of();
    }

    /**
     * The last of a label and the line numbers and stack map frame that follow it. Code that must
     * run on a jump to the label is inserted after this node.
     */
    public static AbstractInsnNode endOfMarks(LabelNode label) {
        AbstractInsnNode last = label;
        while (last.getNext() instanceof LineNumberNode || last.getNext() instanceof FrameNode) {
            last = last.getNext();
        }
        return last;
    }

    /**
     * Gives each {@code new} instruction a label of its own. Stack map frames name an object that
     * is not yet constructed by the label of its {@code new}. If that label is a jump target too, a
     * probe inserted there would come between the two, and the JVM would refuse the class.
     */
    public static void pinAllocations(MethodNode method) {
        Map<Object, LabelNode> labelOfNew = new HashMap<>();
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction.getOpcode() == Opcodes.NEW) {
                LabelNode label = new LabelNode();
                AbstractInsnNode before = instruction.getPrevious();
                for (; before != null && before.getOpcode() < 0; before = before.getPrevious()) {
                    labelOfNew.put(before, label);
                }
                method.instructions.insertBefore(instruction, label);
            }
        }
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof FrameNode frame) {
                relabel(frame.local, labelOfNew);
                relabel(frame.stack, labelOfNew);
            }
        }
    }

    private static void relabel(List<Object> types, Map<Object, LabelNode> labels) {
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i) instanceof LabelNode) {
                types.set(i, labels.get(types.get(i)));
            }
        }
    }
}
