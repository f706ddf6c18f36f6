package jmlfuzz.runtime.contract;

import java.util.BitSet;
import jmlfuzz.runtime.Startup;

/**
 * Keeps the checks out of the way in the run that confirms a failure, since a specification that
 * calls code can change what the program does. {@code src/contract/query/muting.rs} says what is
 * needed.
 */
public final class Muting {
    /** False in every other run, where the JIT removes the calls. */
    public static final boolean ENABLED = Startup.neededConjuncts != null;

    private static final BitSet NEEDED = Startup.neededConjuncts;

    /** Only the last call of an input has failed, so nothing need be judged before it. */
    public static boolean isInLastCall;

    private Muting() {}

    public static boolean isMuted(int conjunct) {
        return ENABLED && !(isInLastCall && NEEDED.get(conjunct));
    }

    /** For a {@code set}, whose effect lasts. */
    public static boolean isUnneeded(int conjunct) {
        return ENABLED && !NEEDED.get(conjunct);
    }
}
