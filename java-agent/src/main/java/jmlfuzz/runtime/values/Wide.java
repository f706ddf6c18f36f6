package jmlfuzz.runtime.values;

import java.math.BigInteger;
import jmlfuzz.runtime.Abort;

/** An unbounded integer: a machine word until one overflows. */
public final class Wide implements SpecValue {
    /** Past this, a product counts as too costly to evaluate. */
    public static final int MOST_BITS = 1 << 16;

    private final long word;

    /** Null whenever the value fits a long. */
    private final BigInteger big;

    private Wide(long word, BigInteger big) {
        this.word = word;
        this.big = big;
    }

    public static Wide of(long value) {
        return new Wide(value, null);
    }

    public static Wide of(BigInteger value) {
        return new Wide(value.longValue(), value.bitLength() < Long.SIZE ? null : value);
    }

    public Wide add(Wide other) {
        long sum = word + other.word;
        if (bothWords(other) && ((word ^ sum) & (other.word ^ sum)) >= 0) {
            return of(sum);
        }
        return of(toBig().add(other.toBig()));
    }

    public Wide subtract(Wide other) {
        long difference = word - other.word;
        if (bothWords(other) && ((word ^ other.word) & (word ^ difference)) >= 0) {
            return of(difference);
        }
        return of(toBig().subtract(other.toBig()));
    }

    public Wide multiply(Wide other) {
        long product = word * other.word;
        if (bothWords(other) && Math.multiplyHigh(word, other.word) == product >> 63) {
            return of(product);
        }
        if (toBig().bitLength() + other.toBig().bitLength() > MOST_BITS) {
            throw Abort.INSTANCE;
        }
        return of(toBig().multiply(other.toBig()));
    }

    public Wide divide(Wide other) {
        if (bothWords(other) && word != Long.MIN_VALUE) {
            return of(word / other.word);
        }
        return of(toBig().divide(other.toBig()));
    }

    public Wide remainder(Wide other) {
        return bothWords(other) ? of(word % other.word) : of(toBig().remainder(other.toBig()));
    }

    /** A negative distance shifts the other way. */
    public Wide shiftLeft(long distance) {
        if (distance < 0) {
            return shiftRight(-Math.max(distance, -Long.MAX_VALUE));
        } else if (isZero()
                || (big == null && distance < Long.SIZE && word << distance >> distance == word)) {
            return of(word << distance);
        } else if (distance > MOST_BITS - toBig().bitLength()) {
            throw Abort.INSTANCE;
        }
        return of(toBig().shiftLeft((int) distance));
    }

    public Wide shiftRight(long distance) {
        if (distance < 0) {
            return shiftLeft(-Math.max(distance, -Long.MAX_VALUE));
        } else if (big == null) {
            return of(word >> Math.min(distance, Long.SIZE - 1));
        }
        return of(big.shiftRight((int) Math.min(distance, Integer.MAX_VALUE)));
    }

    public int compare(Wide other) {
        return bothWords(other) ? Long.compare(word, other.word) : toBig().compareTo(other.toBig());
    }

    public boolean isZero() {
        return big == null && word == 0;
    }

    public boolean isWithin(long least, long most) {
        return big == null && least <= word && word <= most;
    }

    /** The low 64 bits, as a Java cast keeps them. */
    public long wrapped() {
        return word;
    }

    /** For plain Java, which has no verdict on a value that does not fit. */
    public long exactly() {
        if (big != null) {
            throw Abort.INSTANCE;
        }
        return word;
    }

    /** The nearest long. */
    public long saturated() {
        if (big == null) {
            return word;
        }
        return big.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    public double toDouble() {
        return big == null ? word : big.doubleValue();
    }

    public float toFloat() {
        return big == null ? (float) word : big.floatValue();
    }

    private boolean bothWords(Wide other) {
        return big == null && other.big == null;
    }

    public BigInteger toBig() {
        return big == null ? BigInteger.valueOf(word) : big;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Wide wide && compare(wide) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(word);
    }

    @Override
    public String toString() {
        return toBig().toString();
    }
}
