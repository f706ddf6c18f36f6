package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;

import java.util.Set;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.runtime.Threads;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.stated.Refusals;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Tells the runtime what a throwable does not show, or only at a cost: that an {@code
 * AssertionError} comes from an {@code assert} statement, who has made it, and that the program has
 * joined the thread which threw.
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
            } else if (isImpliedNullCheck(call)) {
                call.owner = Type.getInternalName(Refusals.class);
                call.name = "dereference";
            } else if (call.getOpcode() == INVOKEVIRTUAL
                    && call.name.equals("join")
                    && JOINS.contains(call.desc)) {
                aroundJoin(method, call, firstSpare);
            }
        }
    }

    /**
     * Tells the runtime of the exceptions that the program makes: each that a stack trace would not
     * tell from one of the JVM's, and each {@code throw new}, which saves a look at the trace.
     */
    public static void markOwnExceptions(String owner, MethodNode method) {
        AbstractInsnNode chained =
                method.name.equals("<init>") ? Bytecode.chainedCall(method) : null;
        int site = (owner + method.name + method.desc).hashCode();
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (!(instruction instanceof MethodInsnNode call) || call == chained) {
                continue;
            } else if (isThrowNew(call)
                    || (call.name.equals("<init>")
                            && Refusals.OF_THE_JVM.contains(call.owner.replace('/', '.')))) {
                // An odd number is never that of a dependency.
                site += 2;
                mark(method, call, site | 1);
            }
        }
    }

    public static void markThrowsOfDependency(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode call && isThrowNew(call)) {
                mark(method, call, Refusals.IN_DEPENDENCY);
            }
        }
    }

    private static boolean isThrowNew(MethodInsnNode call) {
        return call.name.equals("<init>")
                && call.getNext().getOpcode() == ATHROW
                && !call.owner.equals("java/lang/AssertionError");
    }

    /** javac keeps the checked value for the next instruction, which no statement would do. */
    private static boolean isImpliedNullCheck(MethodInsnNode call) {
        return call.owner.equals("java/util/Objects")
                && call.name.equals("requireNonNull")
                && call.desc.equals("(Ljava/lang/Object;)Ljava/lang/Object;")
                && call.getPrevious().getOpcode() == DUP
                && call.getNext().getOpcode() == POP;
    }

    private static void mark(MethodNode method, MethodInsnNode constructor, int site) {
        MethodInsnNode probe = callStatic(Refusals.class, "made", "(Ljava/lang/Throwable;I)V");
        method.instructions.insert(
                constructor, list(new InsnNode(DUP), new LdcInsnNode(site), probe));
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
