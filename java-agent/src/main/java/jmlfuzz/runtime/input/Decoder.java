package jmlfuzz.runtime.input;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;
import jmlfuzz.generated.Encoding;
import jmlfuzz.generated.Makers;
import jmlfuzz.runtime.Startup;

/**
 * Reads the values in a batch, as {@code src/input/codec} writes them. It checks nothing, since the
 * Rust process only sends well-formed inputs.
 */
public class Decoder {
    private static final boolean INTERNING = Startup.interning;

    /** Gives the object of the fuzz test that has its turn, set up for a call. */
    public static Supplier<Object> testInstance;

    /**
     * A copy of the batch. The JIT could keep nothing in a register across a read of the shared
     * memory itself.
     */
    private final byte[] bytes;

    private ClassNames classes;
    private int position;
    private Object[] results = new Object[8];

    /** The class of the latest result that was neither an array nor the JDK's. */
    private Class<?> plainClass;

    private boolean operandMissing;
    private InputFile inputFile;

    public Decoder(byte[] bytes, ClassLoader loader) {
        this.bytes = bytes;
        classes = new ClassNames(loader);
    }

    /** From here on, the classes that inputs name are this loader's. */
    public void use(ClassLoader loader) {
        classes = new ClassNames(loader);
    }

    public int position() {
        return position;
    }

    public void seek(int offset) {
        position = offset;
    }

    /** Keeps what a call gave, or null if it gave nothing, for later calls to refer to. */
    void setResult(int call, Object result) {
        if (call == results.length) {
            results = Arrays.copyOf(results, 2 * call);
        }
        // Most calls give nothing, and storing a reference costs more than comparing it.
        if (results[call] != result) {
            results[call] = result;
        }
    }

    /**
     * Whether an operand of the call just read is missing, as when the call that should have made
     * it threw. Resets the answer.
     */
    public boolean takeOperandMissing() {
        boolean missing = operandMissing;
        operandMissing = false;
        return missing;
    }

    void increment(int offset) {
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(offset, intAt(offset) + 1);
    }

    public boolean readBoolean() {
        return readByte() != 0;
    }

    public byte readByte() {
        return bytes[advance(Byte.BYTES)];
    }

    public short readShort() {
        return (short) readChar();
    }

    public char readChar() {
        return charAt(advance(Character.BYTES));
    }

    public int readInt() {
        return intAt(advance(Integer.BYTES));
    }

    public long readLong() {
        return Integer.toUnsignedLong(readInt()) | (long) readInt() << Integer.SIZE;
    }

    public float readFloat() {
        float value = Float.intBitsToFloat(readInt());
        operandMissing |= Startup.assumesFinite && !Float.isFinite(value);
        return value;
    }

    public double readDouble() {
        double value = Double.longBitsToDouble(readLong());
        operandMissing |= Startup.assumesFinite && !Double.isFinite(value);
        return value;
    }

    public Object readReference(Class<?> type) {
        int tag = readByte();
        return tag == Encoding.TAG_RESULT ? readResult(type) : readWritten(type, tag);
    }

    private Object readWritten(Class<?> type, int tag) {
        if (tag == Encoding.TAG_VALUE) {
            return readValue(type);
        } else if (tag == Encoding.TAG_STRING) {
            String text = new String(readChars(readInt()));
            return INTERNING ? text.intern() : text;
        }
        return ifOfType(type, readOther(tag));
    }

    /** A method in the body of an enum constant is only called if the receiver is that constant. */
    private Object ifOfType(Class<?> type, Object value) {
        if (value == null || type.isInstance(value)) {
            return value;
        }
        operandMissing = true;
        return null;
    }

    /** Like {@link #readReference}, for a receiver whose class must be one of the program's. */
    public Object readOwn(Class<?> type) {
        Object receiver = readReference(type);
        operandMissing |= receiver == null || !ClassNames.isOfProgram(receiver.getClass());
        return receiver;
    }

    /** An input of plain bytes has no receiver. Any other holds it as a constant. */
    public Object readTestInstance(boolean isEncoded) {
        advance(isEncoded ? Byte.BYTES + Integer.BYTES : 0);
        return testInstance.get();
    }

    /** What the calls before one have given, with null for each that gave nothing. */
    public Object[] resultsBefore(int call) {
        return Arrays.copyOf(results, call);
    }

    /** The first of so many calls that gave an object, or else their number. */
    public int firstToGive(Object result, int calls) {
        int call = 0;
        while (call < calls && call < results.length && results[call] != result) {
            call++;
        }
        return call;
    }

    private Class<?> readClass() {
        int length = readChar();
        return classes.find(ByteBuffer.wrap(bytes, advance(length), length).slice());
    }

