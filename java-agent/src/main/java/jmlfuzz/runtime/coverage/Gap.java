package jmlfuzz.runtime.coverage;

import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Distance;

/** How far apart the operands of a comparison were. The distance is 0 if they were equal. */
public record Gap(int site, long distance, boolean isFloating, long a, long b) {
    static long distance(long a, long b, boolean areFloating) {
        if (!areFloating) {
            return a == b ? 0 : Distance.between(a, b);
        }
        double first = Double.longBitsToDouble(a);
        double second = Double.longBitsToDouble(b);
        return first == second ? 0 : Distance.between(first, second);
    }

    /**
     * Whether the search should try to make the operands at a site equal. It should in the
     * program's code, and in the clauses that judge the program. The precondition of the fuzzer's
     * own call is left out, since its conjuncts have distances of their own.
     */
    static boolean matters(int site) {
        return site >= 0 ? Probes.recording : !Checks.isAdmitting();
    }
}
