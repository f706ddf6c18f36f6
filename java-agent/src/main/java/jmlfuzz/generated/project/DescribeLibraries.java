// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * Lists some classes of the JDK and the class path, with all that they extend.
 * @param classes Binary names.
 * @param withRelatives For these, also the classes of the same package that extend them or give their objects.
 */
public record DescribeLibraries(
        JavacRequest javac,
        java.util.List<String> classes,
        java.util.List<String> withRelatives) {
    public static DescribeLibraries read(Request in) {
        return new DescribeLibraries(
                JavacRequest.read(in),
                in.texts(),
                in.texts());
    }

    public static java.util.List<DescribeLibraries> readList(Request in) {
        java.util.List<DescribeLibraries> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
