import edu.berkeley.cs.jqf.fuzz.Fuzz;
import java.io.IOException;
import java.io.InputStream;

/** Counts the runs of {@code GsonDriver}. */
public final class GsonHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Tally.count(true);
        GsonDriver.fuzzerTestOneInput(input);
    }

    @Fuzz
    public void zest(InputStream input) throws IOException {
        fuzzerTestOneInput(bytesOf(input));
    }
}
