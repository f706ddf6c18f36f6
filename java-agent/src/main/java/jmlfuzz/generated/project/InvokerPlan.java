// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * A class to generate, which makes one call or one assignment without reflection.
 * @param descriptor For an assignment, that of a method which takes the value.
 * @param forcesState Whether the assignment needs reflection.
 * @param needsOwnReceiver Whether the call is left out unless the receiver's class is one of the program's.
 * @param hasLaws Whether the laws need its arguments and its result.
 * @param isOnTestInstance Whether the receiver is the object of a test's fixture.
 * @param takesBytes Whether the input is just bytes.
 * @param provider For a test that takes a {@code FuzzedDataProvider}, the class of that to generate.
 * @param stub Present if the owner is a stub, and so must be generated too.
 */
public record InvokerPlan(
        String className,
        String owner,
        String member,
        String descriptor,
        boolean hasReceiver,
        boolean isInInterface,
        boolean isAssignment,
        boolean forcesState,
        boolean needsOwnReceiver,
        boolean hasLaws,
        boolean isOnTestInstance,
        boolean takesBytes,
        String provider,
        StubPlan stub) {
    public static InvokerPlan read(Request in) {
        return new InvokerPlan(
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag() ? in.text() : null,
                in.flag() ? StubPlan.read(in) : null);
    }

    public static java.util.List<InvokerPlan> readList(Request in) {
        java.util.List<InvokerPlan> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
