// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * The first request that a worker gets.
 * @param memoryFile The file that both processes map.
 * @param counters How many coverage counters the program's own classes use.
 * @param dependencyCounters How many more counters are set aside for dependencies.
 * @param registryFile The file in which workers share out those counters. Absent if dependencies get no probes.
 * @param sourceClasses The classes that were compiled from the given sources.
 * @param testClasses Those of them that come from test sources.
 * @param isChecked Whether the program has probes and checks.
 * @param explains Whether the values of the expressions in a failed clause are recorded.
 * @param internsStrings Whether string arguments are interned, as literals are.
 * @param neededConjuncts Absent unless the run confirms a failure. Then these conjuncts are evaluated, while the others that call code count as holding.
 * @param countsBranches Whether JaCoCo instruments the program.
 * @param recordsPaths Whether the path of each run is recorded.
 * @param restoresState Whether static state is put back between inputs.
 * @param usesSystemLoader Whether the program is on the JVM's own class path, and is to be loaded from there.
 * @param inputFile The file through which a driver gets its input.
 * @param assumesNoOverflow Whether an integer overflow makes its input invalid.
 * @param assumesFinite The same for NaN and the infinities.
 * @param hasExternalChecker Whether another checker, in the Rust process, decides what is valid.
 */
public record WorkerSetup(
        int stackBytes,
        String memoryFile,
        MemoryLayout layout,
        int counters,
        int dependencyCounters,
        String registryFile,
        java.util.List<String> classPath,
        ModulePath modules,
        java.util.List<String> sourceClasses,
        java.util.List<String> testClasses,
        java.util.List<CallableSetup> callables,
        boolean isChecked,
        boolean explains,
        boolean internsStrings,
        java.util.List<Integer> neededConjuncts,
        boolean countsBranches,
        boolean recordsPaths,
        boolean restoresState,
        boolean usesSystemLoader,
        String inputFile,
        boolean ignoresPreconditions,
        boolean assumesNoOverflow,
        boolean assumesFinite,
        boolean hasExternalChecker,
        RunracSetup runrac,
        jmlfuzz.generated.observe.ReferenceSetup reference) {
    public static WorkerSetup read(Request in) {
        return new WorkerSetup(
                in.integer(),
                in.text(),
                MemoryLayout.read(in),
                in.integer(),
                in.integer(),
                in.flag() ? in.text() : null,
                in.texts(),
                ModulePath.read(in),
                in.texts(),
                in.texts(),
                CallableSetup.readList(in),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag() ? in.integers() : null,
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.text(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag() ? RunracSetup.read(in) : null,
                in.flag() ? jmlfuzz.generated.observe.ReferenceSetup.read(in) : null);
    }

    public static java.util.List<WorkerSetup> readList(Request in) {
        java.util.List<WorkerSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
