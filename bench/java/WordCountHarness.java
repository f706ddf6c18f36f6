import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * Checks the contract of {@code WordCount.count}, under Jazzer or for one input on standard input.
 */
public final class WordCountHarness {
    private WordCountHarness() {}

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
        // The cheapest decoding, and one that accepts any bytes.
        String text = new String(input, StandardCharsets.ISO_8859_1);
        if (WordCount.count(text) != wordStarts(text)) {
            throw new AssertionError("postcondition failed");
        }
        return true;
    }

    private static int wordStarts(String text) {
        int starts = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != ' ' && (i == 0 || text.charAt(i - 1) == ' ')) {
                starts++;
            }
        }
        return starts;
    }
}
