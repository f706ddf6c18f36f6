import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Cards}. */
public final class CardsHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.lastInts()));
    }

    @Fuzz
    public void zest(int[] digits) {
        admit(check(digits));
    }

    private static boolean check(int[] digits) {
        if (!(digits.length == 16 && areWithin(digits, 0, 9) && checksum(digits) % 10 == 0)) {
            return false;
        }
        int fee = Cards.feeInBasisPoints(digits);
        ensure(0 <= fee && fee <= 300);
        return true;
    }

    private static int checksum(int[] digits) {
        int sum = 0;
        for (int i = 0; i < digits.length; i++) {
            int value = i % 2 == 0 ? 2 * digits[i] : digits[i];
            sum += value > 9 ? value - 9 : value;
        }
        return sum;
    }
}
