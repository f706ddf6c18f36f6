package jmlfuzz.instrument.contract;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.FinallyBlocks;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Statements;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes a method call its checkers at entry and at each exit. */
public final class ContractCalls implements Opcodes {
    private final MethodNode method;
    private final Checkers checkers;
    private final Type[] parameters;

    /**
     * The first added local, for the {@link CheckedCall}. Copies of the arguments follow it, since
     * the method may assign to its parameters.
     */
    private final int checkedCallSlot;

    private final int scratchSlot;

    public ContractCalls(MethodNode method, Checkers checkers) {
        this.method = method;
        this.checkers = checkers;
        parameters = checkers.parameters();
        checkedCallSlot = method.maxLocals;
        scratchSlot = checkedCallSlot + 1 + size(parameters);
    }

    public void insert() {
        LabelNode tryStart = new LabelNode();
        AbstractInsnNode chainedCall =
                method.name.equals("<init>") ? Bytecode.chainedCall(method) : null;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof FrameNode frame) {
                frame.local = withNewLocals(frame.local);
            } else if (asksForCheckedCall(instruction)) {
                method.instructions.set(instruction, new VarInsnNode(ALOAD, checkedCallSlot));
            } else if (Bytecode.isReturn(instruction)) {
                Type result = Type.getReturnType(method.desc);
                method.instructions.insertBefore(instruction, atExit(checkers.returned, result));
            }
        }
        // The JVM's verifier allows no handler around this(...) or super(...), so in a constructor
        // the try block starts after that call.
        if (chainedCall == null) {
            method.instructions.insert(tryStart);
        } else {
            method.instructions.insert(chainedCall, tryStart);
        }
        method.instructions.insert(atEntry());
        List<Object> locals =
                checkers.needsReceiver(checkers.threw) ? List.of(checkers.owner) : List.of();
        InsnList onThrow = atExit(checkers.threw, Type.getType(Throwable.class));
        FinallyBlocks.onThrow(method, tryStart, withNewLocals(locals), onThrow);
    }

    /** Whether this is the placeholder by which JML in the body gets the {@link CheckedCall}. */
    private static boolean asksForCheckedCall(AbstractInsnNode instruction) {
        return instruction instanceof MethodInsnNode call
                && call.name.equals("call")
                && call.owner.equals(Type.getInternalName(Statements.class));
    }

    private InsnList atEntry() {
        InsnList code = new InsnList();
        int receiver = (method.access & ACC_STATIC) == 0 ? 1 : 0;
        int from = receiver + size(Type.getArgumentTypes(method.desc)) - size(parameters);
        int to = checkedCallSlot + 1;
        if (checkers.needsReceiver(checkers.enter)) {
            code.add(new VarInsnNode(ALOAD, 0));
        }
        for (Type parameter : parameters) {
            code.add(new VarInsnNode(parameter.getOpcode(ILOAD), from));
            code.add(new InsnNode(parameter.getSize() == 2 ? DUP2 : DUP));
            code.add(new VarInsnNode(parameter.getOpcode(ISTORE), to));
            from += parameter.getSize();
            to += parameter.getSize();
        }
        code.add(checkers.call(checkers.enter));
        code.add(new VarInsnNode(ASTORE, checkedCallSlot));
        return code;
    }

    /**
     * Code that passes the result or exception on top of the stack to a checker, and leaves it
     * there.
     */
    private InsnList atExit(MethodNode checker, Type outcome) {
        InsnList code = new InsnList();
        boolean hasValue = outcome.getSize() > 0;
        if (hasValue) {
            code.add(new InsnNode(outcome.getSize() == 2 ? DUP2 : DUP));
            code.add(new VarInsnNode(outcome.getOpcode(ISTORE), scratchSlot));
        }
        if (checkers.needsReceiver(checker)) {
            code.add(new VarInsnNode(ALOAD, 0));
        }
        code.add(new VarInsnNode(ALOAD, checkedCallSlot));
        int slot = checkedCallSlot + 1;
        for (Type parameter : parameters) {
            code.add(new VarInsnNode(parameter.getOpcode(ILOAD), slot));
            slot += parameter.getSize();
        }
        if (hasValue) {
            code.add(new VarInsnNode(outcome.getOpcode(ILOAD), scratchSlot));
        }
        code.add(checkers.call(checker));
        return code;
    }

    /** Extends the locals of a stack map frame by those that this class adds. */
    private List<Object> withNewLocals(List<Object> locals) {
        List<Object> extended = new ArrayList<>(locals);
        int slots = 0;
        for (Object local : locals) {
            slots += LONG.equals(local) || DOUBLE.equals(local) ? 2 : 1;
        }
        for (; slots < checkedCallSlot; slots++) {
            extended.add(TOP);
        }
        extended.add(Type.getInternalName(CheckedCall.class));
        for (Type parameter : parameters) {
            extended.add(
                    switch (parameter.getSort()) {
                        case Type.ARRAY, Type.OBJECT -> parameter.getInternalName();
                        case Type.LONG -> LONG;
                        case Type.FLOAT -> FLOAT;
                        case Type.DOUBLE -> DOUBLE;
                        default -> INTEGER;
                    });
        }
        return extended;
    }

    private static int size(Type[] types) {
        int slots = 0;
        for (Type type : types) {
            slots += type.getSize();
        }
        return slots;
    }
}
