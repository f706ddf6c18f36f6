// Generated from src/observe/sample.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.observe;

import jmlfuzz.link.Request;

/**
 * One number of a sample.
 * @param operand The index of the operand to start from. Absent for the class of the method.
 * @param members The way from there: names of fields, of methods as in {@code size()}, and {@code [0]}.
 */
public record Reading(
        Integer operand,
        java.util.List<String> members,
        Measure measure) {
    public static Reading read(Request in) {
        return new Reading(
                in.flag() ? in.integer() : null,
                in.texts(),
                Measure.read(in));
    }

    public static java.util.List<Reading> readList(Request in) {
        java.util.List<Reading> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
