// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * The value that a test gets when it reads a variable or a property.
 */
public record Replacement(
        String name,
        String value) {
    public static Replacement read(Request in) {
        return new Replacement(
                in.text(),
                in.text());
    }

    public static java.util.List<Replacement> readList(Request in) {
        java.util.List<Replacement> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
