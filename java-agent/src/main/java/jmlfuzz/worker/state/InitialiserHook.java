package jmlfuzz.worker.state;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a class tell {@link StaticState} when it is initialised. The JVM has no way to ask. */
public final class InitialiserHook extends ClassVisitor implements Opcodes {
    private static final String INITIALISER = "<clinit>";

    private String className;
    private boolean mayHaveState;
    private boolean hasInitialiser;

    private InitialiserHook(ClassWriter writer) {
        super(ASM9, writer);
    }

    /** Null if the class needs no hook, or has no room for one. */
    public static byte[] add(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, 0);
        InitialiserHook hook = new InitialiserHook(writer);
        reader.accept(hook, 0);
        try {
            return hook.mayHaveState ? writer.toByteArray() : null;
        } catch (MethodTooLargeException tooLarge) {
            return null;
        }
    }

    @Override
    public void visit(
            int version, int access, String name, String signature, String parent, String[] faces) {
        className = name;
        super.visit(version, access, name, signature, parent, faces);
    }

    @Override
    public FieldVisitor visitField(
            int access, String name, String descriptor, String signature, Object constant) {
        boolean isFixed =
                (access & ACC_FINAL) != 0 && (constant != null || descriptor.length() == 1);
        mayHaveState |= (access & ACC_STATIC) != 0 && !isFixed && !Snapshot.isBookkeeping(name);
        return super.visitField(access, name, descriptor, signature, constant);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
        if (!name.equals(INITIALISER)) {
            return code;
        }
        hasInitialiser = true;
        return new MethodVisitor(ASM9, code) {
            @Override
            public void visitInsn(int opcode) {
                if (opcode == RETURN) {
                    super.visitLdcInsn(Type.getObjectType(className));
                    String owner = Type.getInternalName(StaticState.class);
                    super.visitMethodInsn(
                            INVOKESTATIC, owner, "initialised", "(Ljava/lang/Class;)V", false);
                }
                super.visitInsn(opcode);
            }

            @Override
            public void visitMaxs(int stack, int locals) {
                super.visitMaxs(stack + 1, locals);
            }
        };
    }

    @Override
    public void visitEnd() {
        if (mayHaveState && !hasInitialiser) {
            MethodVisitor code = visitMethod(ACC_STATIC, INITIALISER, "()V", null, null);
            code.visitCode();
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
            code.visitEnd();
        }
        super.visitEnd();
    }
}
