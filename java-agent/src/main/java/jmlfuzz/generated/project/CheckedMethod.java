// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * A method that must call its checkers.
 * @param number The names of its checkers end with this.
 * @param isInCompanion Whether its checkers lie in the companion of its class.
 */
public record CheckedMethod(
        String className,
        String name,
        String descriptor,
        int number,
        boolean isInCompanion) {
    public static CheckedMethod read(Request in) {
        return new CheckedMethod(
                in.text(),
                in.text(),
                in.text(),
                in.integer(),
                in.flag());
    }

    public static java.util.List<CheckedMethod> readList(Request in) {
        java.util.List<CheckedMethod> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
