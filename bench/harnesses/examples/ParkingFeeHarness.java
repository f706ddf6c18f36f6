import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code ParkingFee}. */
public final class ParkingFeeHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextOf(ParkingFee.Vehicle.values()), bytes.nextInt()));
    }

    @Fuzz
    public void zest(ParkingFee.Vehicle vehicle, int hours) {
        admit(check(vehicle, hours));
    }

    private static boolean check(ParkingFee.Vehicle vehicle, int hours) {
        if (!(1 <= hours && hours <= 24)) {
            return false;
        }
        int expected =
                switch (vehicle) {
                    case BICYCLE -> 0;
                    case CAR -> hours <= 9 ? 250 * (hours - 1) : 2000;
                    case TRUCK -> 600 * hours;
                };
        ensure(ParkingFee.inCents(vehicle, hours) == expected);
        return true;
    }
}
