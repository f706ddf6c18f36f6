package jmlfuzz.instrument.contract;

import java.util.Objects;
import jmlfuzz.generated.jvm.Names;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The generated methods that check one method's contract. The main ones are {@code CheckedCall
 * enter(arguments)}, {@code returned(call, arguments, result)} and {@code threw(call, arguments,
 * exception)}, where {@code call} is what {@code enter} returned.
 */
public final class Checkers {
    /** The class of the method. The checkers lie in that class, or else in its companion. */
    final String owner;

    public final MethodNode enter;
    public final MethodNode returned;
    public final MethodNode threw;

    /** This and {@link #relate} are null unless the method has a clause about a pair of calls. */
    public final MethodNode given;

    public final MethodNode relate;
    private final String home;
    private final boolean inInterface;

    public Checkers(String owner, ClassNode type, int number) {
        this.owner = owner;
        home = type.name;
        inInterface = (type.access & Opcodes.ACC_INTERFACE) != 0;
        enter = find(type, "enter" + number);
        returned = find(type, "returned" + number);
        threw = find(type, "threw" + number);
        given = findIfAny(type, "given" + number);
        relate = findIfAny(type, "relate" + number);
    }

    /** The declared parameters, without those that javac adds to a constructor. */
    public Type[] parameters() {
        return Type.getArgumentTypes(enter.desc);
    }

    /** A companion's checker for an exit may take the receiver as its first argument. */
    public boolean needsReceiver(MethodNode checker) {
        return !isStatic(checker)
                || (checker != enter && checker.desc.startsWith("(Ljava/lang/Object;"));
    }

    private static boolean isStatic(MethodNode checker) {
        return (checker.access & Opcodes.ACC_STATIC) != 0;
    }

    public MethodInsnNode call(MethodNode checker) {
        int onReceiver = inInterface ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
        int opcode = isStatic(checker) ? Opcodes.INVOKESTATIC : onReceiver;
        return new MethodInsnNode(opcode, home, checker.name, checker.desc, inInterface);
    }

    private static MethodNode find(ClassNode type, String suffix) {
        return Objects.requireNonNull(findIfAny(type, suffix), "a checker is missing");
    }

    private static MethodNode findIfAny(ClassNode type, String suffix) {
        String name = Names.GENERATED + suffix;
        for (MethodNode method : type.methods) {
            if (method.name.equals(name)) {
                return method;
            }
        }
        return null;
    }
}
