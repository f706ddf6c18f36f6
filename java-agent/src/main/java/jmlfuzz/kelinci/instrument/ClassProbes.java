package jmlfuzz.kelinci.instrument;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.JdkClasses;
import jmlfuzz.kelinci.SetupException;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Instruments one class file. */
final class ClassProbes {
    private static final String KELINCI_MAP = "edu/cmu/sv/kelinci/Mem";
    private static final int MAGIC = 0xCAFEBABE;

    private ClassProbes() {}

    /**
     * Returns the class file with probes, and adds a warning for a class or method that gets none.
     */
    static byte[] instrument(String file, byte[] bytes, List<String> warnings)
            throws SetupException {
        if (JdkClasses.contains(read(file, bytes).name)) {
            warnings.add(file + " gets no probes: a JVM takes that package from its JDK");
            return bytes;
        } else if (ClassVersions.isTooNew(bytes)) {
            warnings.add(
                    file
                            + " is uninstrumented: it is compiled for a newer Java than jmlfuzz knows");
            return bytes;
        }
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassNode type = read(file, bytes);
            for (MethodNode method : type.methods) {
                rejectProbed(file, method);
                if (method.instructions.size() > 0
                        && !tooLarge.contains(method.name + method.desc)) {
                    new BlockProbes(type.name, method).insert();
                }
            }
            try {
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                type.accept(writer);
                return writer.toByteArray();
            } catch (MethodTooLargeException full) {
                if (!tooLarge.add(full.getMethodName() + full.getDescriptor())) {
                    return unchanged(file, bytes, warnings);
                }
                warnings.add(full.getMethodName() + " in " + file + " is too large for probes");
            } catch (ClassTooLargeException full) {
                return unchanged(file, bytes, warnings);
            }
        }
    }

    static ClassNode read(String file, byte[] bytes) throws SetupException {
        try {
            ClassReader reader = ClassVersions.outline(bytes);
            if (reader.readInt(0) == MAGIC) {
                ClassNode type = new ClassNode();
                reader.accept(type, 0);
                return type;
            }
        } catch (RuntimeException malformed) {
            // ASM has no exception of its own for a damaged class file. It is reported below.
        }
        throw new SetupException(
                "cannot read " + file + ": it is damaged, or is no class file", "compile it again");
    }

    private static byte[] unchanged(String file, byte[] bytes, List<String> warnings) {
        warnings.add(file + " is too large for probes");
        return bytes;
    }

    private static void rejectProbed(String file, MethodNode method) throws SetupException {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call
                    && call.owner.equals(BlockProbes.HOOKS)) {
                throw new SetupException(
                        file + " is instrumented already", "give -i the classes that javac wrote");
            } else if (usesKelincisMap(instruction)) {
                throw new SetupException(
                        file + " uses Kelinci's class Mem, which jmlfuzz does not have",
                        "give -i classes that Kelinci has not instrumented, and that leave Mem alone");
            }
        }
    }

    private static boolean usesKelincisMap(AbstractInsnNode instruction) {
        return instruction instanceof FieldInsnNode field
                ? field.owner.equals(KELINCI_MAP)
                : instruction instanceof MethodInsnNode call && call.owner.equals(KELINCI_MAP);
    }
}
