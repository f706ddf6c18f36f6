package jmlfuzz.instrument;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.instrument.contract.LambdaContracts;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns a method reference such as {@code list::add} into a lambda, whose body is a new
 * <em>bridge</em> method of the class. The reference itself has no code that could hold a probe.
 */
public final class ReferenceBridges implements Opcodes {
    private ReferenceBridges() {}

    /**
     * Bridges each reference whose call {@code needsProbes} accepts, and returns the new methods.
     */
    public static List<MethodNode> add(ClassNode type, Predicate<MethodInsnNode> needsProbes) {
        List<MethodNode> bridges = new ArrayList<>();
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                // altMetafactory is left alone. It makes serializable lambdas, which are
                // deserialized by the name of the method that they refer to.
                if (instruction instanceof InvokeDynamicInsnNode reference
                        && reference.bsm.getOwner().equals(LambdaContracts.FACTORY)
                        && reference.bsm.getName().equals("metafactory")) {
                    MethodInsnNode call =
                            callOf((Handle) reference.bsmArgs[LambdaContracts.IMPLEMENTATION]);
                    if (call != null && needsProbes.test(call)) {
                        bridges.add(bridge(type, reference, call, bridges.size()));
                    }
                }
            }
        }
        type.methods.addAll(bridges);
        return bridges;
    }

    /** The call that a handle stands for. Null for a constructor or an {@code invokespecial}. */
    private static MethodInsnNode callOf(Handle handle) {
        int opcode =
                switch (handle.getTag()) {
                    case H_INVOKESTATIC -> INVOKESTATIC;
                    case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
                    case H_INVOKEINTERFACE -> INVOKEINTERFACE;
                    default -> NOP;
                };
        return opcode == NOP
                ? null
                : new MethodInsnNode(
                        opcode,
                        handle.getOwner(),
                        handle.getName(),
                        handle.getDesc(),
                        handle.isInterface());
    }

    private static MethodNode bridge(
            ClassNode type, InvokeDynamicInsnNode reference, MethodInsnNode call, int number) {
        List<Type> operands = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
        if (call.getOpcode() != INVOKESTATIC) {
            // LambdaMetafactory needs the exact type of a captured receiver, which may be a
            // subclass of the method's owner.
            Type[] captured = Type.getArgumentTypes(reference.desc);
            operands.add(0, captured.length > 0 ? captured[0] : Type.getObjectType(call.owner));
        }
        Type result = Type.getReturnType(call.desc);
        String descriptor = Type.getMethodDescriptor(result, operands.toArray(new Type[0]));
        String name = Names.GENERATED + "reference" + number;
        MethodNode bridge = new MethodNode(ACC_PRIVATE | ACC_STATIC, name, descriptor, null, null);
        for (Type operand : operands) {
            bridge.instructions.add(new VarInsnNode(operand.getOpcode(ILOAD), bridge.maxLocals));
            bridge.maxLocals += operand.getSize();
        }
        bridge.instructions.add(call);
        bridge.instructions.add(new InsnNode(result.getOpcode(IRETURN)));
        boolean isInterface = (type.access & ACC_INTERFACE) != 0;
        reference.bsmArgs[LambdaContracts.IMPLEMENTATION] =
                new Handle(H_INVOKESTATIC, type.name, name, descriptor, isInterface);
        return bridge;
    }
}
