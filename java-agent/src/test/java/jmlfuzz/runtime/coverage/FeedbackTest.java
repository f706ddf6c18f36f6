package jmlfuzz.runtime.coverage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import jmlfuzz.runtime.contract.Distance;
import org.junit.jupiter.api.Test;

class FeedbackTest {
    @Test
    void hitCountsFallIntoAflsBuckets() {
        IntStream hits = IntStream.of(1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 127, 128, 1 << 20);
        int[] buckets = {1, 2, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128};
        assertArrayEquals(buckets, hits.map(Probes::bucket).toArray());
    }

    @Test
    void distanceGrowsWithEveryStepAndNeverWraps() {
        long[] gaps = {0, 1, 2, 1000, 1001, 1L << 32, (1L << 32) + 1, Long.MAX_VALUE};
        long previous = 0;
        for (long gap : gaps) {
            long distance = Distance.between(0, gap, 0);
            assertTrue(distance > previous, "gap " + gap);
            assertEquals(distance, Distance.between(gap, 0, 0));
            previous = distance;
        }
        assertTrue(Distance.between(Long.MIN_VALUE, Long.MAX_VALUE, 0) > previous);
        assertTrue(Distance.between(Double.NaN, 0, 0) > Distance.between(1e300, 0, 0));
    }

    @Test
    void floatingComparisonsKeepTheirAnswerToNaN() {
        assertEquals(-1, Comparisons.compareDoubles(Double.NaN, 0, -1, 0));
        assertEquals(1, Comparisons.compareFloats(0, Float.NaN, 1, 0));
        assertEquals(0, Comparisons.compareDoubles(-0.0, 0.0, 1, 0));
    }
}
