// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * What stands around the calls of a test.
 * @param constructor Absent for a static test.
 * @param isPerInput Whether each input gets a new object.
 * @param folder The folder of the test's project. Absent if the worker runs there.
 */
public record FixtureSetup(
        HookSetup constructor,
        boolean isPerInput,
        java.util.List<HookSetup> beforeAll,
        java.util.List<HookSetup> beforeEach,
        java.util.List<HookSetup> afterEach,
        java.util.List<HookSetup> afterAll,
        String folder) {
    public static FixtureSetup read(Request in) {
        return new FixtureSetup(
                in.flag() ? HookSetup.read(in) : null,
                in.flag(),
                HookSetup.readList(in),
                HookSetup.readList(in),
                HookSetup.readList(in),
                HookSetup.readList(in),
                in.flag() ? in.text() : null);
    }

    public static java.util.List<FixtureSetup> readList(Request in) {
        java.util.List<FixtureSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
