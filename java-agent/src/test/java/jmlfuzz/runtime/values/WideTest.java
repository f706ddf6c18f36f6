package jmlfuzz.runtime.values;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;

class WideTest {
    private static final long[] EDGES = {
        Long.MIN_VALUE,
        Long.MIN_VALUE + 1,
        -(1L << 32),
        -3,
        -1,
        0,
        1,
        2,
        3_037_000_500L,
        Long.MAX_VALUE
    };

    @Test
    void agreesWithBigIntegerAroundEveryOverflow() {
        for (long a : EDGES) {
            for (long b : EDGES) {
                for (long c : EDGES) {
                    check(Wide.of(a).multiply(Wide.of(b)), big(a).multiply(big(b)), c);
                    check(Wide.of(a).add(Wide.of(b)), big(a).add(big(b)), c);
                }
            }
        }
    }

    private static void check(Wide wide, BigInteger exact, long other) {
        assertEquals(exact.toString(), wide.toString());
        assertEquals(exact.longValue(), wide.wrapped());
        assertEquals(exact.signum() == 0, wide.isZero());
        assertEquals(
                exact.min(big(Long.MAX_VALUE)).max(big(Long.MIN_VALUE)), big(wide.saturated()));
        assertEquals(exact.compareTo(big(other)), wide.compare(Wide.of(other)));
        assertEquals(
                exact.subtract(big(other)).toString(), wide.subtract(Wide.of(other)).toString());
        if (other != 0) {
            assertEquals(
                    exact.divide(big(other)).toString(), wide.divide(Wide.of(other)).toString());
            assertEquals(
                    exact.remainder(big(other)).toString(),
                    wide.remainder(Wide.of(other)).toString());
        }
    }

    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }
}
