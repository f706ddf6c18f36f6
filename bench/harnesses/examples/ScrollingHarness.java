import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Scrolling}. */
public final class ScrollingHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.nextInt(), bytes.nextInt()));
    }

    @Fuzz
    public void zest(int wanted, int pageHeight, int windowHeight) {
        admit(check(wanted, pageHeight, windowHeight));
    }

    private static boolean check(int wanted, int pageHeight, int windowHeight) {
        if (!(pageHeight >= 0 && windowHeight > 0)) {
            return false;
        }
        int overhang = pageHeight - windowHeight;
        int expected = wanted < 0 || overhang < 0 ? 0 : wanted <= overhang ? wanted : overhang;
        ensure(Scrolling.offset(wanted, pageHeight, windowHeight) == expected);
        return true;
    }
}
