import java.util.Arrays;

/** Each bug lies behind a precondition that no change of the other argument leaves true. */
public class Sealed {
    private static /*@ spec_public pure @*/ int checksum(byte[] packet) {
        int sum = 0x1d0f;
        for (byte each : packet) {
            sum = Integer.rotateLeft(sum * 0x9e3779b1, 11) ^ each;
        }
        return sum;
    }

    private static /*@ spec_public pure @*/ String sign(String text) {
        return Integer.toHexString(text.hashCode() * 0x9e3779b1);
    }

    private static /*@ spec_public pure @*/ byte[] digest(long number) {
        long mixed = number * 0x9e3779b97f4a7c15L;
        return new byte[] {(byte) (mixed >> 56), (byte) (mixed >> 48), (byte) (mixed >> 40)};
    }

    //@ requires packet.length >= 3 && trailer == checksum(packet);
    //@ ensures \result >= 0; // finds postcondition
    public static int handle(byte[] packet, int trailer) {
        switch (packet[0]) {
            case 17:
                return 1;
            case 90:
                switch (packet[1]) {
                    case -71:
                        return packet[2] == 33 ? -1 : 2;
                    default:
                        return 3;
                }
            default:
                return 0;
        }
    }

    //@ requires sign(command).equals(token);
    //@ ensures \result; // finds postcondition
    public static boolean obey(String token, String command) {
        return !command.startsWith("halt");
    }

    //@ requires Arrays.equals(seal, digest(amount));
    //@ ensures \result; // finds postcondition
    public static boolean pay(long amount, byte[] seal) {
        return amount != 918_273_645_000L;
    }

    //@ requires Math.hypot(x, y) == radius;
    //@ ensures \result; // finds postcondition
    public static boolean place(int x, int y, double radius) {
        return x != 70_001 || y != -31_415;
    }
}
