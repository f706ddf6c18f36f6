import edu.berkeley.cs.jqf.fuzz.JQF;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.junit.Assume;
import org.junit.runner.RunWith;

/**
 * A contract written out in Java. Jazzer calls a subclass's {@code fuzzerTestOneInput}, and Zest
 * its {@code zest}. Both call its {@code check}, which tells whether the precondition held, and
 * throws if the postcondition does not.
 */
@RunWith(JQF.class)
public abstract class Harness {
    public static void fuzzerTearDown() {
        Tally.print();
    }

    /** Tells Zest whether an input was valid, which it learns from JUnit's assumptions. */
    static void admit(boolean valid) {
        Tally.count(valid);
        Assume.assumeTrue(valid);
    }

    /** {@code readAllBytes} reads once more after the end, which Zest refuses. */
    static byte[] bytesOf(InputStream input) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = input.read(); next >= 0; next = input.read()) {
            bytes.write(next);
        }
        return bytes.toByteArray();
    }

    static void ensure(boolean holds) {
        if (!holds) {
            throw new AssertionError("postcondition failed");
        }
    }

    /** For a private field that a contract reads. */
    static VarHandle intField(Class<?> owner, String name) {
        return field(owner, name, int.class);
    }

    static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }

    static boolean isSorted(int[] values) {
        for (int i = 1; i < values.length; i++) {
            if (values[i - 1] > values[i]) {
                return false;
            }
        }
        return true;
    }

    static boolean contains(int[] values, int key) {
        for (int value : values) {
            if (value == key) {
                return true;
            }
        }
        return false;
    }

    static boolean areWithin(int[] values, int least, int most) {
        for (int value : values) {
            if (value < least || value > most) {
                return false;
            }
        }
        return true;
    }

    static boolean hasRowsOf(int[][] rows, int length) {
        for (int[] row : rows) {
            if (row.length != length) {
                return false;
            }
        }
        return true;
    }
}
