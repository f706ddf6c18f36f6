/** Every case runs into the next, and the last into the place where the default jumps. */
public class Fare {
    public static int cents(int zones) {
        int cents = 5;
        switch (zones) {
            case 0:
                cents += 100;
            case 1:
                cents += 20;
        }
        return cents;
    }
}
