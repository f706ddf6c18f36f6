// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * Compiles tests, and tells which of them javac refuses or warns of.
 * @param throwsClauses Each test gets the first of these that covers its checked exceptions.
 */
public record CompileTests(
        java.util.List<String> classPath,
        String outputFolder,
        java.util.List<String> throwsClauses,
        java.util.List<TestSource> tests) {
    public static CompileTests read(Request in) {
        return new CompileTests(
                in.texts(),
                in.text(),
                in.texts(),
                TestSource.readList(in));
    }

    public static java.util.List<CompileTests> readList(Request in) {
        java.util.List<CompileTests> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
