import edu.berkeley.cs.jqf.fuzz.Fuzz;
import java.io.IOException;
import java.io.InputStream;

/** Counts the runs of {@code CompressDriver}. */
public final class CompressHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Tally.count(true);
        CompressDriver.fuzzerTestOneInput(input);
    }

    @Fuzz
    public void zest(InputStream input) throws IOException {
        fuzzerTestOneInput(bytesOf(input));
    }
}
