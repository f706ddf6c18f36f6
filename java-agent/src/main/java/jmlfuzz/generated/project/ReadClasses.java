// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * Reads the classes of one jar without javac.
 * @param classPath Where the classes of annotations and of packages are looked for.
 */
public record ReadClasses(
        String jar,
        java.util.List<String> classPath) {
    public static ReadClasses read(Request in) {
        return new ReadClasses(
                in.text(),
                in.texts());
    }

    public static java.util.List<ReadClasses> readList(Request in) {
        java.util.List<ReadClasses> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
