package jmlfuzz.instrument.contract;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;
import static jmlfuzz.instrument.Bytecode.push;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.Hierarchy;
import jmlfuzz.instrument.ReferenceBridges;
import jmlfuzz.runtime.frame.WriteLog;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes methods tell the {@link WriteLog} of their stores and allocations. */
public final class WriteProbes implements Opcodes {
    private static final String OBJECT = "(Ljava/lang/Object;)V";
    private static final String FIELD = "Ljava/lang/Class;Ljava/lang/String;I)V";

    private final Map<String, Integer> fieldNumbers = new HashMap<>();
    private final Hierarchy hierarchy;

    public WriteProbes(Hierarchy hierarchy) {
        this.hierarchy = hierarchy;
    }

    /**
     * Adds probes to the references to library methods that may write, such as {@code list::add}.
     */
    public void bridgeReferences(ClassNode type) {
        for (MethodNode bridge : ReferenceBridges.add(type, this::mayWrite)) {
            insert(bridge);
        }
    }

    private boolean mayWrite(MethodInsnNode call) {
        String library = hierarchy.libraryOf(call);
        return library != null
                && (JdkEffects.changedOperand(call) != JdkEffects.NONE
                        || JdkEffects.isUnknown(library, call));
    }

    /** For a method generated from JML. Of its stores, only those to ghost fields are logged. */
    public void insertForGhosts(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof FieldInsnNode field
                    && field.name.startsWith(Names.GENERATED)) {
                method.instructions.insertBefore(instruction, beforeField(field));
            }
        }
    }

    public void insert(MethodNode method) {
        // Before this(...) or super(...), the JVM lets `this` be passed to no method. So stores to
        // instance fields are logged only after that call.
        AbstractInsnNode chainedCall =
                method.name.equals("<init>") ? Bytecode.chainedCall(method) : null;
        int firstSpare = method.maxLocals;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            int opcode = instruction.getOpcode();
            if (instruction == chainedCall) {
                chainedCall = null;
                method.instructions.insert(
                        instruction, list(new VarInsnNode(ALOAD, 0), log("allocated")));
            } else if (instruction instanceof FieldInsnNode field
                    && (chainedCall == null || opcode == PUTSTATIC)) {
                method.instructions.insertBefore(instruction, beforeField(field));
            } else if (opcode >= IASTORE && opcode <= SASTORE) {
                method.instructions.insertBefore(
                        instruction, beforeElement(opcode == LASTORE || opcode == DASTORE));
            } else if (opcode == NEWARRAY || opcode == ANEWARRAY) {
                afterAllocation(method, instruction, "allocated");
            } else if (opcode == MULTIANEWARRAY) {
                afterAllocation(method, instruction, "allocatedRows");
            } else if (instruction instanceof MethodInsnNode call) {
                aroundCall(method, call, firstSpare);
            }
        }
    }

    private InsnList beforeField(FieldInsnNode field) {
        InsnList probe = new InsnList();
        boolean isGhost = field.name.startsWith(Names.GENERATED);
        if (field.getOpcode() == PUTFIELD && Type.getType(field.desc).getSize() == 2) {
            probe.add(list(new InsnNode(DUP2_X1), new InsnNode(POP2), new InsnNode(DUP_X2)));
        } else if (field.getOpcode() == PUTFIELD) {
            probe.add(list(new InsnNode(DUP2), new InsnNode(POP)));
        } else if (field.getOpcode() != PUTSTATIC) {
            return probe;
        } else if (isGhost) {
            probe.add(new InsnNode(ACONST_NULL));
        }
        fieldNumbers.putIfAbsent(field.owner + "." + field.name, fieldNumbers.size());
        int number = fieldNumbers.get(field.owner + "." + field.name);
        probe.add(
                list(
                        new LdcInsnNode(Type.getObjectType(field.owner)),
                        new LdcInsnNode(field.name),
                        push(number)));
        probe.add(
                isGhost || field.getOpcode() == PUTFIELD
                        ? callStatic(
                                WriteLog.class,
                                isGhost ? "ghostField" : "field",
                                "(Ljava/lang/Object;" + FIELD)
                        : callStatic(WriteLog.class, "staticField", "(" + FIELD));
        return probe;
    }

    /**
     * Logs a store to an array element. The array and the index are copied from under the value.
     */
    private static InsnList beforeElement(boolean isWide) {
        return list(
                new InsnNode(isWide ? DUP2_X2 : DUP_X2),
                new InsnNode(isWide ? POP2 : POP),
                new InsnNode(isWide ? DUP2_X2 : DUP2_X1),
                callStatic(WriteLog.class, "element", "(Ljava/lang/Object;I)V"));
    }

    private void aroundCall(MethodNode method, MethodInsnNode call, int firstSpare) {
        String library = hierarchy.libraryOf(call);
        if (library == null) {
            return;
        } else if (JdkEffects.allocates(call)) {
            afterAllocation(method, call, "allocated");
        }
        int changed = JdkEffects.changedOperand(call);
        if (changed != JdkEffects.NONE) {
            logOperand(method, call, changed, "whole", firstSpare);
        }
        if (JdkEffects.isUnknown(library, call)) {
            String logMethod = JdkEffects.maySetFields(library) ? "handedToLibrary" : "handedToJdk";
            Type[] arguments = Type.getArgumentTypes(call.desc);
            if (call.getOpcode() != INVOKESTATIC && !call.name.equals("<init>")) {
                logOperand(method, call, JdkEffects.RECEIVER, logMethod, firstSpare);
            }
            for (int i = 0; i < arguments.length; i++) {
                if (arguments[i].getSort() >= Type.ARRAY) {
                    logOperand(method, call, i, logMethod, firstSpare);
                }
            }
        }
    }

    private static void logOperand(
            MethodNode method, MethodInsnNode call, int operand, String logMethod, int firstSpare) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Type[] above = Arrays.copyOfRange(arguments, operand + 1, arguments.length);
        InsnList probe = list(new InsnNode(DUP), log(logMethod));
        Bytecode.underArguments(method, probe, above, firstSpare);
        method.instructions.insertBefore(call, probe);
    }

    private static void afterAllocation(
            MethodNode method, AbstractInsnNode instruction, String logMethod) {
        method.instructions.insert(instruction, list(new InsnNode(DUP), log(logMethod)));
    }

    private static MethodInsnNode log(String logMethod) {
        return callStatic(WriteLog.class, logMethod, OBJECT);
    }
}
