package jmlfuzz.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks the static invariants of a class once it is initialised. */
public final class Initialised {
    private static final List<Consumer<Frame>> WAITING = new ArrayList<>();

    /** A class may be initialised before any call, and a failure needs one to be shown with. */
    private static List<Failure> unreported;

    private Initialised() {}

    /** At the end of an initialiser. Its result means nothing, and lets a field's hold the call. */
    public static boolean check(Consumer<Frame> invariants) {
        return Checks.onFuzzThread() && WAITING.add(invariants);
    }

    /** After the outermost initialiser: an invariant may read a class that was still under way. */
    static void checkWaiting() {
        if (WAITING.isEmpty()) {
            return;
        }
        List<Consumer<Frame>> checks = new ArrayList<>(WAITING);
        WAITING.clear();
        int interrupted = Checks.interrupt();
        try {
            List<Failure> failures =
                    Failures.setAside(() -> checks.forEach(it -> it.accept(Frame.ofNoCall())));
            failures.addAll(unreported == null ? List.of() : unreported);
            unreported = failures;
        } finally {
            Checks.resume(interrupted);
        }
    }

    /** After each valid call from the fuzzer. */
    public static void report() {
        if (unreported != null) {
            unreported.forEach(Failures::add);
            unreported = null;
        }
    }
}
