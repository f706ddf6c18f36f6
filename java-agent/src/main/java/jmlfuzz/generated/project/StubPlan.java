// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * The class of a stub.
 * @param supertype The binary name of what it extends or implements.
 * @param signature Its generic signature, from which a class such as a type token reads its type arguments.
 * @param superDescriptor That of the superclass's constructor.
 */
public record StubPlan(
        String supertype,
        String signature,
        boolean isInterface,
        String superDescriptor,
        java.util.List<StubMethodPlan> methods) {
    public static StubPlan read(Request in) {
        return new StubPlan(
                in.text(),
                in.text(),
                in.flag(),
                in.text(),
                StubMethodPlan.readList(in));
    }

    public static java.util.List<StubPlan> readList(Request in) {
        java.util.List<StubPlan> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
