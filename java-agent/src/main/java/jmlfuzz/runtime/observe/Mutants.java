package jmlfuzz.runtime.observe;

import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Probes;

/** The switch that the code asks at each of its mutants. */
public final class Mutants {
    /** One more than the counter of the mutant that is switched on, and 0 if none is. */
    public static int active;

    private Mutants() {}

    /** A class is initialised once for all mutants, so none is at work then. */
    public static boolean isActive(int counter) {
        Probes.hit(counter);
        return counter + 1 == active && !Checks.initialising();
    }
}
