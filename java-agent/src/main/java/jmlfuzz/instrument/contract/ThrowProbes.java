package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;

import java.util.Set;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.runtime.Threads;
import jmlfuzz.runtime.contract.Checks;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Tells the runtime what a throwable does not show, or only at a cost: that an {@code
 * AssertionError} comes from an {@code assert} statement, that the JDK has not made it, and that
 * the program has joined the thread which threw.
 */
public final class ThrowProbes implements Opcodes {
    private static final Set<String> JOINS =
            Set.of("()V", "(J)V", "(JI)V", "(Ljava/time/Duration;)Z");

    private ThrowProbes() {}

    public static void insert(MethodNode method) {
        int firstSpare = method.maxLocals;
        boolean isInAssert = false;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof FieldInsnNode field) {
                isInAssert |= field.name.equals("$assertionsDisabled");
            } else if (!(instruction instanceof MethodInsnNode call)) {
                continue;
            } else if (isInAssert
                    && call.owner.equals("java/lang/AssertionError")
                    && call.getNext().getOpcode() == ATHROW) {
                isInAssert = false;
                MethodInsnNode probe =
                        callStatic(Checks.class, "failAssertion", "(Ljava/lang/Throwable;)V");
                method.instructions.insert(call, list(new InsnNode(DUP), probe));
            } else if (call.getOpcode() == INVOKEVIRTUAL
                    && call.name.equals("join")
                    && JOINS.contains(call.desc)) {
                aroundJoin(method, call, firstSpare);
            }
        }
    }

    /** Tells the runtime of each {@code throw new}, which saves it a look at the stack trace. */
    public static void markOwnThrows(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction.getOpcode() == ATHROW
                    && instruction.getPrevious() instanceof MethodInsnNode call
                    && call.name.equals("<init>")
                    && !call.owner.equals("java/lang/AssertionError")) {
                MethodInsnNode probe =
                        callStatic(Checks.class, "throwOwn", "(Ljava/lang/Throwable;)V");
                method.instructions.insert(call, list(new InsnNode(DUP), probe));
            }
        }
    }

    private static void aroundJoin(MethodNode method, MethodInsnNode call, int firstSpare) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        InsnList before = list(new InsnNode(DUP), new VarInsnNode(ASTORE, firstSpare));
        Bytecode.underArguments(method, before, arguments, firstSpare + 1);
        method.instructions.insertBefore(call, before);
        MethodInsnNode probe = callStatic(Threads.class, "joined", "(Ljava/lang/Object;)V");
        method.instructions.insert(call, list(new VarInsnNode(ALOAD, firstSpare), probe));
    }
}
