package jmlfuzz.concolic;

import java.util.Arrays;
import jmlfuzz.generated.worker.Orders;
import jmlfuzz.generated.worker.Role;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.runtime.contract.Checks;
import org.objectweb.asm.Opcodes;

/** Tells the path of the jumps, switches and hazards that a run has passed. */
final class Decisions implements Opcodes {
    private static final int UNEQUAL = Orders.ALL - Orders.EQUAL;
    private static final int AT_LEAST = Orders.EQUAL | Orders.GREATER;

    /** When the jumps from {@code ifeq} to {@code ifle} are taken, and those on two ints. */
    private static final int[] TAKEN = {
        Orders.EQUAL, UNEQUAL, Orders.LESS, AT_LEAST, Orders.GREATER, Orders.LESS | Orders.EQUAL
    };

    private Decisions() {}

    static void take(Call instruction) {
        Step step = instruction.step();
        if (step.keys != null) {
            select(step, instruction.term(0), (int) instruction.value(0));
        } else if (step.opcode <= LREM) {
            hazard(step, instruction.term(1), UNEQUAL, null);
        } else if (step.opcode <= IF_ICMPLE) {
            jump(instruction);
        } else if (step.opcode == NEWARRAY || step.opcode == ANEWARRAY) {
            hazard(step, instruction.term(0), AT_LEAST, null);
        } else if (step.counter >= 0) {
            boolean areSame = instruction.object(0) == instruction.object(1);
            Path.addConcrete(step, new int[] {areSame ? step.counter + 1 : step.counter});
        }
    }

    /** An index that must be within a length. Either may be concrete. */
    static void index(Step step, Term index, int value, Term length, int size) {
        hazard(step, index, AT_LEAST, null);
        if (index != null || length != null) {
            hazard(
                    step,
                    Term.orConstant(index, Sort.INT, value),
                    Orders.LESS,
                    Term.orConstant(length, Sort.INT, size));
        }
    }

    /** The later terms are only right while this one keeps its value. */
    static void pin(Step step, Term term, long value) {
        if (term != null) {
            assume(step, term.is(Orders.EQUAL, term.like(value)));
        }
    }

    static void assume(Step step, Term holds) {
        Path.add(
                new Path.Decision(
                        Role.GIVEN, step, holds, Term.of(0), UNEQUAL, true, Step.NO_COUNTERS));
    }

    /** A bound of null is zero. */
    private static void hazard(Step step, Term term, int orders, Term bound) {
        if (term != null) {
            Role role = Checks.isAdmitting() ? Role.GIVEN : Role.HAZARD;
            Term right = bound == null ? term.like(0) : bound;
            Path.add(new Path.Decision(role, step, term, right, orders, true, Step.NO_COUNTERS));
        }
    }

    private static void jump(Call jump) {
        Step step = jump.step();
        int kind = (step.opcode - IFEQ) % TAKEN.length;
        int order = 1 << 1 + Long.compare(jump.value(0), jump.intOr(1, 0));
        boolean isTaken = (TAKEN[kind] & order) != 0;
        int orders = isTaken ? TAKEN[kind] : Orders.ALL - TAKEN[kind];
        int[] others = otherCounters(step.counter, kind < 2, orders);
        if (!jump.hasTerm()) {
            Path.addConcrete(step, others);
            return;
        }
        Term left = jump.any(0);
        Term right = jump.count() == 1 ? Term.of(0) : jump.any(1);
        Path.add(
                new Path.Decision(role(), step, left, right, orders, step.diamond == null, others));
        if (step.diamond != null) {
            jump.frame().merge =
                    new Diamond.Merge(step.diamond, isTaken, left.is(orders, right), jump.frame());
        }
    }

    /** The counters are laid out as {@link Probes#equality} and {@link Probes#order} say. */
    private static int[] otherCounters(int first, boolean isEquality, int orders) {
        if (first < 0) {
            return Step.NO_COUNTERS;
        } else if (isEquality) {
            return new int[] {orders == Orders.EQUAL ? first + 1 : first};
        }
        int[] counters = new int[2];
        int count = 0;
        for (int i = 0; i < 3; i++) {
            if ((orders & 1 << i) == 0) {
                counters[count++] = first + i;
            }
        }
        return Arrays.copyOf(counters, count);
    }

    /**
     * A switch is told as a chain of comparisons, with the key that matched last. The other way of
     * that one is then the default.
     */
    private static void select(Step step, Term selector, int value) {
        int matched = -1;
        for (int i = 0; i < step.keys.length; i++) {
            matched = step.keys[i] == value ? i : matched;
        }
        boolean isOften = Path.countVisit(step) > Path.VISITS_IN_FULL;
        for (int i = 0; i < step.keys.length && !(isOften && matched >= 0); i++) {
            if (i != matched) {
                option(step, selector, step.keys[i], UNEQUAL, step.edges[i]);
            }
        }
        if (matched >= 0) {
            option(
                    step,
                    selector,
                    value,
                    Orders.EQUAL,
                    isOften ? Step.NO_COUNTERS : step.edges[step.keys.length]);
        }
    }

    private static void option(Step step, Term selector, int key, int orders, int[] others) {
        if (selector == null) {
            Path.addConcrete(step, others);
        } else {
            Path.add(new Path.Decision(role(), step, selector, Term.of(key), orders, true, others));
        }
    }

    private static Role role() {
        return Checks.isAdmitting()
                ? Role.GIVEN
                : Checks.inSpecification ? Role.CHECK : Role.BRANCH;
    }
}
