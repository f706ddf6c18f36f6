package jmlfuzz.runtime;

/** Finds the run of a batch that brings the operands of one comparison nearest to each other. */
public final class Approach implements Comparisons.Observer {
    private final int goal;
    private Gap ofRun;
    private Gap nearest;
    private int nearestRun;
    private long nearestSteps;

    public Approach(int site) {
        goal = site;
    }

    @Override
    public void numbers(long a, long b, boolean areFloating, int site) {
        if (site == goal && Gap.matters(site)) {
            long distance = Gap.distance(a, b, areFloating);
            if (ofRun == null || distance < ofRun.distance()) {
                ofRun = new Gap(site, distance, areFloating, a, b);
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
