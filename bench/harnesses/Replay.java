import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;

/**
 * Calls the harness that the property {@code harness} names, without a fuzzer: SECONDS FILE...,
 * once and then until the time is up.
 */
public final class Replay {
    private static final int CALLS_PER_LOOK_AT_CLOCK = 1024;

    /** A constant, so that the JIT can inline the harness. */
    private static final MethodHandle HARNESS = find(System.getProperty("harness"));

    private Replay() {}

    public static void main(String[] args) throws Throwable {
        byte[][] inputs = new byte[args.length - 1][];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = Files.readAllBytes(new File(args[1 + i]).toPath());
        }
        long nanos = Long.parseLong(args[0]) * 1_000_000_000L;
        long end = System.nanoTime() + nanos;
        do {
            callEach(inputs, nanos == 0 ? 1 : CALLS_PER_LOOK_AT_CLOCK);
        } while (System.nanoTime() < end);
        if (nanos > 0) {
            Tally.print();
        }
    }

    private static void callEach(byte[][] inputs, int times) throws Throwable {
        for (int i = 0; i < times; i++) {
            for (byte[] input : inputs) {
                HARNESS.invokeExact(input);
            }
        }
    }

    private static MethodHandle find(String name) {
        try {
            MethodType type = MethodType.methodType(void.class, byte[].class);
            return MethodHandles.lookup()
                    .findStatic(Class.forName(name), "fuzzerTestOneInput", type);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalArgumentException(missing);
        }
    }
}
