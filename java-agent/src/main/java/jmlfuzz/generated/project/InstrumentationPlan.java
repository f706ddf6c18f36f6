// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * What the contracts and the targets need of the instrumenter.
 * @param firstCounter The counters below this one are taken by the checkers.
 * @param logsWrites Whether some contract has a frame condition or asks what is fresh.
 */
public record InstrumentationPlan(
        int firstCounter,
        java.util.List<CheckedMethod> checkedMethods,
        boolean logsWrites,
        java.util.List<OverflowClass> overflow,
        boolean assumesFinite,
        boolean makesMutants,
        java.util.List<InvokerPlan> invokers) {
    public static InstrumentationPlan read(Request in) {
        return new InstrumentationPlan(
                in.integer(),
                CheckedMethod.readList(in),
                in.flag(),
                OverflowClass.readList(in),
                in.flag(),
                in.flag(),
                InvokerPlan.readList(in));
    }

    public static java.util.List<InstrumentationPlan> readList(Request in) {
        java.util.List<InstrumentationPlan> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
