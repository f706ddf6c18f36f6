package jmlfuzz.runtime.contract;

import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Rejection;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.runrac.Runrac;

/** Arithmetic that reports overflow, or rejects its input. The result is Java's. */
public final class Overflow {
    /** Whether the run only looks for remarks on a finding, and so rejects nothing. */
    public static boolean isOnlyWatched;

    private Overflow() {}

    public static int add(int a, int b, String type, int line) {
        return fitted((long) a + b, a, '+', b, type, line);
    }

    public static int subtract(int a, int b, String type, int line) {
        return fitted((long) a - b, a, '-', b, type, line);
    }

    public static int multiply(int a, int b, String type, int line) {
        return fitted((long) a * b, a, '*', b, type, line);
    }

    public static int divide(int a, int b, String type, int line) {
        return fitted((long) a / b, a, '/', b, type, line);
    }

    public static int negate(int a, String type, int line) {
        return subtract(0, a, type, line);
    }

    public static long add(long a, long b, String type, int line) {
        long sum = a + b;
        if (((a ^ sum) & (b ^ sum)) < 0) {
            report(a, '+', b, "long", type, line);
        }
        return sum;
    }

    public static long subtract(long a, long b, String type, int line) {
        long difference = a - b;
        if (((a ^ b) & (a ^ difference)) < 0) {
            report(a, '-', b, "long", type, line);
        }
        return difference;
    }

    public static long multiply(long a, long b, String type, int line) {
        long product = a * b;
        if (Math.multiplyHigh(a, b) != product >> 63) {
            report(a, '*', b, "long", type, line);
        }
        return product;
    }

    public static long divide(long a, long b, String type, int line) {
        if (a == Long.MIN_VALUE && b == -1) {
            report(a, '/', b, "long", type, line);
        }
        return a / b;
    }

    public static long negate(long a, String type, int line) {
        return subtract(0L, a, type, line);
    }

    public static int toInt(long value, String type, int line) {
        return narrowed(value, (int) value, "int", type, line);
    }

    public static int toShort(int value, String type, int line) {
        return narrowed(value, (short) value, "short", type, line);
    }

    public static int toChar(int value, String type, int line) {
        return narrowed(value, (char) value, "char", type, line);
    }

    public static int toByte(int value, String type, int line) {
        return narrowed(value, (byte) value, "byte", type, line);
    }

    /** For each floating-point result in the code. */
    public static double finite(double value, String type, int line) {
        if (!Double.isFinite(value) && isInProgram()) {
            if (!isOnlyWatched) {
                throw Rejection.ofInput();
            }
            add(FailureKind.NOT_FINITE, Double.toString(value), type, line);
        }
        return value;
    }

    public static float finite(float value, String type, int line) {
        return (float) finite((double) value, type, line);
    }

    private static boolean isInProgram() {
        return Probes.recording && Checks.onFuzzThread() && !Runrac.evaluating;
    }

    private static int narrowed(long value, int result, String width, String type, int line) {
        if (value != result) {
            report(Explanation.ENABLED ? Long.toString(value) : "", width, type, line);
        }
        return result;
    }

    private static int fitted(long exact, int a, char operator, int b, String type, int line) {
        if (exact != (int) exact) {
            report(a, operator, b, "int", type, line);
        }
        return (int) exact;
    }

    private static void report(long a, char operator, long b, String width, String type, int line) {
        report(Explanation.ENABLED ? a + " " + operator + " " + b : "", width, type, line);
    }

    private static void report(String value, String width, String type, int line) {
        if (isInProgram()) {
            if (Startup.assumesNoOverflow && !isOnlyWatched) {
                throw Rejection.ofInput();
            }
            String message = Explanation.ENABLED ? value + " does not fit the type " + width : "";
            add(FailureKind.OVERFLOW, message, type, line);
        }
    }

    private static void add(FailureKind kind, String message, String type, int line) {
        Failure failure = new Failure(kind, 0);
        failure.className = type;
        failure.line = line;
        failure.message = message;
        Failures.add(failure);
    }
}
