package jmlfuzz.runtime;

/** Unwinds a run that must end. Catching it does not help: the next step throws it again. */
public final class Abort extends Error {
    private static final long serialVersionUID = 1;

    public static final Abort INSTANCE = new Abort();

    private Abort() {
        super("stopped by jmlfuzz", null, false, false);
    }
}
