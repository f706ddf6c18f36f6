package jmlfuzz.instrument.coverage;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.link.Json;

/**
 * Hands out the numbers of coverage counters. It also lists the current class's <em>step
 * sites</em>: the method entries, loops and allocations at which a run can exhaust its budget.
 */
public final class Counters {
    private int next;
    private List<Json> stepSites = new ArrayList<>();

    public Counters(int first) {
        next = first;
    }

    /** Starts a class, or starts it over after a method has proved too large. */
    public void restart(int first) {
        next = first;
        stepSites = new ArrayList<>();
    }

    public int take(int count) {
        next += count;
        return next - count;
    }

    int takeStepSite(String kind, int line) {
        stepSites.add(new Json().put("counter", next).put("kind", kind).put("line", line));
        return take(1);
    }

    public int count() {
        return next;
    }

    public List<Json> stepSites() {
        return stepSites;
    }
}
