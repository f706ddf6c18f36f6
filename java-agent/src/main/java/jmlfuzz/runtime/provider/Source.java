package jmlfuzz.runtime.provider;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The bytes of one input. Numbers are taken from its end, and texts and arrays from its start, so
 * that a longer text does not shift the numbers.
 */
final class Source {
    private static final int ESCAPE = '\\';

    /** A backslash and any other byte end a text. */
    private static final int END_OF_TEXT_BYTES = 2;

    private final byte[] bytes;
    private int front;
    private int end;

    /** How many more bytes would have been taken so far, had there been any. */
    long missing;

    Source(byte[] bytes) {
        this.bytes = bytes;
        end = bytes.length;
    }

    int remaining() {
        return end - front;
    }

    ByteBuffer unconsumed() {
        return ByteBuffer.wrap(bytes, front, remaining());
    }

    /** Takes up to {@code size} bytes. The last byte of the input is the most significant. */
    long bits(int size) {
        int taken = Math.min(size, remaining());
        missing += size - taken;
        long bits = 0;
        for (; taken > 0; taken--) {
            bits = bits << Byte.SIZE | bytes[--end] & 0xff;
        }
        return bits;
    }

    /** Takes the bytes of up to {@code most} elements. */
    ByteBuffer elements(int most, int size) {
        int length = Math.min(most, remaining() / size) * size;
        missing += (long) most * size - length;
        front += length;
        return ByteBuffer.wrap(bytes, front - length, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Reads any bytes as the JVM's modified UTF-8, and mends those that are not. With {@code
     * mayEnd}, two backslashes stand for one, and a single one ends the text.
     */
    String text(int most, boolean isAscii, boolean mayEnd) {
        if (most > 0 && remaining() == 1) {
            front = end;
        }
        int mask = isAscii ? 0x7f : 0xff;
        StringBuilder text = new StringBuilder();
        while (text.length() < most && front < end) {
            int lead = bytes[front++] & mask;
            if (lead >= 0xe0) {
                if (!appendOfThreeBytes(lead & 0x0f, text, most)) {
                    return text.toString();
                }
            } else if (lead >= 0x80) {
                appendOfTwoBytes(lead & 0x1f, text);
            } else if (lead != ESCAPE || !mayEnd) {
                text.append((char) lead);
            } else if (has(1)) {
                if ((bytes[front++] & mask) != ESCAPE) {
                    return text.toString();
                }
                text.append((char) ESCAPE);
            }
        }
        missing += mayEnd && text.length() < most ? END_OF_TEXT_BYTES : 0;
        return text.toString();
    }

    private void appendOfTwoBytes(int high, StringBuilder text) {
        if (has(1)) {
            int unit = high << 6 | sixBits();
            // Of the characters that fit in one byte, only NUL is written with two.
            text.append((char) (unit > 0 && unit < 0x80 ? unit | 0x80 : unit));
        }
    }

    /** False if the text ends here, since it has room for only half of a surrogate pair. */
    private boolean appendOfThreeBytes(int high, StringBuilder text, int most) {
        if (!has(2)) {
            return true;
        }
        char unit = (char) (high << 12 | sixBits() << 6 | sixBits() | (high == 0 ? 0x800 : 0));
        if (!Character.isSurrogate(unit)) {
            text.append(unit);
        } else if (text.length() + 1 == most) {
            return false;
        } else if (has(3)) {
            front++;
            int low = Character.MIN_LOW_SURROGATE | sixBits() << 6 & 0x3c0 | sixBits();
            text.append((char) (unit & ~0x400)).append((char) low);
        }
        return true;
    }

    /** The bytes of a character that is cut off are used up all the same. */
    private boolean has(int count) {
        boolean isWhole = remaining() >= count;
        front = isWhole ? front : end;
        return isWhole;
    }

    private int sixBits() {
        return bytes[front++] & 0x3f;
    }
}
