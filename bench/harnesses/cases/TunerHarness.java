import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Tuner}. */
public final class TunerHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(Double.longBitsToDouble(bytes.nextLong())));
    }

    @Fuzz
    public void zest(double megahertz) {
        admit(check(megahertz));
    }

    private static boolean check(double megahertz) {
        if (!(0.0 <= megahertz)) {
            return false;
        }
        int band = Tuner.band(megahertz);
        ensure(band == 1 || band == 2);
        return true;
    }
}
