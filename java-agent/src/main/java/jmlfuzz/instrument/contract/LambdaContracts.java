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
 * Checks lambdas and method references against the contract of their interface. A lambda has no
 * class that could hold checkers, so it is wrapped in a second lambda, which calls it through a
 * checked default method that the interface has gained. Checking at the call sites instead would
 * miss the calls that a library makes.
 */
public final class LambdaContracts {
    public static final String FACTORY = "java/lang/invoke/LambdaMetafactory";

    /**
     * Indices among the factory's bootstrap arguments: the erased type of the interface's method,
     * and the handle of the method that implements it.
     */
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
        String functionalInterface = Type.getReturnType(lambda.desc).getInternalName();
        String descriptor = ((Type) lambda.bsmArgs[METHOD_TYPE]).getDescriptor();
        for (ClassNode type : hierarchy.withSupertypes(functionalInterface)) {
            for (MethodNode method : type.methods) {
                if (method.name.startsWith(Failure.LAMBDA_WRAPPER)
                        && method.name.endsWith("$" + lambda.name)
                        && method.desc.equals(descriptor)) {
                    return new Handle(
                            Opcodes.H_INVOKEINTERFACE,
                            functionalInterface,
                            method.name,
                            descriptor,
                            true);
                }
            }
        }
        return null;
    }

    private static InvokeDynamicInsnNode around(InvokeDynamicInsnNode lambda, Handle wrapper) {
        Type functionalInterface = Type.getReturnType(lambda.desc);
        Object[] arguments = lambda.bsmArgs.clone();
        arguments[IMPLEMENTATION] = wrapper;
        String descriptor = Type.getMethodDescriptor(functionalInterface, functionalInterface);
        return new InvokeDynamicInsnNode(lambda.name, descriptor, lambda.bsm, arguments);
    }
}
