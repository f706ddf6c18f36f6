// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * Gathers the classes of jars and class folders in one jar.
 */
public record CopyClasses(
        java.util.List<String> entries,
        String outputJar) {
    public static CopyClasses read(Request in) {
        return new CopyClasses(
                in.texts(),
                in.text());
    }

    public static java.util.List<CopyClasses> readList(Request in) {
        java.util.List<CopyClasses> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
