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
     * Whether a comparison is worth making equal: the program's own, or one by which a contract
     * judges the program. The precondition of the fuzzer's call has distances of its own.
     */
    static boolean matters(int site) {
        return site >= 0 ? Probes.recording : !Checks.isAdmitting();
    }
}
