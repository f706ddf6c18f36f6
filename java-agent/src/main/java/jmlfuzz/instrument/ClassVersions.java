package jmlfuzz.instrument;

import java.nio.ByteBuffer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Class files that are newer than ASM. Their outline can be read, but their code is left alone. */
public final class ClassVersions {
    public static final int MAJOR_VERSION_OFFSET = 6;

    /** What lies between a version of Java and that of its class files. */
    private static final int VERSION_GAP = 44;

    private ClassVersions() {}

    /** The version of Java that a class is compiled for. */
    public static int release(byte[] classFile) {
        return ByteBuffer.wrap(classFile).getChar(MAJOR_VERSION_OFFSET) - VERSION_GAP;
    }

    public static boolean isTooNew(byte[] classFile) {
        try {
            new ClassReader(classFile);
            return false;
        } catch (IllegalArgumentException unknown) {
            // If it is damaged as well, this throws again.
            new ClassReader(dated(classFile));
            return true;
        }
    }

    /** What it reads must not be written back. */
    public static ClassReader outline(byte[] classFile) {
        return new ClassReader(isTooNew(classFile) ? dated(classFile) : classFile);
    }

    private static byte[] dated(byte[] classFile) {
        ByteBuffer copy = ByteBuffer.wrap(classFile.clone());
        return copy.putChar(MAJOR_VERSION_OFFSET, (char) Opcodes.V17).array();
    }
}
