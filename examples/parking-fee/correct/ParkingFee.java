public class ParkingFee {
    public enum Vehicle {
        BICYCLE,
        CAR,
        TRUCK
    }

    /** The fee for a stay of up to a day. Cars get an hour free and pay for eight at most. */
    /*@ requires 1 <= hours <= 24;
      @ {|
      @     requires vehicle == Vehicle.BICYCLE;
      @     ensures \result == 0;
      @ also
      @     requires vehicle == Vehicle.CAR;
      @     ensures \result == (hours <= 9 ? 250 * (hours - 1) : 2000);
      @ also
      @     requires vehicle == Vehicle.TRUCK;
      @     ensures \result == 600 * hours;
      @ |}
      @*/
    public static int inCents(Vehicle vehicle, int hours) {
        return switch (vehicle) {
            case BICYCLE -> 0;
            case CAR -> 250 * Math.min(hours - 1, 8);
            case TRUCK -> 600 * hours;
        };
    }
}
