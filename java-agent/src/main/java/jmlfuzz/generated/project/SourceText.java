// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * A text to compile in the place of a source file.
 * @param file The reply names the file by this number.
 */
public record SourceText(
        int file,
        String path,
        String text) {
    public static SourceText read(Request in) {
        return new SourceText(
                in.integer(),
                in.text(),
                in.text());
    }

    public static java.util.List<SourceText> readList(Request in) {
        java.util.List<SourceText> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
