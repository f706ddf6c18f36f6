import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * Reads arguments from any bytes, so that no run is lost to decoding. Jazzer's own provider of data
 * makes a native call for each value, which is slower. The order is libFuzzer's.
 */
final class Bytes {
    private static final VarHandle INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MOST_ROWS = 16;

    private final byte[] input;
    private int position;

    Bytes(byte[] input) {
        this.input = input;
    }

    int nextInt() {
        if (left() < Integer.BYTES) {
            return nextByte() | nextByte() << 8 | nextByte() << 16;
        }
        position += Integer.BYTES;
        return (int) INTS.get(input, position - Integer.BYTES);
    }

    long nextLong() {
        return Integer.toUnsignedLong(nextInt()) | (long) nextInt() << Integer.SIZE;
    }

    <T> T nextOf(T[] choices) {
        return choices[nextByte() % choices.length];
    }

    int[] nextInts() {
        return ints(nextByte() % (left() / Integer.BYTES + 1));
    }

    int[] lastInts() {
        return ints(left() / Integer.BYTES);
    }

    int[][] lastRows() {
        int[][] rows = new int[nextByte() % MOST_ROWS][];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = ints(nextByte() % MOST_ROWS);
        }
        return rows;
    }

    String nextText() {
        return text(nextByte() % (left() + 1));
    }

    String lastText() {
        return text(left());
    }

    private int left() {
        return input.length - position;
    }

    boolean hasMore() {
        return left() > 0;
    }

    int nextByte() {
        return left() > 0 ? input[position++] & 0xff : 0;
    }

    private int[] ints(int length) {
        int[] values = new int[length];
        for (int i = 0; i < length; i++) {
            values[i] = nextInt();
        }
        return values;
    }

    private String text(int length) {
        position += length;
        return new String(input, position - length, length, StandardCharsets.ISO_8859_1);
    }
}
