package jmlfuzz.runtime;

/** What the guard on side effects means for a run. */
public final class SideEffects {
    private SideEffects() {}

    public static void endRun() {}
}
