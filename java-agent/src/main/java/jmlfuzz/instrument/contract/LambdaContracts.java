package jmlfuzz.instrument.contract;

import jmlfuzz.instrument.Hierarchy;
import jmlfuzz.runtime.Failure;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes lambdas and method references answer for the contract of their interface. Each is put
 * inside a second one, which calls it through the interface's generated wrapper. Checking at the
 * calls instead would miss those that a library makes.
 */
public final class LambdaContracts {
    public static final String FACTORY = "java/lang/invoke/LambdaMetafactory";

    /** Among the factory's arguments: the erased type of the method, and what implements it. */
    private static final int METHOD_TYPE = 0;

    public static final int IMPLEMENTATION = 1;

    private LambdaContracts() {}

    public static void insert(MethodNode method, Hierarchy hierarchy) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof InvokeDynamicInsnNode lambda
                    && lambda.bsm.getOwner().equals(FACTORY)) {
                Handle wrapper = wrapperFor(lambda, hierarchy);
                if (wrapper != null) {
                    method.instructions.insert(lambda, around(lambda, wrapper));
                }
            }
        }
    }

    private static Handle wrapperFor(InvokeDynamicInsnNode lambda, Hierarchy hierarchy) {
        String face = Type.getReturnType(lambda.desc).getInternalName();
        String descriptor = ((Type) lambda.bsmArgs[METHOD_TYPE]).getDescriptor();
        for (ClassNode type : hierarchy.withSupertypes(face)) {
            for (MethodNode method : type.methods) {
                if (method.name.startsWith(Failure.LAMBDA_WRAPPER)
                        && method.name.endsWith("$" + lambda.name)
                        && method.desc.equals(descriptor)) {
                    return new Handle(
                            Opcodes.H_INVOKEINTERFACE, face, method.name, descriptor, true);
                }
            }
        }
        return null;
    }

    private static InvokeDynamicInsnNode around(InvokeDynamicInsnNode lambda, Handle wrapper) {
        Type face = Type.getReturnType(lambda.desc);
        Object[] arguments = lambda.bsmArgs.clone();
        arguments[IMPLEMENTATION] = wrapper;
        String descriptor = Type.getMethodDescriptor(face, face);
        return new InvokeDynamicInsnNode(lambda.name, descriptor, lambda.bsm, arguments);
    }
}
