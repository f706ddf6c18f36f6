// Generated from src/worker/path.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** What a term computes from its operands. Arithmetic is Java's, in the sort of the term. */
public enum Operation {
    CONSTANT,
    /** A scalar of the input. Two constants give its offset in the batch, and its descriptor. */
    INPUT,
    /** The length of an array or a string of the input, with the descriptor of the elements. */
    LENGTH,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    NEGATE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,
    AND,
    OR,
    XOR,
    /** A cast. */
    CONVERT,
    /** The same bits, as an integer or as a floating number. */
    REINTERPRET,
    /** -1, 0 or 1 for the first two operands, or the third if one of them is NaN. */
    COMPARE,
    /** 1 if the first two operands are in one of the {@code Orders} that the third lists, or else 0. */
    TEST,
    /** The second operand unless the first is 0, and else the third. */
    CHOOSE,
    /** The first operand is an index into the others. */
    SELECT,
    SQRT,
    FLOOR,
    CEIL,
    RINT,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    SINH,
    COSH,
    TANH,
    EXP,
    EXPM1,
    LOG,
    LOG10,
    LOG1P,
    POW,
    CBRT,
    HYPOT;

    public static Operation read(Request in) {
        return values()[in.integer()];
    }
}
