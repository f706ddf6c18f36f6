package jmlfuzz.runtime;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads inputs as {@code src/value/codec.rs} writes them. They are well-formed by then. */
public final class Decoder {
    private static final int TAG_VALUE = 0;
    private static final int TAG_NULL = 1;
    private static final int TAG_RESULT = 2;
    private static final int TAG_FILE = 3;
    private static final boolean INTERNING = Startup.interning;

    private static final ClassValue<Object[]> CONSTANTS =
            new ClassValue<>() {
                @Override
                protected Object[] computeValue(Class<?> type) {
                    return type.getEnumConstants();
                }
            };

    private final ByteBuffer bytes;
    private int position;
    private Object[] results = new Object[8];
    private boolean resultMissing;
    private InputFile inputFile;

    public Decoder(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    public int position() {
        return position;
    }

    public void seek(int offset) {
        position = offset;
    }

    /** Keeps what a call gave, or null if it gave nothing, for later calls to refer to. */
    public void setResult(int call, Object result) {
        if (call == results.length) {
            results = Arrays.copyOf(results, 2 * call);
        }
        results[call] = result;
    }

    /** Whether the call just read refers to a result that never came. Resets the answer. */
    public boolean takeResultMissing() {
        boolean missing = resultMissing;
        resultMissing = false;
        return missing;
    }

    public boolean readBoolean() {
        return readByte() != 0;
    }

    public byte readByte() {
        return bytes.get(advance(Byte.BYTES));
    }

    public short readShort() {
        return bytes.getShort(advance(Short.BYTES));
    }

    public char readChar() {
        return bytes.getChar(advance(Character.BYTES));
    }

    public int readInt() {
        return bytes.getInt(advance(Integer.BYTES));
    }

    public long readLong() {
        return bytes.getLong(advance(Long.BYTES));
    }

    public float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    public Object readReference(Class<?> type) {
        int tag = readByte();
        switch (tag) {
            case TAG_VALUE:
                return type.isArray() ? readArray(type.getComponentType()) : readSimple(type);
            case TAG_NULL:
                return null;
            case TAG_RESULT:
                Object result = results[readChar()];
                resultMissing |= result == null;
                return result;
            case TAG_FILE:
                return writeInputFile(readInt());
            default:
                throw new IllegalStateException("unknown tag " + tag);
        }
    }

    private String[] writeInputFile(int length) {
        if (inputFile == null) {
            inputFile = new InputFile(Startup.inputFile);
        }
        return inputFile.write(bytes, advance(length), length);
    }

    private Object readSimple(Class<?> type) {
        if (type == String.class) {
            String text = new String(readChars(readInt()));
            return INTERNING ? text.intern() : text;
        } else if (type == Integer.class || type == int.class) {
            return readInt();
        } else if (type == Long.class || type == long.class) {
            return readLong();
        } else if (type == Double.class || type == double.class) {
            return readDouble();
        } else if (type == Float.class || type == float.class) {
            return readFloat();
        } else if (type == Boolean.class || type == boolean.class) {
            return readBoolean();
        } else if (type == Character.class) {
            return readChar();
        } else if (type == Short.class || type == short.class) {
            return readShort();
        } else if (type == Byte.class) {
            return readByte();
        }
        return readConstant(type);
    }

    /** A constant is named by the hash of its name, so adding another changes no saved input. */
    private Object readConstant(Class<?> type) {
        int hash = readInt();
        for (Object constant : CONSTANTS.get(type)) {
            if (((Enum<?>) constant).name().hashCode() == hash) {
                return constant;
            }
        }
        throw new IllegalStateException("no such constant in " + type);
    }

    private Object readArray(Class<?> element) {
        int length = readInt();
        if (element == int.class) {
            int[] ints = new int[length];
            int start = advance(length * Integer.BYTES);
            for (int i = 0; i < length; i++) {
                ints[i] = bytes.getInt(start + i * Integer.BYTES);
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
            byte[] octets = new byte[length];
            bytes.get(advance(length), octets);
            return octets;
        } else if (element == char.class) {
            return readChars(length);
        }
        Object array = Array.newInstance(element, length);
        for (int i = 0; i < length; i++) {
            if (array instanceof Object[] objects) {
                objects[i] = readReference(element);
            } else {
                Array.set(array, i, readSimple(element));
            }
        }
        return array;
    }

    private char[] readChars(int length) {
        char[] chars = new char[length];
        int start = advance(length * Character.BYTES);
        for (int i = 0; i < length; i++) {
            chars[i] = bytes.getChar(start + i * Character.BYTES);
        }
        return chars;
    }

    private int advance(int size) {
        int start = position;
        position = start + size;
        return start;
    }
}
