import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Checks the contract of {@code LeapYear.isLeap}, under Jazzer or for one input on standard input.
 */
public final class LeapYearHarness {
    private LeapYearHarness() {}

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
        // Padding a short input, and not refusing it, wastes no run.
        int year = ByteBuffer.wrap(Arrays.copyOf(input, Integer.BYTES)).getInt();
        if (year < 1583) {
            return false;
        }
        boolean expected = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        if (LeapYear.isLeap(year) != expected) {
            throw new AssertionError("postcondition failed");
        }
        return true;
    }
}
