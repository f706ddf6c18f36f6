package jmlfuzz.runtime.coverage;

/**
 * Finds the run of a batch that brings the operands of one comparison nearest to each other. The
 * search then mutates that input further, to make them equal.
 */
public final class NearestRun {
    final int goal;
    private Gap nearestInRun;
    private Gap nearest;
    private int nearestRun;
    private long nearestSteps;

    public NearestRun(int site) {
        goal = site;
    }

    void numbers(long a, long b, boolean areFloating) {
        if (Gap.matters(goal)) {
            long distance = Gap.distance(a, b, areFloating);
            if (nearestInRun == null || distance < nearestInRun.distance()) {
                nearestInRun = new Gap(goal, distance, areFloating, a, b);
            }
        }
    }

    /**
     * Keeps the run if it is the nearest so far. At the same distance the run with fewer steps
     * wins, and then the later one.
     */
    public void endRun(int index, boolean counts, long steps) {
        if (nearestInRun != null && counts) {
            int order =
                    nearest == null
                            ? -1
                            : Long.compare(nearestInRun.distance(), nearest.distance());
            if (order < 0 || (order == 0 && steps <= nearestSteps)) {
                nearest = nearestInRun;
                nearestRun = index;
                nearestSteps = steps;
            }
        }
        nearestInRun = null;
    }

    /** Whether any run that counts has reached the comparison. */
    public boolean hasArrived() {
        return nearest != null;
    }

    public Gap nearest() {
        return nearest;
    }

    public int index() {
        return nearestRun;
    }
}
