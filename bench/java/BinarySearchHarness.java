import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Checks the contract of {@code BinarySearch.indexOf}, under Jazzer or for one input on standard
 * input.
 */
public final class BinarySearchHarness {
    private BinarySearchHarness() {}

    public static void main(String[] args) throws IOException {
        if (!check(System.in.readAllBytes())) {
            throw new IllegalArgumentException("the input does not meet the precondition");
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        Tally.count(check(input));
    }

    public static void fuzzerTearDown() {
        Tally.print();
    }

    /** Returns whether the input was valid, and throws if the postcondition is false. */
    private static boolean check(byte[] input) {
        ByteBuffer bytes = ByteBuffer.wrap(input);
        // A default key, and not a refusal, wastes no run on a short input.
        int key = bytes.remaining() >= Integer.BYTES ? bytes.getInt() : 0;
        int[] values = new int[bytes.remaining() / Integer.BYTES];
        bytes.asIntBuffer().get(values);
        if (!isSorted(values)) {
            return false;
        }
        int index = BinarySearch.indexOf(values, key);
        boolean found = 0 <= index && index < values.length && values[index] == key;
        if (!found && (index != -1 || contains(values, key))) {
            throw new AssertionError("postcondition failed");
        }
        return true;
    }

    private static boolean isSorted(int[] values) {
        for (int i = 1; i < values.length; i++) {
            if (values[i - 1] > values[i]) {
                return false;
            }
        }
        return true;
    }

    private static boolean contains(int[] values, int key) {
        for (int value : values) {
            if (value == key) {
                return true;
            }
        }
        return false;
    }
}
