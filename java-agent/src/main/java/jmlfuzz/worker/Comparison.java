package jmlfuzz.worker;

import jmlfuzz.generated.observe.Aspect;
import jmlfuzz.generated.observe.Ending;
import jmlfuzz.generated.observe.Sight;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Display;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.observe.Contrast;
import jmlfuzz.runtime.observe.Difference;
import jmlfuzz.runtime.observe.Gap;

/** Tells how two attempts at one call differ. */
final class Comparison {
    private final Attempt old;
    private final Attempt now;
    private final Sight sight;

    /** Whether getters may be called, which may change what later calls do. */
    private final boolean mayCall;

    private Comparison(Attempt old, Attempt now, Sight sight, boolean mayCall) {
        this.old = old;
        this.now = now;
        this.sight = sight;
        this.mayCall = mayCall;
    }

    /** Null if they do not. */
    static Difference of(Attempt old, Attempt now, Sight sight, boolean mayCall) {
        int state = Checks.interrupt();
        try {
            return new Comparison(old, now, sight, mayCall).first();
        } catch (RuntimeException | Error unreadable) {
            return null;
        } finally {
            if (Budget.specificationCut) {
                Budget.resumeAfterCut();
            }
            Checks.resume(state);
        }
    }

    private Difference first() {
        if (old.ending != now.ending
                || (old.ending == Ending.THROWS && !thrown(old).equals(thrown(now)))) {
            return new Difference(
                    now.callable.index, Aspect.ENDING, 0, "", ending(old), ending(now));
        } else if (old.ending == Ending.EXITS) {
            return null;
        }
        Object[] ones = old.invoker.values();
        Object[] others = now.invoker.values();
        int operands = ones.length - (now.invoker.hasResult() ? 1 : 0);
        if (operands < ones.length && old.ending == Ending.RETURNS) {
            Gap gap = Contrast.between(ones[operands], others[operands], sight, mayCall);
            if (gap != null) {
                return at(Aspect.RESULT, 0, gap, ones[operands], others[operands]);
            }
        }
        for (int i = 0; i < operands; i++) {
            Gap gap = Contrast.between(ones[i], others[i], sight, mayCall);
            if (gap != null) {
                return at(Aspect.OPERAND, i, gap, ones[i], others[i]);
            }
        }
        Gap gap =
                Contrast.betweenStatics(old.callable.owner(), now.callable.owner(), sight, mayCall);
        if (gap != null) {
            return at(Aspect.STATIC, 0, gap, old, now);
        }
        gap = Contrast.between(old.printed, now.printed, sight, false);
        return gap == null ? null : at(Aspect.OUTPUT, 0, gap, old.printed, now.printed);
    }

    private Difference at(Aspect aspect, int operand, Gap gap, Object oldWhole, Object nowWhole) {
        return new Difference(
                now.callable.index,
                aspect,
                operand,
                gap.path(),
                side(old, oldWhole, gap.old(), gap),
                side(now, nowWhole, gap.now(), gap));
    }

    /** A whole that has nothing to show but its class is left out. */
    private static Difference.Side side(Attempt attempt, Object whole, Object part, Gap gap) {
        String shown = Display.of(whole);
        boolean isOpaque = shown.contains(Display.OPAQUE) && !gap.path().isEmpty();
        return new Difference.Side(
                attempt.ending, isOpaque ? "" : shown, Gap.spell(part), Gap.isLiteral(part));
    }

    private static Difference.Side ending(Attempt attempt) {
        String whole = attempt.ending == Ending.THROWS ? thrown(attempt) : "";
        if (attempt.ending == Ending.RETURNS && attempt.invoker.hasResult()) {
            Object[] values = attempt.invoker.values();
            whole = Display.of(values[values.length - 1]);
        }
        return new Difference.Side(attempt.ending, whole, "", false);
    }

    private static String thrown(Attempt attempt) {
        return attempt.thrown.getClass().getName();
    }
}
