// Generated from src/project/compile/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.project;

import jmlfuzz.link.Request;

/**
 * One run of javac.
 * @param isOneModule Whether javac takes the sources and the class path for one named module.
 * @param processors The jars of the annotation processors that are to run.
 * @param outputJar Where the classes go, for a command that compiles.
 */
public record JavacRequest(
        java.util.List<String> options,
        boolean isOneModule,
        java.util.List<String> processors,
        java.util.List<String> classPath,
        java.util.List<SourceText> sources,
        String outputJar) {
    public static JavacRequest read(Request in) {
        return new JavacRequest(
                in.texts(),
                in.flag(),
                in.texts(),
                in.texts(),
                SourceText.readList(in),
                in.flag() ? in.text() : null);
    }

    public static java.util.List<JavacRequest> readList(Request in) {
        java.util.List<JavacRequest> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
