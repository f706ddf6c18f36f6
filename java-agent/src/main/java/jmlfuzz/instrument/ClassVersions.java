package jmlfuzz.instrument;

import java.nio.ByteBuffer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Deals with class files that are newer than ASM knows. Their declarations can still be read, but
 * their code is left alone.
 */
public final class ClassVersions {
    public static final int MAJOR_VERSION_OFFSET = 6;

    /** A class file's major version is its Java release plus this: 61 for Java 17. */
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
            // ASM throws the same exception for a damaged file, which makes this line throw again.
            new ClassReader(markedAsJava17(classFile));
            return true;
        }
    }

    /** A reader that accepts any version. It may show a false one, so never write its class out. */
    public static ClassReader outline(byte[] classFile) {
        return new ClassReader(isTooNew(classFile) ? markedAsJava17(classFile) : classFile);
    }

    private static byte[] markedAsJava17(byte[] classFile) {
        ByteBuffer copy = ByteBuffer.wrap(classFile.clone());
        return copy.putChar(MAJOR_VERSION_OFFSET, (char) Opcodes.V17).array();
    }
}
