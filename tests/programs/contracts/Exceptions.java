import java.io.IOException;

public class Exceptions {
    static class Refused extends IllegalArgumentException {
        private static final long serialVersionUID = 1;
    }

    /*@ normal_behavior
      @     requires n >= 0;
      @ exceptional_behavior
      @     requires n < 0;
      @*/
    public static void bareCaseAllowsAny(int n) {
        if (n < 0) {
            throw new UnsupportedOperationException();
        }
    }

    /*@ exceptional_behavior
      @     signals_only IllegalStateException, ArithmeticException;
      @*/
    public static void onlyThoseListed(int n) throws IOException {
        if (n > 0) {
            throw new IllegalStateException();
        } else if (n == 0) {
            throw new IllegalArgumentException(); // finds exception
        }
        throw new IOException(); // finds exception
    }

    //@ signals (RuntimeException e) e.getMessage().equals("n=" + n);
    //@ signals (IllegalStateException) n > 5; // finds signals
    public static void predicateSeesEntryValues(int n) {
        String message = "n=" + n++;
        throw n > 0 ? new IllegalStateException(message) : new ArithmeticException(message);
    }

    public static void ownSubclassOfIllegalArgument(int n) {
        if (n < 0) {
            throw new Refused(); // notes refused
        }
    }

    public static String illegalArgumentFromTheJdk(byte n) {
        try {
            return "-".repeat(n); // finds exception
        } finally {
            n = 0;
        }
    }

    /**
     * @exception java.lang.ArithmeticException, if there is no divisor
     */
    public static int documented(int n) {
        return 1 / n;
    }

    /** Has no {@code @throws IllegalArgumentException} tag. */
    public static Thread.State unknownConstant(String name) {
        return Thread.State.valueOf(name); // finds exception
    }

    //@ normal_behavior requires true;
    private static int promisesNotToThrow(int n) {
        return 1 / n; /* caught by its caller */ // finds exception
    }

    private static int promisesNothing(int n) {
        return 1 / n;
    }

    public static int catchesBoth(int n) {
        try {
            return n > 5 ? promisesNothing(n - 6) : promisesNotToThrow(n);
        } catch (ArithmeticException expected) {
            return 0;
        }
    }

    public static void asserts(int n) {
        assert n != 5 : "five"; // finds assertion
    }

    //@ requires n > 0;
    //@ ensures \result > 0;
    private static int half(int n) {
        return (n + 1) >>> 1;
    }

    //@ ensures half(~n) != 42 || true; // notes ill-defined
    public static int contractsAreNotCheckedInSpecifications(int n) {
        return n < 0 ? 0 : half(n); // finds precondition
    }

    private static int length(String text) {
        return 0;
    }

    public static String nullIsNoArgumentOrResult(int n) { // finds null
        return n == 0 ? null : "" + length(n == 1 ? null : ""); // finds precondition
    }
}
