import java.util.Arrays;

public class Compared {
    public static int bytes(byte[] key) {
        byte[] secret = new byte[8];
        for (int i = 0; i < secret.length; i++) {
            secret[i] = (byte) (i * i * 37 + 101);
        }
        return Arrays.equals(key, secret) ? 1 / (key.length - 8) : 0; // finds exception
    }

    public static int longs(long[] key) {
        long[] secret = {System.identityHashCode(null) + 77L << 40, -(1234567L << 13)};
        secret[0] += secret[1] / 7;
        return Arrays.compare(secret, key) == 0 ? key[2] > 0 ? 1 : 0 : 0; // finds exception
    }

    public static int boxed(Long id) {
        return id.equals(Long.parseLong("7" + 91_234_567) * 3) ? 1 / (int) (id - id) : 0; // finds exception
    }

    public static int threeWay(int code) {
        return Integer.compare(code, "secret".hashCode()) == 0 ? 1 / (code - code) : 0; // finds exception
    }

    public static int digits(String text) {
        int number = 0;
        for (int i = 0; i < text.length() && i < 8 && Character.isDigit(text.charAt(i)); i++) {
            number = number * 10 + text.charAt(i) - '0';
        }
        return number == 73_019_482 ? text.charAt(-1) : 0; // finds exception
    }

    public static int computed(int width) {
        return 1237L * width + width / 911 == 988073716184L ? 1 / (width - width) : 0; // finds exception
    }

    //@ requires 0 <= x && x <= 2_000_000_000;
    //@ ensures \result != 0; // finds postcondition
    public static long edge(int x) {
        return 40_503L * x - 40_503L * 1_234_567_891 + x % 2 - 1;
    }
}
