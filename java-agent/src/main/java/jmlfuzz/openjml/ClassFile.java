package jmlfuzz.openjml;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * A class file that OpenJML wrote. It is changed on disk, so that later JVMs only have to load it.
 */
final class ClassFile {
    /**
     * The string that OpenJML's code passes to its runtime when a caller's precondition check
     * fails.
     */
    private static final String ENTRY_CHECK = "PreconditionEntry";

    private final Path path;
    private final ClassNode node = new ClassNode();

    /**
     * The bytecode offset of each label. ASM's own API gives offsets only when it writes a class.
     */
    private final Map<Label, Integer> offsets = new HashMap<>();

    ClassFile(Path classes, String name) throws IOException {
        path = classes.resolve(name.replace('.', '/') + ".class");
        new ClassReader(Files.readAllBytes(path)) {
            @Override
            protected Label readLabel(int offset, Label[] labels) {
                Label label = super.readLabel(offset, labels);
                offsets.put(label, offset);
                return label;
            }
        }.accept(node, 0);
    }

    /** The path of the source file below its source folder, such as {@code shop/Till.java}. */
    String source() {
        return node.name.substring(0, node.name.lastIndexOf('/') + 1) + node.sourceFile;
    }

    /**
     * Calls {@link CallBarrier#pass} before the first call of the named method that follows the
     * precondition check. An earlier call belongs to a precondition that calls the method itself.
     */
    void insertCallBarrier(String name, String descriptor) throws IOException {
        for (MethodNode method : node.methods) {
            AbstractInsnNode first = null;
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof LdcInsnNode load && ENTRY_CHECK.equals(load.cst)) {
                    first = null;
                } else if (first == null
                        && instruction instanceof MethodInsnNode call
                        && call.name.equals(name)
                        && call.desc.equals(descriptor)
                        && (!name.equals("<init>") || !call.owner.startsWith("java/"))) {
                    first = call;
                }
            }
            if (first != null && method.name.equals(Callers.METHOD)) {
                String barrier = Type.getInternalName(CallBarrier.class);
                method.instructions.insertBefore(
                        first, new MethodInsnNode(Opcodes.INVOKESTATIC, barrier, "pass", "()V"));
                save();
                return;
            }
        }
        throw new IOException(node.name + " does not call " + name + descriptor);
    }

    /** The source line of the instruction at a bytecode offset, or 0 if it is unknown. */
    int lineAt(String signature, int offset) throws IOException {
        Map<Object, Integer> starts = new HashMap<>();
        offsets.forEach((label, start) -> starts.put(label.info, start));
        int line = 0;
        for (AbstractInsnNode instruction : method(signature).instructions) {
            if (instruction instanceof LineNumberNode number
                    && starts.getOrDefault(number.start, 0) <= offset) {
                line = number.line;
            }
        }
        return line;
    }

    /**
     * Replaces a method's code with {@code throw new VerifyError()}, so that the class can load.
     */
    void disable(String signature) throws IOException {
        MethodNode method = method(signature);
        String error = Type.getInternalName(VerifyError.class);
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        method.instructions.add(new TypeInsnNode(Opcodes.NEW, error));
        method.instructions.add(new InsnNode(Opcodes.DUP));
        method.instructions.add(new MethodInsnNode(Opcodes.INVOKESPECIAL, error, "<init>", "()V"));
        method.instructions.add(new InsnNode(Opcodes.ATHROW));
        method.maxStack = 2;
        save();
    }

    private MethodNode method(String signature) throws IOException {
        for (MethodNode method : node.methods) {
            if (signature.equals(method.name + method.desc)) {
                return method;
            }
        }
        throw new IOException(node.name + " has no method " + signature);
    }

    private void save() throws IOException {
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        Files.write(path, writer.toByteArray());
    }
}
