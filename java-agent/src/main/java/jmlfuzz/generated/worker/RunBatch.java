// Generated from src/worker/request.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * How to run the batch that is in the shared memory.
 * @param unit Batches of one unit are expected to write the same static state.
 * @param firstCallable The index of the unit's first callable.
 * @param inputs How many inputs to run at most.
 * @param bytes The length of the batch.
 * @param ceiling The most steps that a run and its checks may take together.
 * @param areLoneCalls Whether the inputs are mostly one call each, for which there is a faster loop.
 * @param goal The comparison for which the input with the nearest operands is wanted.
 * @param externalVerdicts For each input, how many of its calls an external checker has found valid.
 * @param mutant The counter of the mutant that is switched on.
 */
public record RunBatch(
        Mode mode,
        int unit,
        int firstCallable,
        int inputs,
        int bytes,
        int stepsPerRun,
        int stepsPerBatch,
        int ceiling,
        boolean areLoneCalls,
        Integer goal,
        java.util.List<Integer> externalVerdicts,
        Integer mutant) {
    public static RunBatch read(Request in) {
        return new RunBatch(
                Mode.read(in),
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.flag(),
                in.flag() ? in.integer() : null,
                in.flag() ? in.integers() : null,
                in.flag() ? in.integer() : null);
    }

    public static java.util.List<RunBatch> readList(Request in) {
        java.util.List<RunBatch> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
