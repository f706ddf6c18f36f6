package jmlfuzz.instrument.coverage;

import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The members of the JDK that allocate at once as many elements as their last argument says. The
 * JDK has no probes, so without these a call that fills the heap would cost one step.
 */
final class Capacities {
    private static final Map<String, Integer> ELEMENT_BYTES =
            Map.ofEntries(
                    Map.entry("java/lang/StringBuilder.<init>", 1),
                    Map.entry("java/lang/StringBuilder.ensureCapacity", 1),
                    Map.entry("java/lang/StringBuilder.setLength", 1),
                    Map.entry("java/lang/StringBuffer.<init>", 1),
                    Map.entry("java/lang/StringBuffer.ensureCapacity", 1),
                    Map.entry("java/lang/StringBuffer.setLength", 1),
                    Map.entry("java/io/BufferedInputStream.<init>", 1),
                    Map.entry("java/io/BufferedOutputStream.<init>", 1),
                    Map.entry("java/io/BufferedReader.<init>", 2),
                    Map.entry("java/io/BufferedWriter.<init>", 2),
                    Map.entry("java/io/ByteArrayOutputStream.<init>", 1),
                    Map.entry("java/io/CharArrayWriter.<init>", 2),
                    Map.entry("java/io/StringWriter.<init>", 1),
                    Map.entry("java/nio/ByteBuffer.allocate", 1),
                    Map.entry("java/nio/CharBuffer.allocate", 2),
                    Map.entry("java/util/ArrayDeque.<init>", 4),
                    Map.entry("java/util/ArrayList.<init>", 4),
                    Map.entry("java/util/ArrayList.ensureCapacity", 4),
                    Map.entry("java/util/Arrays.copyOf", 1),
                    Map.entry("java/util/Hashtable.<init>", 4),
                    Map.entry("java/util/IdentityHashMap.<init>", 8),
                    Map.entry("java/util/PriorityQueue.<init>", 4),
                    Map.entry("java/util/Vector.setSize", 4),
                    Map.entry("java/util/concurrent/ArrayBlockingQueue.<init>", 4),
                    Map.entry("java/lang/reflect/Array.newInstance", 1));

    private Capacities() {}

    /**
     * Whether a call is that of {@code Collections.nCopies}, which allocates nothing, and its
     * result goes straight into a collection, which does.
     */
    static boolean fillsWithCopies(MethodInsnNode call) {
        return call.owner.equals("java/util/Collections")
                && call.name.equals("nCopies")
                && call.getNext() instanceof MethodInsnNode next
                && (next.name.equals("<init>") || next.name.equals("addAll"));
    }

    /** The least size of an element, or 0 if the call is none of these. */
    static int elementBytes(MethodInsnNode call) {
        int bytes = ELEMENT_BYTES.getOrDefault(call.owner + "." + call.name, 0);
        Type[] parameters = bytes == 0 ? new Type[0] : Type.getArgumentTypes(call.desc);
        boolean endsWithInt =
                parameters.length > 0 && parameters[parameters.length - 1].equals(Type.INT_TYPE);
        return endsWithInt ? bytes : 0;
    }
}
