import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Shipping}. */
public final class ShippingHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.nextLong()));
    }

    @Fuzz
    public void zest(int grams, long orderTotal) {
        admit(check(grams, orderTotal));
    }

    private static boolean check(int grams, long orderTotal) {
        if (!(1000 <= grams && grams <= 1_000_000 && 0 <= orderTotal)) {
            return false;
        }
        ensure(Shipping.isFree(grams, orderTotal) == orderTotal >= 1733L * grams + 250_019);
        return true;
    }
}
