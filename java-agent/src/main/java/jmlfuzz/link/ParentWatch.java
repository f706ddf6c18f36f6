package jmlfuzz.link;

/** Ends the JVM once its parent has gone, on systems whose kernel does not see to that. */
final class ParentWatch extends Thread {
    private static final int PERIOD_MILLIS = 1000;

    private final long parent = Long.getLong("jmlfuzz.parent");

    ParentWatch() {
        // Outside the program's group, where it would count as one of its threads.
        super(Thread.currentThread().getThreadGroup().getParent(), "jmlfuzz-parent-watch");
        setDaemon(true);
    }

    @Override
    public void run() {
        while (true) {
            try {
                sleep(PERIOD_MILLIS);
                if (!hasParent()) {
                    Runtime.getRuntime().halt(0);
                }
            } catch (InterruptedException | OutOfMemoryError theProgramsDoing) {
                // The watch goes on.
            }
        }
    }

    /** A launcher script may stand between the two. */
    private boolean hasParent() {
        ProcessHandle process = ProcessHandle.current();
        while (process != null && process.pid() != parent) {
            process = process.parent().orElse(null);
        }
        return process != null;
    }
}
