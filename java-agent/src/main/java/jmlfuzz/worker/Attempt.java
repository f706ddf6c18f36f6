package jmlfuzz.worker;

import java.util.List;
import jmlfuzz.generated.observe.Ending;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.observe.Transcript;

/** One call in one version, with its failures kept apart from those of the run. */
final class Attempt implements Runnable {
    /** Null if the call was not made, since it is invalid. */
    Ending ending;

    Object result;
    Throwable thrown;
    String printed;
    List<Failure> failures;
    final Callable callable;
    final Invoker invoker;

    private final Runner runner;
    private final int moment;
    private final int number;

    /** The invoker has read its operands. */
    Attempt(Runner runner, Callable callable, Invoker invoker, int moment, int number) {
        this.runner = runner;
        this.callable = callable;
        this.invoker = invoker;
        this.moment = moment;
        this.number = number;
    }

    void make() {
        int made = runner.made.size();
        int threw = runner.thrown.size();
        Thread.currentThread().setContextClassLoader(callable.loader());
        Transcript.OF_CALL.take();
        failures = Failures.setAside(this);
        printed = Transcript.OF_CALL.take();
        thrown = runner.thrown.size() > threw ? runner.thrown.get(threw).throwable() : null;
        ending = runner.made.size() > made ? ending() : null;
    }

    @Override
    public void run() {
        result = runner.callAsItIs(callable, invoker, moment, number);
    }

    boolean hasEnded() {
        return ending == Ending.RETURNS || ending == Ending.THROWS || ending == Ending.EXITS;
    }

    boolean isEndless() {
        return ending == Ending.OUT_OF_STEPS || ending == Ending.STACK_OVERFLOW;
    }

    Failure failureOf(FailureKind kind) {
        for (Failure failure : failures) {
            if (failure.kind == kind) {
                return failure;
            }
        }
        return null;
    }

    private Ending ending() {
        if (Budget.aborted) {
            return failureOf(FailureKind.OUT_OF_STEPS) != null
                    ? Ending.OUT_OF_STEPS
                    : failureOf(FailureKind.EXIT) != null ? Ending.EXITS : Ending.UNKNOWN;
        } else if (thrown instanceof StackOverflowError) {
            return Ending.STACK_OVERFLOW;
        } else if (thrown instanceof VirtualMachineError
                || thrown instanceof LinkageError
                || failureOf(FailureKind.LINKAGE) != null) {
            return Ending.UNKNOWN;
        }
        return thrown == null ? Ending.RETURNS : Ending.THROWS;
    }
}
