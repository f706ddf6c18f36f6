package jmlfuzz.runtime.input;

import java.io.Closeable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.BaseStream;
import jmlfuzz.generated.input.Answer;
import jmlfuzz.runtime.Rejection;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.StubContracts;

/**
 * What one method of one stub returns. {@code src/input/java_source/stub.rs} writes the same
 * behaviour as Java.
 */
public final class Answers {
    public static final int NO_CONTRACT = -1;
    public static final int MOST_OPERANDS = 3;

    /**
     * A program may wait for another answer, as in {@code while (die.roll() != 6)}. That the answer
     * never comes is the stub's fault, and must not be taken for a hang.
     */
    private static final int MOST_CALLS = 4096;

    private final Answer kind;
    private final int argument;
    private final int checkerNumber;
    private final Object usual;

    /** The first answers, or the keys that get the special one. */
    private final Object[] listed;

    private final Object special;
    private int calls;
    private int turns;
    private Object usedUp;

    public Answers(
            Answer kind,
            int argument,
            int checkerNumber,
            Object usual,
            Object[] listed,
            Object special) {
        this.kind = kind;
        this.argument = argument;
        this.checkerNumber = checkerNumber;
        this.usual = usual;
        this.listed = listed;
        this.special = special;
    }

    public Object give(Object stub, Object[] arguments) {
        if (++calls > MOST_CALLS) {
            throw Rejection.ofInput();
        }
        Object answer =
                switch (kind) {
                    case NOTHING -> null;
                    case REFUSAL -> throw Rejection.ofInput();
                    case ITSELF -> stub;
                    case ARGUMENT -> arguments[argument];
                    case FIXED -> once(usual);
                    case IN_TURN -> once(next());
                    case BY_KEY ->
                            once(
                                    Arrays.asList(listed).contains(arguments[argument])
                                            ? special
                                            : usual);
                };
        if (checkerNumber != NO_CONTRACT) {
            StubContracts.check(this, stub, checkerNumber, arguments, answer);
        }
        return answer;
    }

    /** A contract only looks, since the plain program would not have made its call. */
    private Object next() {
        int turn = Checks.inSpecification ? turns : turns++;
        return turn < listed.length ? listed[turn] : usual;
    }

    /** A real implementation would open a new stream for each call. */
    private Object once(Object answer) {
        if (answer instanceof BaseStream
                || answer instanceof Iterator
                || answer instanceof Closeable) {
            if (answer == usedUp) {
                throw Rejection.ofInput();
            }
            usedUp = answer;
        }
        return answer;
    }
}
