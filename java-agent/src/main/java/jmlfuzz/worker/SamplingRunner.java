package jmlfuzz.worker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jmlfuzz.generated.observe.Ending;
import jmlfuzz.generated.observe.Reading;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.observe.Readings;

/** Takes a sample of each call that a search makes of a callable with readings. */
final class SamplingRunner extends Runner {
    /** For one callable and one ending, a batch gives at most so many samples. */
    private static final int MOST_PER_BATCH = 400;

    private static final int MOST_REMEMBERED = 1 << 20;

    /** The index in its batch of the input that is running. */
    int input;

    private final List<Sample> samples = new ArrayList<>();
    private final Map<Integer, Integer> counts = new HashMap<>();

    /** The hashes of the samples so far, since one that is known tells nothing. */
    private final Set<Long> known = new HashSet<>();

    /**
     * Whether a call of this run has thrown, and may have left a state that the new clauses will
     * rule out. A false postcondition does not end the sampling, or one fault would hide all later
     * calls.
     */
    private boolean isBroken;

    private record Sample(int input, int call, int callable, Ending ending, Double[] numbers) {}

    SamplingRunner(Callables callables, Decoder decoder, boolean checked) {
        super(callables, decoder, new CallCursor(decoder), checked);
    }

    @Override
    void start(int steps, boolean isSearch) {
        super.start(steps, isSearch);
        isBroken = false;
    }

    /** The fast path for a lone call has no room for a sample. */
    @Override
    Callable ready(int signature) {
        return null;
    }

    @Override
    Object callIfValid(Callable callable, Invoker invoker, int moment, int attempt) {
        if (!searching || callable.setup.readings().isEmpty() || pair != null || isBroken) {
            return callAsItIs(callable, invoker, moment, attempt);
        }
        Double[] numbers = read(callable, invoker);
        Attempt call = new Attempt(this, callable, invoker, moment, attempt);
        call.make();
        call.failures.forEach(Failures::add);
        isBroken = call.failureOf(FailureKind.EXCEPTION) != null;
        if (call.ending != null) {
            add(new Sample(input, cursor.index(), callable.index, endingOf(call), numbers));
        }
        return call.result;
    }

    /** As the Rust type {@code Sample} reads them. */
    Reply takeSamples() {
        Reply reply = new Reply().integer(samples.size());
        for (Sample sample : samples) {
            reply.integer(sample.input).integer(sample.call).integer(sample.callable);
            reply.integer(sample.ending.ordinal()).integer(sample.numbers.length);
            for (Double number : sample.numbers) {
                reply.flag(number != null);
                if (number != null) {
                    reply.word(Double.doubleToLongBits(number));
                }
            }
        }
        samples.clear();
        counts.clear();
        return reply;
    }

    private static Double[] read(Callable callable, Invoker invoker) {
        List<Reading> readings = callable.setup.readings();
        Object[] operands = invoker.values();
        Double[] numbers = new Double[readings.size()];
        int state = Checks.interrupt();
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = Readings.of(readings.get(i), operands, callable.owner());
        }
        Checks.resume(state);
        return numbers;
    }

    /**
     * An exception that the contract expects is a call to keep, and one that Javadoc names is
     * neither.
     */
    private static Ending endingOf(Attempt call) {
        if (call.failureOf(FailureKind.PRECONDITION) != null
                || call.failureOf(FailureKind.EXCEPTION) != null) {
            return Ending.THROWS;
        } else if (call.ending != Ending.THROWS) {
            return call.ending;
        } else if (call.callable.announces(call.thrown)) {
            return Ending.UNKNOWN;
        }
        return call.callable.setup.mayRefuse() ? Ending.THROWS : Ending.RETURNS;
    }

    private void add(Sample sample) {
        int kind = sample.callable * Ending.values().length + sample.ending.ordinal();
        long hash = kind;
        for (Double number : sample.numbers) {
            hash =
                    Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 29)
                            + (number == null ? 1 : Double.doubleToLongBits(number));
        }
        if (known.size() > MOST_REMEMBERED) {
            known.clear();
        }
        if (counts.getOrDefault(kind, 0) < MOST_PER_BATCH && known.add(hash)) {
            counts.merge(kind, 1, Integer::sum);
            samples.add(sample);
        }
    }
}
