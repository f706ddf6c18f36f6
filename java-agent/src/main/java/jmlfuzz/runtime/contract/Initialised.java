package jmlfuzz.runtime.contract;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;

/** Checks the static invariants of a class once it is initialised. */
public final class Initialised {
    private static final List<Consumer<CheckedCall>> WAITING = new ArrayList<>();

    /** A class may be initialised before any call, and a failure needs one to be shown with. */
    private static List<Failure> unreported;

    private Initialised() {}

    /**
     * At the end of an initialiser. The result means nothing: an interface has no initialiser
     * block, so there the call must be the value of a field.
     */
    public static boolean check(Consumer<CheckedCall> invariants) {
        return Checks.onFuzzThread() && WAITING.add(invariants);
    }

    /** After the outermost initialiser: an invariant may read a class that was still under way. */
    static void checkWaiting() {
        if (WAITING.isEmpty()) {
            return;
        }
        List<Consumer<CheckedCall>> checks = new ArrayList<>(WAITING);
        WAITING.clear();
        int interrupted = Checks.interrupt();
        try {
            List<Failure> failures =
                    Failures.setAside(
                            () -> checks.forEach(it -> it.accept(CheckedCall.ofNoCall())));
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
