package jmlfuzz.instrument;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class VerifierFallbackTest implements Opcodes {
    private static final String OBJECT = "java/lang/Object";

    /** Its method returns an int, if the instruction pushes one. */
    private static byte[] type(int version, String name, String parent, int instruction) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(version, ACC_PUBLIC, name, null, parent, null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "get", "()I", null, null);
        code.visitInsn(instruction);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    private static Map<String, byte[]> program(int inBase, int inOthers) {
        return new HashMap<>(
                Map.of(
                        "Base", type(V17, "Base", OBJECT, inBase),
                        "Heir", type(V17, "Heir", "Base", inOthers),
                        "Orphan", type(V17, "Orphan", "Missing", inOthers),
                        "Broken", type(V17, "Broken", OBJECT, ACONST_NULL)));
    }

    @Test
    void onlyWhatInstrumentingHasSpoiltIsPutBack() throws IOException {
        Map<String, byte[]> originals = program(ICONST_0, ICONST_0);
        Map<String, byte[]> instrumented = program(ACONST_NULL, ICONST_1);
        assertEquals(Set.of("Base"), VerifierFallback.undo(instrumented, originals, List.of()));
        assertArrayEquals(originals.get("Base"), instrumented.get("Base"));
        assertArrayEquals(program(ICONST_1, ICONST_1).get("Heir"), instrumented.get("Heir"));
    }

    @Test
    void aClassNewerThanAsmKeepsItsCodeAndShowsItsOutline() {
        byte[] future = type(200, "Future", OBJECT, ICONST_0);
        assertTrue(ClassVersions.isTooNew(future));
        assertFalse(ClassVersions.isTooNew(type(V17, "Present", OBJECT, ICONST_0)));
        assertEquals("Future", ClassVersions.outline(future).getClassName());
        assertArrayEquals(future, SpawnRedirector.redirect(future));
    }
}
