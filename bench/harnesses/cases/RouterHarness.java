import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Router}. */
public final class RouterHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextText(), bytes.lastText()));
    }

    @Fuzz
    public void zest(String method, String path) {
        admit(check(method, path));
    }

    private static boolean check(String method, String path) {
        int status = Router.status(method, path);
        ensure(100 <= status && status <= 599);
        return true;
    }
}
