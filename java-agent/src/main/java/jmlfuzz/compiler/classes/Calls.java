package jmlfuzz.compiler.classes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.link.Json;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Lists what each method calls, for {@code src/project/target/reach.rs}. */
public final class Calls {
    private Calls() {}

    /** Each callee is its class, its name and its descriptor, with spaces between them. */
    public static List<Json> of(Map<String, byte[]> classes) {
        List<Json> methods = new ArrayList<>();
        for (byte[] file : classes.values()) {
            ClassNode type = new ClassNode();
            ClassVersions.outline(file)
                    .accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            for (MethodNode method : type.methods) {
                methods.add(
                        new Json()
                                .put("caller", spell(type.name, method.name, method.desc))
                                .put("callees", callees(method))
                                .put("digest", digest(method)));
            }
        }
        return methods;
    }

    /** Alone in a class, the same code gets the same constant pool, and so the same bytes. */
    private static int digest(MethodNode method) {
        ClassWriter alone = new ClassWriter(0);
        alone.visit(Opcodes.V17, 0, "Alone", null, null, null);
        method.accept(alone);
        return Arrays.hashCode(alone.toByteArray());
    }

    private static Set<String> callees(MethodNode method) {
        Set<String> callees = new TreeSet<>();
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call) {
                callees.add(spell(call.owner, call.name, call.desc));
            } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
                for (Object argument : lambda.bsmArgs) {
                    if (argument instanceof Handle body) {
                        callees.add(spell(body.getOwner(), body.getName(), body.getDesc()));
                    }
                }
            } else if (instruction.getOpcode() == Opcodes.GETSTATIC) {
                callees.add(spell(((FieldInsnNode) instruction).owner, "<clinit>", "()V"));
            }
        }
        return callees;
    }

    private static String spell(String owner, String name, String descriptor) {
        return owner.replace('/', '.') + " " + name + " " + descriptor;
    }
}
