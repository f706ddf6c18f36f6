package jmlfuzz.runtime.values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import jmlfuzz.runtime.Abort;

/** JML's {@code \real}: a fraction in lowest terms, whose denominator is positive. */
public final class Rational implements SpecValue {
    /** Enough digits to tell on which side of any midpoint between two doubles a fraction lies. */
    private static final int ROUNDED_DIGITS = 800;

    private static final int BITS_PER_STEP = 8;

    private final BigInteger numerator;
    private final BigInteger denominator;

    private Rational(BigInteger numerator, BigInteger denominator) {
        int bits = numerator.bitLength() + denominator.bitLength();
        if (bits > Wide.MOST_BITS) {
            throw Abort.INSTANCE;
        }
        Elements.spend(bits / BITS_PER_STEP);
        BigInteger common = numerator.gcd(denominator);
        common = denominator.signum() < 0 ? common.negate() : common;
        this.numerator = numerator.divide(common);
        this.denominator = denominator.divide(common);
    }

    public static Rational of(long integer) {
        return of(Wide.of(integer));
    }

    public static Rational of(Wide integer) {
        return new Rational(integer.toBig(), BigInteger.ONE);
    }

    /** The exact value. NaN and the infinities have none, and throw. */
    public static Rational of(double number) {
        if (!Double.isFinite(number)) {
            throw new ArithmeticException("not a real number");
        }
        int exponent = Math.max(Math.getExponent(number), Double.MIN_EXPONENT) - 52;
        BigInteger significand = BigInteger.valueOf((long) Math.scalb(number, -exponent));
        return new Rational(
                significand.shiftLeft(Math.max(exponent, 0)),
                BigInteger.ONE.shiftLeft(significand.signum() == 0 ? 0 : Math.max(-exponent, 0)));
    }

    public Rational add(Rational other) {
        return new Rational(
                numerator.multiply(other.denominator).add(other.numerator.multiply(denominator)),
                denominator.multiply(other.denominator));
    }

    public Rational negate() {
        return new Rational(numerator.negate(), denominator);
    }

    public Rational subtract(Rational other) {
        return add(other.negate());
    }

    public Rational multiply(Rational other) {
        return new Rational(
                numerator.multiply(other.numerator), denominator.multiply(other.denominator));
    }

    public Rational divide(Rational other) {
        return new Rational(
                numerator.multiply(other.denominator), denominator.multiply(other.numerator));
    }

    /** It has the sign of the dividend, as Java's has. */
    public Rational remainder(Rational other) {
        return subtract(other.multiply(of(divide(other).truncated())));
    }

    public int compare(Rational other) {
        return numerator
                .multiply(other.denominator)
                .compareTo(other.numerator.multiply(denominator));
    }

    public boolean isZero() {
        return numerator.signum() == 0;
    }

    boolean isInteger() {
        return denominator.equals(BigInteger.ONE);
    }

    /** Rounded toward zero, as by a cast. */
    public Wide truncated() {
        return Wide.of(numerator.divide(denominator));
    }

    public double toDouble() {
        boolean areExact = numerator.bitLength() <= 53 && denominator.bitLength() <= 53;
        return areExact
                ? numerator.doubleValue() / denominator.doubleValue()
                : decimal().doubleValue();
    }

    public float toFloat() {
        return decimal().floatValue();
    }

    private BigDecimal decimal() {
        Elements.spend(ROUNDED_DIGITS);
        return new BigDecimal(numerator)
                .divide(new BigDecimal(denominator), new MathContext(ROUNDED_DIGITS));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Rational number && compare(number) == 0;
    }

    @Override
    public int hashCode() {
        return numerator.hashCode();
    }

    @Override
    public String toString() {
        return isInteger() ? numerator.toString() : numerator + "/" + denominator;
    }
}
