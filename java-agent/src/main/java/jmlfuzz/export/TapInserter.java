package jmlfuzz.export;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipFile;
import jmlfuzz.generated.junit.TapClasses;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.link.Json;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes a driver report each use of the program to {@link Tap}. The added code has no branch, so it
 * needs no stack map frame.
 */
final class TapInserter implements Opcodes {
    private static final String TAP = Type.getInternalName(Tap.class);
    private static final String BEGIN =
            "([Ljava/lang/Object;" + "Ljava/lang/String;".repeat(4) + ")V";

    /** The wrapper class for each {@link Type#getSort}, from boolean to double. */
    private static final List<String> BOXES =
            List.of("Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double");

    private static final Set<String> SETTING_READERS =
            Set.of(
                    "java/lang/System.getenv",
                    "java/lang/System.getProperty",
                    "java/lang/System.getProperties",
                    "java/lang/Integer.getInteger",
                    "java/lang/Long.getLong",
                    "java/lang/Boolean.getBoolean");

    private final MethodNode method;
    private final AbstractInsnNode use;

    private TapInserter(MethodNode method, AbstractInsnNode use) {
        this.method = method;
        this.use = use;
    }

    /** Copies a driver's classes from a jar to a folder, with calls of {@link Tap} added. */
    static Json insert(TapClasses request) throws IOException {
        try (ZipFile jar = new ZipFile(request.jar())) {
            Path folder = Path.of(request.outputFolder());
            Set<String> program = new HashSet<>(request.used());
            for (String name : request.tapped()) {
                String file = name.replace('.', '/') + ".class";
                ClassNode type = new ClassNode();
                new ClassReader(jar.getInputStream(jar.getEntry(file))).accept(type, 0);
                if (type.methods.stream().anyMatch(TapInserter::readsSetting)) {
                    return new Json().put("is_tapped", false);
                }
                type.methods.forEach(method -> tapAll(type, method, program));
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                type.accept(writer);
                Files.createDirectories(folder.resolve(file).getParent());
                Files.write(folder.resolve(file), writer.toByteArray());
            }
        } catch (MethodTooLargeException | ClassTooLargeException tooLarge) {
            return new Json().put("is_tapped", false);
        }
        return new Json().put("is_tapped", true);
    }

    /**
     * Whether a method reads an environment variable or a system property. The driver might pass
     * the value on, and it would end up as a literal in a test. Reading {@code user.dir} is
     * allowed, since JMLKelinci's drivers find runrac by it; the test's text is searched for that
     * value later.
     */
    private static boolean readsSetting(MethodNode method) {
        for (AbstractInsnNode use : method.instructions) {
            if (use instanceof MethodInsnNode call
                    && SETTING_READERS.contains(call.owner + "." + call.name)) {
                if (!(call.getPrevious() instanceof LdcInsnNode name
                        && name.cst.equals("user.dir"))) {
                    return true;
                }
            } else if (use instanceof InvokeDynamicInsnNode lambda) {
                for (Object argument : lambda.bsmArgs) {
                    if (argument instanceof Handle target
                            && SETTING_READERS.contains(
                                    target.getOwner() + "." + target.getName())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static void tapAll(ClassNode type, MethodNode method, Set<String> program) {
        for (AbstractInsnNode use : method.instructions.toArray()) {
            TapInserter inserter = new TapInserter(method, use);
            if (use instanceof MethodInsnNode call
                    && isProgramMember(call.owner, call.name, program)) {
                // A call through `super` acts on the driver's own object, and is no use to record.
                if (call.getOpcode() != INVOKESPECIAL || !call.owner.equals(type.superName)) {
                    inserter.tapCall(call);
                }
            } else if (use instanceof FieldInsnNode field
                    && isProgramMember(field.owner, field.name, program)) {
                inserter.tapField(field);
            }
        }
    }

    private static boolean isProgramMember(String owner, String member, Set<String> program) {
        return program.contains(owner.replace('/', '.')) && !member.startsWith(Names.GENERATED);
    }

    private void tapCall(MethodInsnNode call) {
        Type owner = Type.getObjectType(call.owner);
        Type[] parameters = Type.getArgumentTypes(call.desc);
        boolean isNew = call.name.equals("<init>");
        boolean hasReceiver = !isNew && call.getOpcode() != INVOKESTATIC;
        begin(hasReceiver, owner, parameters, "call", call.name, call.desc);
        end(isNew ? owner : Type.getReturnType(call.desc));
    }

    private void tapField(FieldInsnNode field) {
        int opcode = field.getOpcode();
        Type type = Type.getType(field.desc);
        boolean writes = opcode == PUTFIELD || opcode == PUTSTATIC;
        // Reading a primitive is not recorded: its value shows up in the arguments of later calls.
        if (writes || type.getSort() == Type.OBJECT) {
            begin(
                    opcode == GETFIELD || opcode == PUTFIELD,
                    Type.getObjectType(field.owner),
                    writes ? new Type[] {type} : new Type[0],
                    writes ? "write" : "read",
                    field.name,
                    field.desc);
            end(writes ? Type.VOID_TYPE : type);
        }
    }

    /**
     * Calls {@link Tap#begin} before the use. The operands are moved from the stack to spare
     * locals, copied from there into an array, and pushed again.
     */
    private void begin(boolean hasReceiver, Type owner, Type[] values, String... words) {
        Type[] types = new Type[values.length + (hasReceiver ? 1 : 0)];
        System.arraycopy(values, 0, types, types.length - values.length, values.length);
        if (hasReceiver) {
            types[0] = owner;
        }
        InsnList code = new InsnList();
        InsnList reload = new InsnList();
        code.add(new LdcInsnNode(types.length));
        code.add(new TypeInsnNode(ANEWARRAY, "java/lang/Object"));
        for (int i = 0; i < types.length; i++) {
            int slot = method.maxLocals + 2 * i;
            code.insert(new VarInsnNode(types[i].getOpcode(ISTORE), slot));
            code.add(new InsnNode(DUP));
            code.add(new LdcInsnNode(i));
            code.add(new VarInsnNode(types[i].getOpcode(ILOAD), slot));
            box(types[i], code);
            code.add(new InsnNode(AASTORE));
            reload.add(new VarInsnNode(types[i].getOpcode(ILOAD), slot));
        }
        for (String word : List.of(words[0], owner.getClassName(), words[1], words[2])) {
            code.add(new LdcInsnNode(word));
        }
        code.add(new MethodInsnNode(INVOKESTATIC, TAP, "begin", BEGIN, false));
        code.add(reload);
        method.instructions.insertBefore(use, code);
    }

    /**
     * Calls {@link Tap#end} after the use. A constructor's object is on top of the stack like any
     * result, since javac duplicates it after {@code new}.
     */
    private void end(Type result) {
        InsnList code = new InsnList();
        code.add(new InsnNode(result.getSort() == Type.OBJECT ? DUP : ACONST_NULL));
        code.add(new MethodInsnNode(INVOKESTATIC, TAP, "end", "(Ljava/lang/Object;)V", false));
        method.instructions.insert(use, code);
    }

    private static void box(Type type, InsnList code) {
        if (type.getSort() < Type.ARRAY) {
            String box = "java/lang/" + BOXES.get(type.getSort() - Type.BOOLEAN);
            String descriptor = "(" + type.getDescriptor() + ")L" + box + ";";
            code.add(new MethodInsnNode(INVOKESTATIC, box, "valueOf", descriptor, false));
        }
    }
}
