package jmlfuzz.instrument;

import jmlfuzz.runtime.runrac.Spawns;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Redirects {@code ProcessBuilder.start} and {@code Runtime.exec} to {@link Spawns}. Branches and
 * line numbers stay as they are.
 */
public final class SpawnRedirector extends ClassVisitor {
    private SpawnRedirector(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    public static byte[] redirect(byte[] classFile) {
        if (ClassVersions.isTooNew(classFile)) {
            return classFile;
        }
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new SpawnRedirector(writer), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
        return new MethodVisitor(api, next) {
            @Override
            public void visitMethodInsn(
                    int opcode, String owner, String callee, String type, boolean isInterface) {
                if ((owner.equals("java/lang/ProcessBuilder") && callee.equals("start"))
                        || (owner.equals("java/lang/Runtime") && callee.equals("exec"))) {
                    String withReceiver = "(L" + owner + ";" + type.substring(1);
                    String spawns = Type.getInternalName(Spawns.class);
                    super.visitMethodInsn(
                            Opcodes.INVOKESTATIC, spawns, callee, withReceiver, false);
                } else {
                    super.visitMethodInsn(opcode, owner, callee, type, isInterface);
                }
            }
        };
    }
}
