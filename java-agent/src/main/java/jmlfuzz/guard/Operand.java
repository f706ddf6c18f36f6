package jmlfuzz.guard;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A value that a patched method passes to the {@link Hook}.
 *
 * @param slot the local variable that the value is taken from; in an instance method, 0 is {@code
 *     this}
 * @param nameSlot for {@link Source#NAME_IN_STREAM}, the local variable that holds the name
 */
record Operand(Source source, int slot, int nameSlot) {
    static final String STREAM = "sun/nio/fs/UnixSecureDirectoryStream";
    static final String STREAM_VIEW = STREAM + "$BasicFileAttributeViewImpl";

    static final Operand NONE = new Operand(Source.NOTHING, 0, 0);
    static final Operand VIEWED_FILE = new Operand(Source.VIEW, 0, 0);
    static final Operand VIEWED_IN_STREAM = new Operand(Source.VIEW_IN_STREAM, 0, 0);

    private static final String UNIX_PATH = "Lsun/nio/fs/UnixPath;";

    /**
     * Where the value comes from. A view is a file attribute view, whose file is passed. A stream
     * is a {@code SecureDirectoryStream}, against whose folder a name is resolved.
     */
    enum Source {
        NOTHING,
        REFERENCE,
        INTEGER,
        VIEW,
        NAME_IN_STREAM,
        VIEW_IN_STREAM
    }

    static Operand reference(int slot) {
        return new Operand(Source.REFERENCE, slot, 0);
    }

    static Operand integer(int slot) {
        return new Operand(Source.INTEGER, slot, 0);
    }

    static Operand inStream(int streamSlot, int nameSlot) {
        return new Operand(Source.NAME_IN_STREAM, streamSlot, nameSlot);
    }

    /**
     * Emits the code that loads the value. It reads private fields from inside the patched class,
     * so no package of the JDK has to be opened.
     */
    void push(MethodVisitor code, String owner) {
        if (source == Source.NOTHING) {
            code.visitInsn(Opcodes.ACONST_NULL);
            return;
        }
        code.visitVarInsn(source == Source.INTEGER ? Opcodes.ILOAD : Opcodes.ALOAD, slot);
        if (source == Source.INTEGER) {
            String type = "(I)Ljava/lang/Integer;";
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Integer", "valueOf", type, false);
        } else if (source == Source.VIEW) {
            code.visitFieldInsn(Opcodes.GETFIELD, owner, "file", UNIX_PATH);
        } else if (source == Source.NAME_IN_STREAM) {
            code.visitTypeInsn(Opcodes.CHECKCAST, STREAM);
            streamToFolder(code);
            code.visitVarInsn(Opcodes.ALOAD, nameSlot);
            resolve(code);
        } else if (source == Source.VIEW_IN_STREAM) {
            code.visitFieldInsn(Opcodes.GETFIELD, STREAM_VIEW, "this$0", "L" + STREAM + ";");
            streamToFolder(code);
            code.visitVarInsn(Opcodes.ALOAD, slot);
            code.visitFieldInsn(Opcodes.GETFIELD, STREAM_VIEW, "file", UNIX_PATH);
            resolve(code);
        }
    }

    private static void streamToFolder(MethodVisitor code) {
        String plain = "sun/nio/fs/UnixDirectoryStream";
        code.visitFieldInsn(Opcodes.GETFIELD, STREAM, "ds", "L" + plain + ";");
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, plain, "directory", "()" + UNIX_PATH, false);
    }

    private static void resolve(MethodVisitor code) {
        String type = "(Ljava/nio/file/Path;Ljava/nio/file/Path;)Ljava/lang/Object;";
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Patcher.HOOK, "within", type, false);
    }
}
