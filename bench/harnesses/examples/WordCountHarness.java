import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code WordCount}. */
public final class WordCountHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.lastText()));
    }

    @Fuzz
    public void zest(String text) {
        admit(check(text));
    }

    private static boolean check(String text) {
        int starts = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != ' ' && (i == 0 || text.charAt(i - 1) == ' ')) {
                starts++;
            }
        }
        ensure(WordCount.count(text) == starts);
        return true;
    }
}
