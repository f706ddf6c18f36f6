// Generated from src/input/codec/mod.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated;

/** The numbers in an encoded input. */
public final class Encoding {
    public static final int HELD_VALUE = 0;
    public static final int REPEAT = 1;
    public static final int SECOND_SETUP = 0;
    public static final int TAG_VALUE = 0;
    public static final int TAG_NULL = 1;
    public static final int TAG_RESULT = 2;
    public static final int TAG_FILE = 3;
    public static final int TAG_NAMED = 4;
    public static final int TAG_MADE = 5;
    public static final int TAG_STRING = 6;
    public static final int TAG_CLASS = 7;
    public static final int TAG_BOOLEAN = 8;
    public static final int TAG_BYTE = 9;
    public static final int TAG_SHORT = 10;
    public static final int TAG_CHARACTER = 11;
    public static final int TAG_INTEGER = 12;
    public static final int TAG_LONG = 13;
    public static final int TAG_FLOAT = 14;
    public static final int TAG_DOUBLE = 15;

    private Encoding() {}
}
