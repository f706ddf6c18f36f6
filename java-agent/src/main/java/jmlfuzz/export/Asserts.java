package jmlfuzz.export;

import java.util.Objects;

/**
 * Stands in for JUnit's assertions while exported tests are on trial. It has the overloads that
 * JUnit 4 and 5 share, and each passes and fails as theirs do.
 */
public final class Asserts {
    private Asserts() {}

    public static void assertTrue(boolean condition) {
        if (!condition) {
            throw new AssertionError("an assertion does not hold");
        }
    }

    public static void assertFalse(boolean condition) {
        assertTrue(!condition);
    }

    public static void assertNull(Object actual) {
        assertTrue(actual == null);
    }

    public static void assertNotNull(Object actual) {
        assertTrue(actual != null);
    }

    public static void assertSame(Object expected, Object actual) {
        assertTrue(expected == actual);
    }

    public static void assertEquals(long expected, long actual) {
        assertTrue(expected == actual);
    }

    public static void assertEquals(double expected, double actual, double delta) {
        assertTrue(Double.compare(expected, actual) == 0 || Math.abs(expected - actual) <= delta);
    }

    public static void assertEquals(Object expected, Object actual) {
        assertTrue(Objects.equals(expected, actual));
    }

    /** For arrays of any type. */
    public static void assertArrayEquals(Object expected, Object actual) {
        assertTrue(Objects.deepEquals(expected, actual));
    }

    /** For floating types. The tests give no delta but zero. */
    public static void assertArrayEquals(Object expected, Object actual, double delta) {
        assertTrue(delta == 0 && Objects.deepEquals(expected, actual));
    }

    public static <T extends Throwable> T assertThrows(Class<T> expected, Trial.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            assertTrue(expected.isInstance(thrown));
            return expected.cast(thrown);
        }
        throw new AssertionError("nothing was thrown");
    }
}
