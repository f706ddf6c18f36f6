package jmlfuzz.worker;

import java.util.Arrays;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.contract.Likeness;

/**
 * Tells a pair that breaks its clause from a method that gives different results for the same
 * input. Static state is left as it is between the repetitions, so that a counter shows.
 */
final class Steadiness {
    /**
     * A method that tosses a coin gives the same results this often once in billions of tries. Half
     * of the repetitions make the two calls in the other order.
     */
    private static final int REPETITIONS = 16;

    private Steadiness() {}

    /**
     * Runs an input, and drops the failure of its two-run clause unless that is always the same.
     */
    static void run(Runner runner, int end, int steps) {
        int start = runner.decoder.position();
        // A repeated call that counts an argument up changes its own encoding in the batch.
        byte[] encoded = Arrays.copyOfRange(Shared.BATCH, start, end);
        runner.run(end, steps, false);
        PairOfCalls pair = runner.pair;
        if (pair == null || pair.failure == null) {
            return;
        }
        Failure first = pair.failure;
        Object[] results = pair.results.clone();
        boolean isSteady = true;
        for (int left = REPETITIONS - 1; left >= 0; left--) {
            System.arraycopy(encoded, 0, Shared.BATCH, start, encoded.length);
            runner.decoder.seek(start);
            pair.isReversed = left % 2 == 1;
            pair.failure = null;
            runner.run(end, steps, false);
            isSteady &= isSame(first, pair.failure) && Likeness.mayHold(results, pair.results);
        }
        if (!isSteady) {
            Failures.OF_RUN.remove(pair.failure);
        }
    }

    private static boolean isSame(Failure first, Failure later) {
        return later != null
                && later.identity() == first.identity()
                && later.values.equals(first.values);
    }
}
