package jmlfuzz.instrument;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;

import jmlfuzz.runtime.Delegation;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes the {@code loadClass} methods of the program's own class loaders find the agent's classes.
 * A loader that delegates only {@code java.*} to its parent, as under OSGi, could otherwise run no
 * class that has probes.
 */
final class LoaderDelegation implements Opcodes {
    private static final String BY_NAME = "(Ljava/lang/String;)Ljava/lang/Class;";
    private static final String BY_NAME_AND_FLAG = "(Ljava/lang/String;Z)Ljava/lang/Class;";

    private LoaderDelegation() {}

    /**
     * Call this after all other changes to the method. The added code then comes first, and no
     * probe or check sees a request for one of the agent's classes.
     */
    static void insert(ClassNode type, MethodNode method) {
        boolean hasFlag = method.desc.equals(BY_NAME_AND_FLAG);
        if (!method.name.equals("loadClass")
                || !(hasFlag || method.desc.equals(BY_NAME))
                || (method.access & (ACC_STATIC | ACC_ABSTRACT | ACC_NATIVE)) != 0) {
            return;
        }
        Object[] locals = {type.name, "java/lang/String", INTEGER};
        LabelNode usual = new LabelNode();
        String descriptor = "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Class;";
        method.instructions.insert(
                list(
                        new VarInsnNode(ALOAD, 0),
                        new VarInsnNode(ALOAD, 1),
                        callStatic(Delegation.class, "agentClass", descriptor),
                        new InsnNode(DUP),
                        new JumpInsnNode(IFNULL, usual),
                        new InsnNode(ARETURN),
                        usual,
                        new FrameNode(
                                F_NEW,
                                hasFlag ? 3 : 2,
                                locals,
                                1,
                                new Object[] {"java/lang/Class"}),
                        new InsnNode(POP)));
    }
}
