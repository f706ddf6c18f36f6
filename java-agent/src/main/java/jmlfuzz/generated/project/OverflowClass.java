// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * A class in which integer overflow may be a finding.
 * @param exceptions The methods for which the default is reversed. Going by lines takes in their lambdas, which javac compiles to separate methods.
 */
public record OverflowClass(
        String className,
        boolean byDefault,
        java.util.List<LineRange> exceptions) {
    public static OverflowClass read(Request in) {
        return new OverflowClass(
                in.text(),
                in.flag(),
                LineRange.readList(in));
    }

    public static java.util.List<OverflowClass> readList(Request in) {
        java.util.List<OverflowClass> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
