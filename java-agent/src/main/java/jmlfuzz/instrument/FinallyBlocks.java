package jmlfuzz.instrument;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;

import java.util.List;
import jmlfuzz.runtime.contract.Checks;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Adds code that runs however a method ends, as a {@code finally} block would. */
public final class FinallyBlocks {
    private FinallyBlocks() {}

    /** Makes a static initialiser pause the step budget, coverage and checks while it runs. */
    public static void initialiser(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (Bytecode.isReturn(instruction)) {
                method.instructions.insertBefore(instruction, leaveInitialiser());
            }
        }
        LabelNode start = new LabelNode();
        method.instructions.insert(
                list(callStatic(Checks.class, "enterInitialiser", "()V"), start));
        onThrow(method, start, List.of(), leaveInitialiser());
    }

    /**
     * Adds a catch-all handler from {@code start} to the method's end, after the method's own
     * handlers. It runs {@code code}, which must leave the exception on the stack, and rethrows.
     *
     * @param locals the types of the locals that {@code code} needs, for the stack map frame
     */
    public static void onThrow(
            MethodNode method, LabelNode start, List<Object> locals, InsnList code) {
        LabelNode handler = new LabelNode();
        Object[] stack = {"java/lang/Throwable"};
        method.instructions.add(handler);
        method.instructions.add(
                new FrameNode(Opcodes.F_NEW, locals.size(), locals.toArray(), 1, stack));
        method.instructions.add(code);
        method.instructions.add(new InsnNode(Opcodes.ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    private static InsnList leaveInitialiser() {
        return list(callStatic(Checks.class, "leaveInitialiser", "()V"));
    }
}
