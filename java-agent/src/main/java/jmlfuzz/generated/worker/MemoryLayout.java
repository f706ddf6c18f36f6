// Generated from src/worker/memory.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * Where each part of the shared memory starts.
 * @param seen The coverage map: the hit-count buckets that each entry has had.
 * @param distances How near each conjunct has come to holding.
 * @param counts The counts of each conjunct.
 * @param calls The counts of each callable.
 */
public record MemoryLayout(
        int seen,
        int distances,
        int counts,
        int calls,
        int batch) {
    public static MemoryLayout read(Request in) {
        return new MemoryLayout(
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer());
    }

    public static java.util.List<MemoryLayout> readList(Request in) {
        java.util.List<MemoryLayout> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
