package jmlfuzz.guard;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Puts calls of the {@link Hook} into one class of the JDK. The added code has no branch, so it
 * needs no stack map frame.
 */
final class Patcher extends ClassVisitor {
    static final String HOOK = "jmlfuzz/guard/Hook";

    /** Stack slots for the effect, and for a folder and a name that are resolved to the subject. */
    private static final int STACK_NEEDED = 3;

    private final String owner;
    private final List<HookPoint> points;
    private final Set<String> found = new HashSet<>();

    private Patcher(ClassVisitor next, String owner, List<HookPoint> points) {
        super(Opcodes.ASM9, next);
        this.owner = owner;
        this.points = points;
    }

    /**
     * Throws if this JDK lacks one of the hook points, since users would trust a guard with a hole.
     */
    static byte[] patch(String owner, List<HookPoint> points) throws IOException {
        ClassReader reader;
        try (InputStream in = Object.class.getModule().getResourceAsStream(owner + ".class")) {
            if (in == null) {
                throw new IOException("it has no class " + owner);
            }
            reader = new ClassReader(in.readAllBytes());
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        Patcher patcher = new Patcher(writer, owner, points);
        reader.accept(patcher, 0);
        for (HookPoint point : points) {
            if (!patcher.found.contains(point.method())) {
                throw new IOException("it has no method " + owner + "." + point.method());
            }
        }
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
        // A method without a hook point gets no visitor, so that ASM copies it without parsing it.
        for (HookPoint point : points) {
            if (point.method().startsWith(name) && (name + descriptor).startsWith(point.method())) {
                next = new Calls(next, point, Type.getReturnType(descriptor));
            }
        }
        return next;
    }

    private final class Calls extends MethodVisitor {
        private final HookPoint point;
        private final Type result;

        Calls(MethodVisitor next, HookPoint point, Type result) {
            super(Opcodes.ASM9, next);
            this.point = point;
            this.result = result;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            found.add(point.method());
            if (point.effect().replacesResult()) {
                return;
            }
            visitIntInsn(Opcodes.BIPUSH, point.effect().ordinal());
            point.subject().push(this, owner);
            point.detail().push(this, owner);
            String type = "(ILjava/lang/Object;Ljava/lang/Object;)V";
            visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, "before", type, false);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.ARETURN && point.effect().replacesResult()) {
                visitIntInsn(Opcodes.BIPUSH, point.effect().ordinal());
                point.subject().push(this, owner);
                String type = "(Ljava/lang/Object;ILjava/lang/Object;)Ljava/lang/Object;";
                visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, "after", type, false);
                visitTypeInsn(Opcodes.CHECKCAST, result.getInternalName());
            }
            super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(Math.max(stack, STACK_NEEDED), locals);
        }
    }
}
