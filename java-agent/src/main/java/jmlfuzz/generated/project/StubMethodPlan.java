// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * An abstract method that a stub implements.
 * @param owner The class that declares it.
 * @param descriptors That of the declaration comes first.
 * @param argument The parameter that is returned, or that is the key.
 * @param operands How many arguments of the stub's constructor hold its answers.
 */
public record StubMethodPlan(
        String owner,
        String name,
        java.util.List<String> descriptors,
        jmlfuzz.generated.input.Answer answer,
        int argument,
        int operands) {
    public static StubMethodPlan read(Request in) {
        return new StubMethodPlan(
                in.text(),
                in.text(),
                in.texts(),
                jmlfuzz.generated.input.Answer.read(in),
                in.integer(),
                in.integer());
    }

    public static java.util.List<StubMethodPlan> readList(Request in) {
        java.util.List<StubMethodPlan> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
