// Generated from src/worker/request.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** The first field of each request to a worker that is set up. */
public enum WorkerCommand {
    /** Run the batch that is in the shared memory. A {@code RunBatch} follows. */
    RUN_BATCH,
    /** Give JaCoCo's counters for each class of the program. */
    COUNT_BRANCHES,
    /** Give the calls that a tapped driver has made since this was last asked. */
    TAKE_TAPPED_CALLS,
    /** Give the classes of dependencies that were loaded since this was last asked. */
    TAKE_LOADED_CLASSES,
    /** Give the path of the latest input, which only a recording JVM knows. */
    TAKE_PATH,
    /** Give the samples that the latest batch of a search has taken. */
    TAKE_SAMPLES,
    /** Call the {@code fuzzerTearDown} of a harness, and give what it threw. */
    TEAR_DOWN;

    public static WorkerCommand read(Request in) {
        return values()[in.integer()];
    }
}
