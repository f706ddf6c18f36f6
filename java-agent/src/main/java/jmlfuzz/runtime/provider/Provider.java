package jmlfuzz.runtime.provider;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jmlfuzz.generated.input.Portion;

/**
 * Has each abstract method of {@code FuzzedDataProvider}. The agent cannot see that interface, so a
 * generated subclass beside the fuzz test declares that it implements it.
 */
public abstract class Provider {
    /** Nobody would read more values, so a run that consumes more is shown by its bytes. */
    private static final int MOST_RECORDED = 2000;

    /** A floating number starts with a byte that may pick one of so many special values. */
    private static final int SPECIAL_VALUES = 11;

    /** Set for the runs whose values are reported. */
    public static boolean isRecording;

    private static Provider latest;

    private final Source source;
    private final List<Consumed> consumed = isRecording ? new ArrayList<>() : null;
    private int remainingBefore;

    @SuppressWarnings("this-escape") // The subclass has no state.
    protected Provider(byte[] bytes) {
        source = new Source(bytes);
        remainingBefore = bytes.length;
        if (consumed != null) {
            latest = this;
        }
    }

    /** The provider of the run that has just ended. Null unless that was recorded. */
    public static Provider takeLatest() {
        Provider taken = latest;
        latest = null;
        return taken;
    }

    public List<Consumed> consumed() {
        return consumed;
    }

    public boolean isRecordedInFull() {
        return consumed.size() < MOST_RECORDED;
    }

    /** A view of the input's array, from the first byte that is left to the last. */
    public ByteBuffer unconsumed() {
        return source.unconsumed();
    }

    public int remainingBytes() {
        return noted(Portion.COUNT, 'I', 0, 0, source.remaining());
    }

    public boolean consumeBoolean() {
        return noted(Portion.NUMBER, 'Z', 0, 1, flag());
    }

    public byte consumeByte() {
        return consumeByte(Byte.MIN_VALUE, Byte.MAX_VALUE);
    }

    public byte consumeByte(byte min, byte max) {
        return noted(Portion.NUMBER, 'B', min, max, (byte) integer(min, max, Byte.SIZE));
    }

    public short consumeShort() {
        return consumeShort(Short.MIN_VALUE, Short.MAX_VALUE);
    }

    public short consumeShort(short min, short max) {
        return noted(Portion.NUMBER, 'S', min, max, (short) integer(min, max, Short.SIZE));
    }

