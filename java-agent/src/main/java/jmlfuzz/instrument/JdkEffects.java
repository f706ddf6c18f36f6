package jmlfuzz.instrument;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** What calls into the JDK do to the objects that they get, as far as frames need to know. */
final class JdkEffects {
    static final int NONE = -2;
    private static final int RECEIVER = -1;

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

    /** Whether it leaves a new object on the stack. Knowing that saves a search of the heap. */
    static boolean allocates(MethodInsnNode call) {
        if (call.name.equals("<init>")) {
            return CONTAINER.matcher(call.owner).matches();
        }
        return ALLOCATORS.contains(call.owner + "." + call.name)
                || (call.owner.startsWith("[") && call.name.equals("clone"));
    }
}
