package jmlfuzz.link;

import jmlfuzz.generated.jvm.Names;

/** Ends the JVM once its parent has gone, on systems whose kernel does not see to that. */
final class ParentWatch extends Thread {
    private static final int PERIOD_MILLIS = 1000;

    private final long parent = Long.getLong(Names.PARENT_PROPERTY);

    ParentWatch() {
        // In the program's thread group, this would count as a thread that the program has left.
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

    /** Looks at all ancestors, since {@code java} may be a script that starts the real JVM. */
    private boolean hasParent() {
        ProcessHandle process = ProcessHandle.current();
        while (process != null && process.pid() != parent) {
            process = process.parent().orElse(null);
        }
        return process != null;
    }
}
