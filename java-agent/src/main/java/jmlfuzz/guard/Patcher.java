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

/** Puts calls of the {@link Hook} into one class of the JDK. They need no branch and no frame. */
final class Patcher extends ClassVisitor {
    static final String HOOK = "jmlfuzz/guard/Hook";

    /** The effect, and a folder and a name that become the subject. */
    private static final int STACK_NEEDED = 3;

    private final String owner;
    private final List<HookPoint> points;
    private final Set<String> found = new HashSet<>();

    private Patcher(ClassVisitor next, String owner, List<HookPoint> points) {
        super(Opcodes.ASM9, next);
        this.owner = owner;
        this.points = points;
    }

    /** Fails if this JDK lacks one of the points: a guard with a hole would be trusted. */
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
        // ASM copies a method without parsing it, as long as no visitor stands in between.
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
            if (point.effect().isAnswered()) {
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
            if (opcode == Opcodes.ARETURN && point.effect().isAnswered()) {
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
