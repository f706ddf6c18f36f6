// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * Lines of a source file, with both ends.
 */
public record LineRange(
        int first,
        int last) {
    public static LineRange read(Request in) {
        return new LineRange(
                in.integer(),
                in.integer());
    }

    public static java.util.List<LineRange> readList(Request in) {
        java.util.List<LineRange> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
