// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * A class to generate, which calls one method or constructor without reflection.
 */
public record InvokerPlan(
        String className,
        String owner,
        String method,
        String descriptor,
        boolean hasReceiver) {
    public static InvokerPlan read(Request in) {
        return new InvokerPlan(
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.flag());
    }

    public static java.util.List<InvokerPlan> readList(Request in) {
        java.util.List<InvokerPlan> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
