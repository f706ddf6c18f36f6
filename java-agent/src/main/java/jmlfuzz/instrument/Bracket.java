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

/** Runs code when a method is left by an exception. */
public final class Bracket {
    private Bracket() {}

    /** Pauses the budget, coverage and checks for as long as a static initialiser runs. */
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
     * Adds a last handler from a label to the method's end. Its code must leave the exception on
     * the stack, which is then thrown on.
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
