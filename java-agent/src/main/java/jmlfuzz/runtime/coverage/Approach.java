package jmlfuzz.runtime.coverage;

/** Finds the run of a batch that brings the operands of one comparison nearest to each other. */
public final class Approach {
    final int goal;
    private Gap ofRun;
    private Gap nearest;
    private int nearestRun;
    private long nearestSteps;

    public Approach(int site) {
        goal = site;
    }

    void numbers(long a, long b, boolean areFloating) {
        if (Gap.matters(goal)) {
            long distance = Gap.distance(a, b, areFloating);
            if (ofRun == null || distance < ofRun.distance()) {
                ofRun = new Gap(goal, distance, areFloating, a, b);
            }
        }
    }

    /** Of two runs that are as near, the cheaper wins, and else the later. */
    public void endRun(int index, boolean counts, long steps) {
        if (ofRun != null && counts) {
            int order = nearest == null ? -1 : Long.compare(ofRun.distance(), nearest.distance());
            if (order < 0 || (order == 0 && steps <= nearestSteps)) {
                nearest = ofRun;
                nearestRun = index;
                nearestSteps = steps;
            }
        }
        ofRun = null;
    }

    /** Whether some run has made the comparison. */
    public boolean hasArrived() {
        return nearest != null;
    }

    public Gap nearest() {
        return nearest;
    }

    public int nearestRun() {
        return nearestRun;
    }
}