    private Object readValue(Class<?> type) {
        return type.isArray() ? readArray(type.getComponentType()) : readConstant(type);
    }

    private Object readOther(int tag) {
        return switch (tag) {
            case Encoding.TAG_NULL -> null;
            case Encoding.TAG_FILE -> writeInputFile(readInt());
            case Encoding.TAG_NAMED -> readValue(readClass());
            case Encoding.TAG_CLASS -> {
                Class<?> literal = readClass();
                // It is encoded like a constant, so a hash follows.
                readInt();
                yield literal;
            }
            case Encoding.TAG_MADE -> readMade();
            case Encoding.TAG_BOOLEAN -> readBoolean();
            case Encoding.TAG_BYTE -> readByte();
            case Encoding.TAG_SHORT -> readShort();
            case Encoding.TAG_CHARACTER -> readChar();
            case Encoding.TAG_INTEGER -> readInt();
            case Encoding.TAG_LONG -> readLong();
            case Encoding.TAG_FLOAT -> readFloat();
            case Encoding.TAG_DOUBLE -> readDouble();
            default -> throw new IllegalStateException("unknown tag " + tag);
        };
    }

    /**
     * The method of a hidden class is only called if the result is of that class. An unchecked cast
     * in the program can also make a result differ from its declared type.
     */
    private Object readResult(Class<?> type) {
        Object result = results[readChar()];
        if (type.isInstance(result) && (result.getClass() == plainClass || !holdsNull(result))) {
            return result;
        }
        operandMissing = true;
        return null;
    }

    private boolean holdsNull(Object result) {
        Class<?> type = result.getClass();
        if (!type.isArray() && !ClassNames.isOfJdk(type)) {
            plainClass = type;
        }
        return SharedValues.holdsNull(result);
    }

    private Object readMade() {
        int maker = Byte.toUnsignedInt(readByte());
        Object[] parts = new Object[readByte()];
        for (int i = 0; i < parts.length; i++) {
            // An array that names no class holds the elements of a collection.
            parts[i] =
                    readReference(
                            bytes[position] == Encoding.TAG_VALUE ? Object[].class : Object.class);
        }
        try {
            return operandMissing ? null : Makers.make(maker, parts);
        } catch (Throwable refused) {
            // The JDK may refuse the parts. Or the program's hashCode or compareTo has failed, and
            // those report their failures as targets of their own.
            operandMissing = true;
            return null;
        }
    }

    private String[] writeInputFile(int length) {
        if (inputFile == null) {
            inputFile = new InputFile(Startup.inputFile);
        }
        return inputFile.write(bytes, advance(length), length);
    }

    private Object readConstant(Class<?> type) {
        Object constant = NamedConstants.of(type).get(readInt());
        operandMissing |= constant == null;
        return constant;
    }

    private Object readArray(Class<?> element) {
        int length = readInt();
        if (element == int.class) {
            int[] ints = new int[length];
            int start = advance(length * Integer.BYTES);
            for (int i = 0; i < length; i++) {
                ints[i] = intAt(start + i * Integer.BYTES);
            }
            return ints;
        } else if (element == long.class) {
            long[] longs = new long[length];
            for (int i = 0; i < length; i++) {
                longs[i] = readLong();
            }
            return longs;
        } else if (element == double.class) {
            double[] doubles = new double[length];
            for (int i = 0; i < length; i++) {
                doubles[i] = readDouble();
            }
            return doubles;
        } else if (element == byte.class) {
            return Arrays.copyOfRange(bytes, advance(length), position);
        } else if (element == char.class) {
            return readChars(length);
        }
        Object array = Array.newInstance(element, length);
        for (int i = 0; i < length; i++) {
            if (array instanceof Object[] objects) {
                objects[i] = readReference(element);
            } else if (array instanceof boolean[] booleans) {
                booleans[i] = readBoolean();
            } else if (array instanceof short[] shorts) {
                shorts[i] = readShort();
            } else {
                ((float[]) array)[i] = readFloat();
            }
        }
        return array;
    }

    private char[] readChars(int length) {
        char[] chars = new char[length];
        int start = advance(length * Character.BYTES);
        for (int i = 0; i < length; i++) {
            chars[i] = charAt(start + i * Character.BYTES);
        }
        return chars;
    }

    /** A {@code VarHandle} would be as fast, but takes long to link in a new JVM. */
    public int intAt(int offset) {
        return bytes[offset + 3] << 24 | (bytes[offset + 2] & 0xff) << 16 | charAt(offset);
    }

    private char charAt(int offset) {
        return (char) (bytes[offset + 1] << 8 | bytes[offset] & 0xff);
    }

    private int advance(int size) {
        int start = position;
        position = start + size;
        return start;
    }
}
