import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.zip.CRC32;

/** Each method but the last two fails for a few inputs that only a solver finds. */
public final class Scrambled {
    private static final int[] TABLE = new int[16];

    static {
        for (int i = 0; i < TABLE.length; i++) {
            TABLE[i] = Integer.reverse(i * 0x2C1B3C6D) ^ i;
        }
    }

    private Scrambled() {}

    private static int mix(int a) {
        int spread = a ^ a << 13;
        return Integer.rotateLeft(spread ^ spread >>> 17, 5) + 0x1badcafe;
    }

    public static int divisor(int a) {
        return 1000 / mix(a);
    }

    //@ requires a > 1000;
    //@ ensures \result + 1 != \old(a) + 0x12345677L;
    public static long postcondition(int a) {
        return (long) a + mix(a ^ 0x40000000);
    }

    public static void choice(int a) {
        switch (mix(a)) {
            case 0x1234567 -> {
                assert false;
            }
            default -> {}
        }
    }

    public static void bothArms(int a) {
        int crc = a;
        for (int bit = 0; bit < 32; bit++) {
            if ((crc & 1) != 0) {
                crc = crc >>> 1 ^ 0xEDB88320;
            } else {
                crc >>>= 1;
            }
        }
        assert crc != 0x1234abcd;
    }

    public static void table(int a) {
        assert (TABLE[a & 15] ^ TABLE[a >>> 28] ^ mix(a >>> 4 & 0xffffff)) != (TABLE[3] ^ TABLE[9] ^ mix(0xabcdef));
    }

    public static void text(String name) {
        char[] letters = ("#" + name).substring(1).toCharArray();
        if (letters.length >= 2) {
            assert mix(letters[0] << 16 | letters[1]) + name.length() != mix(0x4e2d6587) + 5 || name.length() != 5;
        }
    }

    public static void checksum(byte[] packet) {
        if (packet.length == 8 && ByteBuffer.wrap(packet).getInt() == 0x41424344) {
            CRC32 crc = new CRC32();
            crc.update(packet);
            assert crc.getValue() != 0xdeadbeefL;
        }
    }

    public static void stream(byte[] packet) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(packet));
        in.readShort();
        assert mix(in.readInt()) != 0x7654321;
    }

    public static void boxed(List<Integer> numbers, int key) {
        LongUnaryOperator lock = number -> (long) mix((int) number) << 32 | mix(key) & 0xffffffffL;
        assert numbers.isEmpty() || lock.applyAsLong(numbers.get(0)) != 0x1122334455667788L;
    }

    public static void curve(double x, double y, double z) {
        if (x > 1 && Math.sin(x) * Math.exp(y) > 40) {
            assert !(Math.abs(Math.pow(x, y) - z * z - 1000) + Math.abs(x * y - z) < 1e-7);
        }
    }

    public static boolean impossible(int a) {
        return (mix(a) | 1) == 0;
    }

    public static boolean opaque(int a) {
        return Integer.toString(a, 7).hashCode() == 0;
    }
}
