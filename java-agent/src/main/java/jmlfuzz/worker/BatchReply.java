package jmlfuzz.worker;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Gap;
import jmlfuzz.runtime.coverage.NearestRun;
import jmlfuzz.runtime.coverage.Trace;
import jmlfuzz.runtime.frame.Change;
import jmlfuzz.runtime.input.Wishes;
import jmlfuzz.runtime.observe.Difference;
import jmlfuzz.runtime.provider.Consumed;
import jmlfuzz.runtime.provider.Provider;

/** The reply to a batch, as the Rust type {@code BatchResult} reads it. */
final class BatchReply {
    private final Reply reply = new Reply();

    /** Adds the input that the runner has just run. The trace is null unless it was traced. */
    void addOutcome(int index, long steps, Runner runner, Words features, Trace trace) {
        reply.flag(true).integer(index).word(steps);
        write(runner.made);
        reply.integer(runner.thrown.size());
        for (Runner.Thrown thrown : runner.thrown) {
            reply.integer(thrown.moment()).text(catchable(thrown.throwable()));
        }
        write(Provider.takeLatest());
        write(features);
        write(Checks.IMPROVED_DISTANCES);
        reply.integer(Wishes.OF_RUN.size());
        for (Wishes.Wish wish : Wishes.OF_RUN) {
            reply.integer(wish.call()).integer(wish.parameter());
            write(wish.words());
        }
        // The message of an exception is the program's code, which may add failures of its own.
        Failure[] failures = Failures.OF_RUN.toArray(new Failure[0]);
        reply.integer(failures.length);
        for (Failure failure : failures) {
            write(failure);
        }
        reply.flag(trace != null);
        if (trace != null) {
            write(trace.integers);
            write(trace.floats);
            for (List<long[]> operands : List.of(trace.strings, trace.arrays)) {
                reply.integer(operands.size());
                for (long[] operand : operands) {
                    write(operand);
                }
            }
            reply.integer(trace.unequal.size());
            for (Gap gap : trace.unequal.values()) {
                write(gap);
            }
            trace.expectations.write(reply);
        }
    }

    void endOutcomes(int reached, int skipped, int valid, long steps) {
        reply.flag(false).integer(reached).integer(skipped).integer(valid).word(steps);
    }

    /** {@code nearestRun} is null unless the batch had a goal. */
    Reply finish(boolean hasState, boolean isWornOut, NearestRun nearestRun) {
        reply.flag(hasState).flag(isWornOut).flag(nearestRun != null && nearestRun.hasArrived());
        if (nearestRun != null && nearestRun.hasArrived()) {
            reply.integer(nearestRun.index());
            write(nearestRun.nearest());
        }
        return reply;
    }

    /** A class for a {@code catch} that compiles anywhere, whatever the call declares. */
    private static String catchable(Throwable thrown) {
        if (!(thrown instanceof RuntimeException || thrown instanceof Error)) {
            return thrown instanceof Exception ? "java.lang.Exception" : "java.lang.Throwable";
        }
        Class<?> type = thrown.getClass();
        while (!type.getName().startsWith("java.") || !Modifier.isPublic(type.getModifiers())) {
            type = type.getSuperclass();
        }
        return type.getCanonicalName();
    }

    private void write(Failure failure) {
        reply.integer(failure.kind.ordinal()).integer(failure.conjunct).integer(failure.call);
        reply.integer(failure.assumption);
        reply.flag(failure.unconfirmed).text(failure.className).integer(failure.line);
        reply.text(failure.exceptionClass()).text(failure.superclasses());
        reply.text(failure.underWayClass);
        reply.text(failure.exceptionMessage()).flag(failure.changed != null);
        if (failure.changed != null) {
            Change change = failure.changed;
            reply.integer(change.kind().ordinal()).text(change.name()).integer(change.index());
        }
        reply.integer(failure.values.size());
        for (Map.Entry<Integer, String> value : failure.values.entrySet()) {
            reply.integer(value.getKey()).text(value.getValue());
        }
        Difference difference = failure.difference;
        reply.flag(difference != null);
        if (difference != null) {
            reply.integer(difference.callable()).integer(difference.aspect().ordinal());
            reply.integer(difference.operand()).text(difference.path());
            for (Difference.Side side : List.of(difference.old(), difference.now())) {
                reply.integer(side.ending().ordinal()).text(side.whole());
                reply.text(side.part()).flag(side.isLiteral());
            }
        }
    }

    private void write(Provider provider) {
        List<Consumed> all = provider == null ? List.of() : provider.consumed();
        reply.flag(provider != null && provider.isRecordedInFull()).integer(all.size());
        for (Consumed each : all) {
            reply.integer(each.portion().ordinal()).integer(each.type()).integer(each.taken());
            reply.word(each.missing()).word(each.least()).word(each.most());
            write(each.scalars());
        }
    }

    private void write(Gap gap) {
        reply.integer(gap.site()).word(gap.distance());
        reply.flag(gap.isFloating()).word(gap.a()).word(gap.b());
    }

    private void write(long[] words) {
        reply.integer(words.length);
        for (long word : words) {
            reply.word(word);
        }
    }

    private void write(Words words) {
        reply.integer(words.size());
        for (int i = 0; i < words.size(); i++) {
            reply.word(words.get(i));
        }
    }
}
