// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * Makes a jar from the classes of a program.
 * @param jars A class in a later jar replaces the same class in an earlier one.
 * @param libraries What the verifier needs in order to load the classes.
 */
public record Instrument(
        java.util.List<String> jars,
        java.util.List<String> libraries,
        String outputJar,
        InstrumentationPlan plan) {
    public static Instrument read(Request in) {
        return new Instrument(
                in.texts(),
                in.texts(),
                in.text(),
                InstrumentationPlan.read(in));
    }

    public static java.util.List<Instrument> readList(Request in) {
        java.util.List<Instrument> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