    public int consumeInt() {
        return consumeInt(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public int consumeInt(int min, int max) {
        return noted(Portion.NUMBER, 'I', min, max, (int) integer(min, max, Integer.SIZE));
    }

    public long consumeLong() {
        return consumeLong(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public long consumeLong(long min, long max) {
        return noted(Portion.NUMBER, 'J', min, max, integer(min, max, Long.SIZE));
    }

    public char consumeChar() {
        return consumeChar(Character.MIN_VALUE, Character.MAX_VALUE);
    }

    public char consumeChar(char min, char max) {
        // A char has no sign, so it is read as if it were a wider type.
        return noted(Portion.NUMBER, 'C', min, max, (char) integer(min, max, Integer.SIZE));
    }

    public char consumeCharNoSurrogates() {
        char unit = (char) source.bits(Character.BYTES);
        unit -= Character.isSurrogate(unit) ? Character.MIN_SURROGATE : (char) 0;
        return noted(Portion.NUMBER, 'C', Character.MIN_VALUE, Character.MAX_VALUE, unit);
    }

    public float consumeFloat() {
        int choice = (int) source.bits(1);
        float regular = floatIn(-Float.MAX_VALUE, Float.MAX_VALUE);
        double special = special(choice, Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE);
        return notedFloating('F', 0, 0, choice < SPECIAL_VALUES ? (float) special : regular);
    }

    public float consumeRegularFloat() {
        return consumeRegularFloat(-Float.MAX_VALUE, Float.MAX_VALUE);
    }

    public float consumeRegularFloat(float min, float max) {
        requireFiniteRange(min, max);
        return notedFloating('F', min, max, floatIn(min, max));
    }

    public float consumeProbabilityFloat() {
        return consumeRegularFloat(0, 1);
    }

    public double consumeDouble() {
        int choice = (int) source.bits(1);
        double regular = doubleIn(-Double.MAX_VALUE, Double.MAX_VALUE);
        double special = special(choice, Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE);
        return notedFloating('D', 0, 0, choice < SPECIAL_VALUES ? special : regular);
    }

    public double consumeRegularDouble() {
        return consumeRegularDouble(-Double.MAX_VALUE, Double.MAX_VALUE);
    }

    public double consumeRegularDouble(double min, double max) {
        requireFiniteRange(min, max);
        return notedFloating('D', min, max, doubleIn(min, max));
    }

    public double consumeProbabilityDouble() {
        return consumeRegularDouble(0, 1);
    }

    public String consumeString(int maxLength) {
        String text = source.text(requireLength(maxLength), false, true);
        return noted(Portion.TEXT, 'C', 0, maxLength, text);
    }

    public String consumeAsciiString(int maxLength) {
        String text = source.text(requireLength(maxLength), true, true);
        return noted(Portion.TEXT, 'C', 0, maxLength, text);
    }

    public String consumeRemainingAsString() {
        return noted(Portion.REST, 'C', 0, 0, source.text(Integer.MAX_VALUE, false, false));
    }

    public String consumeRemainingAsAsciiString() {
        return noted(Portion.REST, 'C', 0, 0, source.text(Integer.MAX_VALUE, true, false));
    }

    public byte[] consumeRemainingAsBytes() {
        return noted(Portion.REST, 'B', 0, 0, bytes(source.remaining()));
    }

    public byte[] consumeBytes(int maxLength) {
        return noted(Portion.ARRAY, 'B', 0, maxLength, bytes(maxLength));
    }

    public boolean[] consumeBooleans(int maxLength) {
        byte[] raw = bytes(maxLength);
        boolean[] array = new boolean[raw.length];
        for (int i = 0; i < raw.length; i++) {
            array[i] = raw[i] != 0;
        }
        return noted(Portion.ARRAY, 'Z', 0, maxLength, array);
    }

    public short[] consumeShorts(int maxLength) {
        ByteBuffer raw = source.elements(requireLength(maxLength), Short.BYTES);
        short[] array = new short[raw.remaining() / Short.BYTES];
        raw.asShortBuffer().get(array);
        return noted(Portion.ARRAY, 'S', 0, maxLength, array);
    }

    public int[] consumeInts(int maxLength) {
        ByteBuffer raw = source.elements(requireLength(maxLength), Integer.BYTES);
        int[] array = new int[raw.remaining() / Integer.BYTES];
        raw.asIntBuffer().get(array);
        return noted(Portion.ARRAY, 'I', 0, maxLength, array);
    }

    public long[] consumeLongs(int maxLength) {
        ByteBuffer raw = source.elements(requireLength(maxLength), Long.BYTES);
        long[] array = new long[raw.remaining() / Long.BYTES];
        raw.asLongBuffer().get(array);
        return noted(Portion.ARRAY, 'J', 0, maxLength, array);
    }

    private byte[] bytes(int maxLength) {
        ByteBuffer raw = source.elements(requireLength(maxLength), Byte.BYTES);
        byte[] array = new byte[raw.remaining()];
        raw.get(array);
        return array;
    }

    private boolean flag() {
        return (source.bits(1) & 1) != 0;
    }

    /** Takes as many bytes as the range needs. A number outside the range wraps around into it. */
    private long integer(long min, long max, int bitsOfType) {
        if (min > max) {
            throw emptyRange(min, max);
        }
        long span = max - min;
        long raw = source.bits(Long.BYTES - Long.numberOfLeadingZeros(span) / Byte.SIZE);
        long signed = raw << -bitsOfType >> -bitsOfType;
        return signed >= min && signed <= max
                ? signed
                : min + Long.remainderUnsigned(raw, span + 1);
    }

    /** A range that is too wide for the type is cut in two, and a flag picks the half. */
    private float floatIn(float min, float max) {
        boolean isHalved = min < 0 && max > 0 && min + Float.MAX_VALUE < max;
        float span = isHalved ? max / 2 - min / 2 : max - min;
        float start = isHalved && flag() ? min + span : min;
        float value = start + span * (source.bits(Integer.BYTES) / 0x1p32f);
        return max < value ? max : value;
    }

    private double doubleIn(double min, double max) {
        boolean isHalved = min < 0 && max > 0 && min + Double.MAX_VALUE < max;
        double span = isHalved ? max / 2 - min / 2 : max - min;
        double start = isHalved && flag() ? min + span : min;
        long bits = source.bits(Long.BYTES);
        // The bits have no sign. The lowest one is kept, since it may decide the rounding.
        double share = bits >= 0 ? bits / 0x1p64 : (bits >>> 1 | bits & 1) / 0x1p63;
        double value = start + span * share;
        return max < value ? max : value;
    }

    private static double special(int choice, double least, double leastNormal, double most) {
        return switch (choice) {
            case 0 -> 0.0;
            case 1 -> -0.0;
            case 2 -> Double.POSITIVE_INFINITY;
            case 3 -> Double.NEGATIVE_INFINITY;
            case 4 -> Double.NaN;
            case 5 -> least;
            case 6 -> -least;
            case 7 -> leastNormal;
            case 8 -> -leastNormal;
            case 9 -> most;
            default -> -most;
        };
    }

    private static void requireFiniteRange(double min, double max) {
        if (!Double.isFinite(min) || !Double.isFinite(max) || min > max) {
            throw emptyRange(min, max);
        }
    }

    private static IllegalArgumentException emptyRange(Number min, Number max) {
        return new IllegalArgumentException("no value can be consumed from " + min + " to " + max);
    }

    private static int requireLength(int maxLength) {
        if (maxLength < 0) {
            throw new IllegalArgumentException("maxLength is negative: " + maxLength);
        }
        return maxLength;
    }

    private <T> T notedFloating(char type, double min, double max, T value) {
        long least = Double.doubleToRawLongBits(min);
        return noted(Portion.NUMBER, type, least, Double.doubleToRawLongBits(max), value);
    }

    private <T> T noted(Portion portion, char type, long least, long most, T value) {
        if (consumed != null && isRecordedInFull()) {
            int taken = remainingBefore - source.remaining();
            long[] scalars = Consumed.scalarsOf(value);
            consumed.add(new Consumed(portion, type, taken, source.missing, least, most, scalars));
            remainingBefore = source.remaining();
            source.missing = 0;
        }
        return value;
    }
}
