package jmlfuzz.instrument.contract;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * What calls into the JDK do to their receiver and arguments, as far as frame conditions need to
 * know. The JDK has no probes, so this goes by the names of classes and methods.
 */
final class JdkEffects {
    static final int NONE = -2;
    static final int RECEIVER = -1;

    private static final Pattern CONTAINER =
            Pattern.compile(
                    "java/lang/(StringBuilder|StringBuffer|Iterable)"
                            + "|java/util/(concurrent/)?\\w*"
                            + "(Collection|List|Set|Map|Queue|Deque|Stack|Vector|Hashtable|Properties)"
                            + "|java/util/concurrent/atomic/Atomic(Integer|Long|Boolean|Reference)");

    /**
     * The methods that only read a container. Any other may change it, or return a view that can.
     */
    private static final Pattern READER =
            Pattern.compile(
                    "<init>|get|getOrDefault|getFirst|getLast|size|length|isEmpty|empty|charAt"
                            + "|contains.*|indexOf|lastIndexOf|peek.*|element.*|first.*|last.*"
                            + "|floor.*|ceiling.*|higher.*|lower.*|substring|toString|toArray"
                            + "|equals|hashCode|stream|forEach|clone|next.*|intValue|longValue");

    /**
     * Classes whose methods change no operand, but for those in {@link #CHANGED_ARGUMENT} and
     * {@link #WRITES_TO_ARGUMENT}.
     */
    private static final Pattern HARMLESS_CLASS =
            Pattern.compile(
                    "\\[.*|java/lang/(Object|Class|Enum|Record|System|Math|StrictMath|String"
                            + "|CharSequence|Comparable|Runnable|Boolean|Character|Number|Byte"
                            + "|Short|Integer|Long|Float|Double|Throwable|\\w*Exception|\\w*Error)"
                            + "|java/(math|time|util/function|util/stream)/.*"
                            + "|java/util/(Objects|Optional\\w*|Comparator)");

    /** In any class, a method of such a name is taken to change nothing. */
    private static final Pattern HARMLESS_METHOD =
            Pattern.compile(
                    "(deep)?([tT]oString|[eE]quals|[hH]ashCode)|compare(To)?|getClass|size|length"
                            + "|isEmpty|hasNext|contains.*|getKey|getValue");

    private static final Pattern READER_AMONG_UTILITIES =
            Pattern.compile(
                    "copyOf.*|stream|binarySearch|mismatch|min|max|frequency|disjoint|nCopies"
                            + "|(unmodifiable|empty|singleton).*");

    /**
     * Methods of otherwise known classes that write into an argument, as {@code toArray(T[])} does.
     */
    private static final Pattern WRITES_TO_ARGUMENT =
            Pattern.compile("toArray|drainTo|getChars|copyInto");

    private static final Pattern REFLECTION =
            Pattern.compile("java/lang/(reflect|invoke)/.*|java/.*FieldUpdater|sun/misc/Unsafe");

    private static final Map<String, Integer> CHANGED_ARGUMENT =
            Map.ofEntries(
                    Map.entry("java/lang/System.arraycopy", 2),
                    Map.entry("java/lang/String.getChars", 2),
                    Map.entry("java/util/Random.nextBytes", 0),
                    Map.entry("java/util/Arrays.fill", 0),
                    Map.entry("java/util/Arrays.sort", 0),
                    Map.entry("java/util/Arrays.parallelSort", 0),
                    Map.entry("java/util/Arrays.setAll", 0),
                    Map.entry("java/util/Arrays.asList", 0),
                    Map.entry("java/util/Collections.sort", 0),
                    Map.entry("java/util/Collections.reverse", 0),
                    Map.entry("java/util/Collections.shuffle", 0),
                    Map.entry("java/util/Collections.swap", 0),
                    Map.entry("java/util/Collections.rotate", 0),
                    Map.entry("java/util/Collections.fill", 0),
                    Map.entry("java/util/Collections.copy", 0),
                    Map.entry("java/util/Collections.addAll", 0),
                    Map.entry("java/util/Collections.replaceAll", 0));

    private static final Set<String> ALLOCATORS =
            Set.of(
                    "java/lang/Object.clone",
                    "java/lang/String.toCharArray",
                    "java/lang/String.getBytes",
                    "java/lang/String.split",
                    "java/util/Arrays.copyOf",
                    "java/util/Arrays.copyOfRange");

    private JdkEffects() {}

    /** The index of the argument that a call may change, or {@link #RECEIVER}, or {@link #NONE}. */
    static int changedOperand(MethodInsnNode call) {
        if (call.getOpcode() != Opcodes.INVOKESTATIC
                && CONTAINER.matcher(call.owner).matches()
                && !READER.matcher(call.name).matches()) {
            return RECEIVER;
        }
        return CHANGED_ARGUMENT.getOrDefault(call.owner + "." + call.name, NONE);
    }

    /**
     * Whether nothing is known of what a call does to its operands.
     *
     * @param library the class outside the program that has the method
     */
    static boolean isUnknown(String library, MethodInsnNode call) {
        boolean isUtility = library.matches("java/util/(Arrays|Collections)");
        // If the program extends a container, `library` is the container and `call.owner` is not.
        // The write log cannot copy such an object, so only its reading methods count as known.
        boolean isKnown =
                HARMLESS_CLASS.matcher(library).matches()
                        || CONTAINER.matcher(call.owner).matches()
                        || (CONTAINER.matcher(library).matches()
                                && READER.matcher(call.name).matches())
                        || HARMLESS_METHOD.matcher(call.name).matches()
                        || CHANGED_ARGUMENT.containsKey(library + "." + call.name)
                        || (isUtility && READER_AMONG_UTILITIES.matcher(call.name).matches());
        return !isKnown
                || (WRITES_TO_ARGUMENT.matcher(call.name).matches() && !call.desc.startsWith("()"));
    }

    /** Whether a class may set the fields of the program's objects directly, as by reflection. */
    static boolean maySetFields(String library) {
        return !library.startsWith("java/") || REFLECTION.matcher(library).matches();
    }

    /** Whether a call leaves a new object on the stack. Logging that saves a search of the heap. */
    static boolean allocates(MethodInsnNode call) {
        if (call.name.equals("<init>")) {
            return !HARMLESS_CLASS.matcher(call.owner).matches();
        } else if (CONTAINER.matcher(call.owner).matches()) {
            return call.name.matches("(i|listI|descendingI)terator");
        }
        return ALLOCATORS.contains(call.owner + "." + call.name)
                || (call.owner.startsWith("[") && call.name.equals("clone"));
    }
}
