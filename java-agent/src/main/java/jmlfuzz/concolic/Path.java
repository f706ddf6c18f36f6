package jmlfuzz.concolic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jmlfuzz.generated.worker.Role;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.contract.Checks;

/**
 * The decisions of the current run. A long run is recorded up to a limit, and then goes on alone.
 */
public final class Path {
    /** So many visits of one switch are told with all of its keys. */
    static final int VISITS_IN_FULL = 16;

    private static final int MOST_STEPS = 1 << 19;
    private static final int MOST_WEIGHT = 1 << 17;
    private static final int MOST_DECISIONS = 1 << 14;

    private static final List<Decision> DECISIONS = new ArrayList<>();
    private static final Map<Step, Integer> VISITS = new IdentityHashMap<>();
    private static final Set<Integer> CONCRETE_COUNTERS = new HashSet<>();
    private static int stepsLeft = MOST_STEPS;

    /** The Rust type of this name describes the components. */
    record Decision(
            Role role,
            Step step,
            Term left,
            Term right,
            int orders,
            boolean binds,
            int[] otherCounters) {}

    private Path() {}

    /** Counts a step, and tells whether there is room for it. */
    static boolean goesOn() {
        return stepsLeft > 0 && --stepsLeft > 0 && hasRoom();
    }

    static boolean hasRoom() {
        return Term.weight < MOST_WEIGHT && DECISIONS.size() < MOST_DECISIONS;
    }

    static void add(Decision decision) {
        DECISIONS.add(decision);
    }

    /** A branch that was not seen to depend on the input. It is told once, for the report. */
    static void addConcrete(Step step, int[] others) {
        if (others.length > 0 && !Checks.inSpecification && CONCRETE_COUNTERS.add(others[0])) {
            add(new Decision(Role.BRANCH, step, null, null, 0, false, others));
        }
    }

    static int countVisit(Step step) {
        int visits = VISITS.getOrDefault(step, 0) + 1;
        VISITS.put(step, visits);
        return visits;
    }

    /** Tells the path since this was last called, and forgets all that is known of the run. */
    public static Reply take() {
        List<Term> terms = new ArrayList<>();
        Map<Step, Integer> sites = new LinkedHashMap<>();
        for (Decision decision : DECISIONS) {
            sites.putIfAbsent(decision.step, sites.size());
            if (decision.left != null) {
                number(decision.left, terms);
                number(decision.right, terms);
            }
        }
        Reply reply = new Reply().integer(terms.size());
        for (Term term : terms) {
            write(term, reply);
        }
        reply.integer(sites.size());
        for (Step step : sites.keySet()) {
            reply.text(step.className).integer(step.line).word(step.site);
        }
        reply.integer(DECISIONS.size());
        for (Decision decision : DECISIONS) {
            write(decision, sites.get(decision.step), reply);
        }
        forget();
        return reply;
    }

    private static void forget() {
        DECISIONS.clear();
        VISITS.clear();
        CONCRETE_COUNTERS.clear();
        Heap.clear();
        Shadow.calling = null;
        Term.weight = 0;
        stepsLeft = MOST_STEPS;
    }

    /** Lists a term after its operands. A checksum's term is too deep for recursion. */
    private static void number(Term root, List<Term> terms) {
        Deque<Term> open = new ArrayDeque<>();
        open.push(root);
        while (!open.isEmpty()) {
            Term term = open.peek();
            for (int i = 0; i < term.operands.length && term.index < 0; i++) {
                if (term.operands[i].index < 0) {
                    open.push(term.operands[i]);
                }
            }
            if (open.peek() == term && open.pop().index < 0) {
                term.index = terms.size();
                terms.add(term);
            }
        }
    }

    private static void write(Term term, Reply reply) {
        reply.integer(term.operation.ordinal()).integer(term.sort.ordinal());
        reply.integer(term.operands.length);
        for (Term operand : term.operands) {
            reply.integer(operand.index);
        }
        reply.flag(term.isSeen);
        if (term.isSeen) {
            reply.word(term.value);
        }
    }

    private static void write(Decision decision, int site, Reply reply) {
        reply.integer(decision.role.ordinal()).integer(site).flag(decision.left != null);
        if (decision.left != null) {
            reply.integer(decision.left.index).integer(decision.right.index);
        }
        reply.integer(decision.orders).flag(decision.binds).integer(decision.otherCounters.length);
        for (int counter : decision.otherCounters) {
            reply.integer(counter);
        }
    }
}
