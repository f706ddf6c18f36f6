package jmlfuzz.export;

import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Stands in for {@code System.identityHashCode} in trials. A string literal or a small integer
 * keeps its hash for the life of a JVM, so a result that rests on the order of two such hashes
 * would seem steady half of the time. Here the hashes are real in one load of the program, rise in
 * the next, and fall in the third.
 */
public final class IdentityHashes {
    private static final String METHOD = "identityHashCode";
    private static final String SYSTEM = "java/lang/System";
    private static final String OWN = Type.getInternalName(IdentityHashes.class);

    private static final Map<Object, Integer> NUMBERS = new IdentityHashMap<>();

    private enum Order {
        REAL,
        RISING,
        FALLING
    }

    private static Order order = Order.FALLING;

    private IdentityHashes() {}

    public static synchronized int identityHashCode(Object object) {
        if (order == Order.REAL || object == null) {
            return System.identityHashCode(object);
        }
        int number = NUMBERS.computeIfAbsent(object, unseen -> NUMBERS.size() + 1);
        return order == Order.RISING ? number : Integer.MAX_VALUE - number;
    }

    /** Moves on to the next order, for a program that is loaded anew. */
    static synchronized void vary() {
        order = Order.values()[(order.ordinal() + 1) % Order.values().length];
        NUMBERS.clear();
    }

    /** A class file in which the calls of the JDK's method, and references to it, come here. */
    static byte[] redirect(byte[] classFile) {
        if (!new String(classFile, StandardCharsets.ISO_8859_1).contains(METHOD)) {
            return classFile;
        }
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, 0);
        for (MethodNode method : type.methods) {
            method.instructions.forEach(IdentityHashes::redirect);
        }
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void redirect(AbstractInsnNode use) {
        if (use instanceof MethodInsnNode call && isOfJdk(call.owner, call.name)) {
            call.owner = OWN;
        } else if (use instanceof InvokeDynamicInsnNode lambda) {
            for (int i = 0; i < lambda.bsmArgs.length; i++) {
                if (lambda.bsmArgs[i] instanceof Handle target
                        && isOfJdk(target.getOwner(), target.getName())) {
                    lambda.bsmArgs[i] =
                            new Handle(
                                    Opcodes.H_INVOKESTATIC, OWN, METHOD, target.getDesc(), false);
                }
            }
        }
    }

    private static boolean isOfJdk(String owner, String name) {
        return owner.equals(SYSTEM) && name.equals(METHOD);
    }
}
