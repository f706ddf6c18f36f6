import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Checkout}. */
public final class CheckoutHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.nextInt()));
    }

    @Fuzz
    public void zest(int price, int coupon) {
        admit(check(price, coupon));
    }

    private static boolean check(int price, int coupon) {
        if (!(0 <= price)) {
            return false;
        }
        int discounted = Checkout.discounted(price, coupon);
        ensure(0 <= discounted && discounted <= price);
        return true;
    }
}
