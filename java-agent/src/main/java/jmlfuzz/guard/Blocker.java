package jmlfuzz.guard;

/** Stops the effects that the {@link Policy} refuses, while inputs are run. */
final class Blocker extends Hook {
    private static final Effect[] EFFECTS = Effect.values();

    private final Scratch scratch;
    private final Policy policy;
    private final Guard.Listener listener;

    private Blocker(Scratch scratch, Guard.Listener listener) {
        this.scratch = scratch;
        this.listener = listener;
        policy = new Policy(scratch);
    }

    static void enforce(Scratch scratch, Guard.Listener listener) {
        install(new Blocker(scratch, listener));
    }

    @Override
    protected void check(int effect, Object subject, Object detail) {
        String attempt =
                scratch.isClearing()
                        ? null
                        : policy.refusal(EFFECTS[effect], Policy.withFileAsPath(subject), detail);
        if (attempt == null) {
            return;
        }
        StackTraceElement[] trace = new Throwable().getStackTrace();
        Error stop = listener.blocked(attempt, trace);
        // The JVM passes an Error from a static initialiser on unwrapped, and the code that first
        // uses a class is prepared only for a LinkageError.
        throw Guard.isInInitialiser(trace)
                ? new ExceptionInInitializerError("it tried to " + attempt)
                : stop;
    }
}
