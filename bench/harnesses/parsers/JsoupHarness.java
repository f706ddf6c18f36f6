import edu.berkeley.cs.jqf.fuzz.Fuzz;
import java.io.IOException;
import java.io.InputStream;

/** Counts the runs of {@code JsoupDriver}. */
public final class JsoupHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Tally.count(true);
        JsoupDriver.fuzzerTestOneInput(input);
    }

    @Fuzz
    public void zest(InputStream input) throws IOException {
        fuzzerTestOneInput(bytesOf(input));
    }
}
