package jmlfuzz.runtime.input;

import jmlfuzz.generated.Encoding;
import jmlfuzz.generated.worker.BatchCodes;

/** Steps through the calls of one input, and through the repetitions of each. */
public final class CallCursor {
    private final Decoder decoder;
    private int end;
    private int index;
    private int signature;
    private int repetition;
    private int repetitionsLeft;
    private int operandsAt;

    /** Where the int lies that counts up with the repetitions; 0 if none does. */
    private int counterAt;

    /**
     * The latest mark, which is encoded as a repetition of no times. Only the mark before the two
     * compared calls of a pair matters to the worker.
     */
    private int mark;

    public CallCursor(Decoder decoder) {
        this.decoder = decoder;
    }

    /** Starts an input that reaches from the decoder's position to {@code inputEnd}. */
    public void start(int inputEnd) {
        end = inputEnd;
        index = -1;
        repetitionsLeft = 0;
        mark = Encoding.SECOND_SETUP;
    }

    /** Moves to the operands of the next call. Tells whether there is one. */
    public boolean next() {
        if (repetitionsLeft > 0) {
            repeat();
            return true;
        } else if (decoder.position() >= end) {
            return false;
        }
        index++;
        repetition = 0;
        signature = decoder.readInt();
        while (signature == Encoding.REPEAT) {
            readPrefix();
        }
        operandsAt = decoder.position();
        return true;
    }

    private void readPrefix() {
        int times = decoder.readChar();
        int word = decoder.readInt();
        if (times == 0) {
            mark = word;
        } else {
            repetitionsLeft = times - 1;
            counterAt = word == 0 ? 0 : decoder.position() + word;
        }
        signature = decoder.readInt();
    }

    /** Whether this call and the next, which is the last, are to be compared. */
    public boolean startsPair() {
        return mark != Encoding.SECOND_SETUP;
    }

    /** For a pair: the index of its clause among the two-run clauses of the method. */
    public int clause() {
        return (mark >> 1) - 1;
    }

    /**
     * For a pair: whether it tells nothing, since its sides are the same though they need not be.
     */
    public boolean isTrivial() {
        return (mark & 1) != 0;
    }

    /** The operands are read again, since each turn of a loop makes its own arrays. */
    private void repeat() {
        repetitionsLeft--;
        repetition++;
        decoder.seek(operandsAt);
        if (counterAt != 0) {
            decoder.increment(counterAt);
        }
    }

    public int signature() {
        return signature;
    }

    /** The index of the current call in its input. */
    public int index() {
        return index;
    }

    /**
     * A number for the current point in the input, which rises with each call and each repetition.
     */
    public int moment() {
        return index << BatchCodes.REPETITION_BITS | repetition;
    }

    /** Whether this is no call, but a value that several places share. */
    public boolean isHeldValue() {
        return signature == Encoding.HELD_VALUE;
    }

    /** Reads a held value. Tells whether it could be made. */
    public boolean hold() {
        Object value = readHeld(decoder);
        boolean made = !decoder.takeOperandMissing();
        finish(made ? value : null, made);
        return made;
    }

    /** Has the decoder of another version read the same held value. */
    public void holdIn(Decoder other) {
        rewind(other);
        Object value = readHeld(other);
        other.setResult(index, other.takeOperandMissing() ? null : value);
    }

    /** Moves the decoder of another version to the operands of the current call. */
    public void rewind(Decoder other) {
        other.seek(operandsAt);
    }

    /** Keeps what the current call gave in another version. */
    public void finishIn(Decoder other, Object result) {
        other.setResult(index, result);
    }

    private static Object readHeld(Decoder from) {
        // The hash of its type, which only the Rust process needs.
        from.readInt();
        return from.readReference(Object.class);
    }

    /** Whether nothing follows the call whose operands were just read. */
    public boolean isLast() {
        return repetitionsLeft == 0 && decoder.position() >= end;
    }

    /** Ends a call. One that was invalid, or threw, is not repeated. */
    public void finish(Object result, boolean returned) {
        if (!returned) {
            repetitionsLeft = 0;
        }
        if (decoder.position() < end) {
            decoder.setResult(index, result);
        }
    }
}
