package jmlfuzz.instrument.coverage;

import static jmlfuzz.instrument.Bytecode.callStatic;
import static jmlfuzz.instrument.Bytecode.list;

import java.util.Set;
import jmlfuzz.runtime.coverage.Lookups;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Shows {@link Lookups} the calls that match a text against a regular expression, look a key up in
 * a collection, or hand a text to a parser of the JDK. The calls themselves stay as they are. These
 * probes need no counters, so the checkers of contracts get them too.
 */
public final class LookupProbes implements Opcodes {
    private static final String TWO_OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;)V";
    private static final String PATTERN = "java/util/regex/Pattern";

    private static final Set<String> WITH_REGEX =
            Set.of("matches", "split", "replaceAll", "replaceFirst");

    private static final Set<String> WITH_PATTERN =
            Set.of("matcher", "split", "splitAsStream", "reset");

    /** Whether the receiver really is a collection is only known at run time. */
    private static final Set<String> WITH_KEY =
            Set.of("get", "getOrDefault", "containsKey", "contains", "indexOf", "remove");

    private LookupProbes() {}

    public static void insert(MethodNode method) {
        boolean isInitialiser = method.name.equals("<clinit>");
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (!(instruction instanceof MethodInsnNode call)
                    || call.owner.startsWith("jmlfuzz/")) {
                continue;
            } else if (call.owner.equals(PATTERN) && call.name.endsWith("Predicate")) {
                method.instructions.insertBefore(call, new InsnNode(DUP));
                method.instructions.insert(call, list(new InsnNode(DUP_X1), probe("predicate")));
            } else if (!isInitialiser) {
                method.instructions.insertBefore(call, before(call));
            }
        }
    }

    /**
     * Whether a call hands a text to the JDK or to an enum, which throws unless it knows the text.
     */
    static boolean refusesByThrowing(MethodInsnNode call) {
        return JdkFormats.of(call) != null
                || JdkFormats.looksUpName(call)
                || (call.name.equals("valueOf") && call.desc.startsWith("(Ljava/lang/String;)"))
                || (call.owner.startsWith("java/time/") && call.name.startsWith("parse"));
    }

    private static InsnList before(MethodInsnNode call) {
        String name = call.getOpcode() == INVOKESTATIC ? ofStatic(call) : ofInstance(call);
        if (name != null) {
            return withFirstTwoOperands(call, probe(name));
        }
        String format = JdkFormats.of(call);
        if (format != null) {
            return list(new InsnNode(DUP), new LdcInsnNode(format), probe("textAndRegex"));
        } else if (JdkFormats.looksUpName(call)) {
            return list(new InsnNode(DUP), new LdcInsnNode(call.owner), probe("nameInJdk"));
        }
        return new InsnList();
    }

    /** The method of {@link Lookups} that takes the call's two arguments, if there is one. */
    private static String ofStatic(MethodInsnNode call) {
        if (call.owner.equals(PATTERN) && call.name.equals("matches")) {
            return "regexAndText";
        } else if (call.owner.equals("java/lang/Enum") && call.name.equals("valueOf")) {
            return "enumAndName";
        }
        String formatted = "(Ljava/lang/CharSequence;Ljava/time/format/DateTimeFormatter;)";
        return call.owner.startsWith("java/time/") && call.desc.startsWith(formatted)
                ? "textAndFormatter"
                : null;
    }

    /** The same for the receiver and the first argument. */
    private static String ofInstance(MethodInsnNode call) {
        boolean takesText = call.desc.startsWith("(Ljava/lang/CharSequence;");
        if (call.owner.equals("java/lang/String")) {
            return WITH_REGEX.contains(call.name) ? "textAndRegex" : null;
        } else if (call.owner.startsWith("java/util/regex/")) {
            return takesText && WITH_PATTERN.contains(call.name) ? "patternAndText" : null;
        } else if (call.owner.equals("java/time/format/DateTimeFormatter")) {
            return takesText && call.name.startsWith("parse") ? "formatterAndText" : null;
        } else if (call.owner.equals("java/util/function/Predicate")) {
            return call.name.equals("test") ? "patternAndText" : null;
        }
        boolean takesKey =
                WITH_KEY.contains(call.name) && call.desc.startsWith("(Ljava/lang/Object;");
        boolean takesName =
                call.name.equals("getProperty") && call.desc.startsWith("(Ljava/lang/String;");
        return takesKey || takesName ? "collectionAndKey" : null;
    }

    /** No code for a call whose operands lie too deep in the stack to be copied. */
    private static InsnList withFirstTwoOperands(MethodInsnNode call, MethodInsnNode probe) {
        int slots = Type.getArgumentsAndReturnSizes(call.desc) >> 2;
        return switch (call.getOpcode() == INVOKESTATIC ? slots - 1 : slots) {
            case 2 -> list(new InsnNode(DUP2), probe);
            // a b c, c a b c, c a b, and then a b c a b.
            case 3 -> list(new InsnNode(DUP_X2), new InsnNode(POP), new InsnNode(DUP2_X1), probe);
            default -> new InsnList();
        };
    }

    private static MethodInsnNode probe(String name) {
        return callStatic(Lookups.class, name, TWO_OBJECTS);
    }
}
