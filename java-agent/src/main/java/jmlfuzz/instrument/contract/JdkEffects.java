package jmlfuzz.instrument.contract;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** What calls into the JDK do to the objects that they get, as far as frames need to know. */
final class JdkEffects {
    static final int NONE = -2;
    static final int RECEIVER = -1;

    private static final Pattern CONTAINER =
            Pattern.compile(
                    "java/lang/(StringBuilder|StringBuffer|Iterable)"
                            + "|java/util/(concurrent/)?\\w*"
                            + "(Collection|List|Set|Map|Queue|Deque|Stack|Vector|Hashtable|Properties)"
                            + "|java/util/concurrent/atomic/Atomic(Integer|Long|Boolean|Reference)");

    /** Any other method of a container may change it, or give a view that can. */
    private static final Pattern READER =
            Pattern.compile(
                    "<init>|get|getOrDefault|getFirst|getLast|size|length|isEmpty|empty|charAt"
                            + "|contains.*|indexOf|lastIndexOf|peek.*|element.*|first.*|last.*"
                            + "|floor.*|ceiling.*|higher.*|lower.*|substring|toString|toArray"
                            + "|equals|hashCode|stream|forEach|clone|next.*|intValue|longValue");

    /** They change nothing that they get, apart from the methods that are listed below. */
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

    /** These write into an argument, though their class is known. */
    private static final Pattern FILLER = Pattern.compile("toArray|drainTo|getChars|copyInto");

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

    /** The index of the argument that a call may change: -1 for the receiver, or {@link #NONE}. */
    static int changedOperand(MethodInsnNode call) {
        if (call.getOpcode() != Opcodes.INVOKESTATIC
                && CONTAINER.matcher(call.owner).matches()
                && !READER.matcher(call.name).matches()) {
            return RECEIVER;
        }
        return CHANGED_ARGUMENT.getOrDefault(call.owner + "." + call.name, NONE);
    }

    /** Whether nothing is known of what a method in this class does to its operands. */
    static boolean isUnknown(String library, MethodInsnNode call) {
        boolean isUtility = library.matches("java/util/(Arrays|Collections)");
        // A class of the program that extends a container is none that can be copied.
        boolean isKnown =
                HARMLESS_CLASS.matcher(library).matches()
                        || CONTAINER.matcher(call.owner).matches()
                        || (CONTAINER.matcher(library).matches()
                                && READER.matcher(call.name).matches())
                        || HARMLESS_METHOD.matcher(call.name).matches()
                        || CHANGED_ARGUMENT.containsKey(library + "." + call.name)
                        || (isUtility && READER_AMONG_UTILITIES.matcher(call.name).matches());
        return !isKnown || (FILLER.matcher(call.name).matches() && !call.desc.startsWith("()"));
    }

    /** Whether a class may reach the fields of the program's objects without its methods. */
    static boolean maySetFields(String library) {
        return !library.startsWith("java/") || REFLECTION.matcher(library).matches();
    }

    /** Whether it leaves a new object on the stack. Knowing that saves a search of the heap. */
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
