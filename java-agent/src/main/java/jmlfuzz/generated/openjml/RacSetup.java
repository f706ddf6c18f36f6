// Generated from src/openjml/process.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.openjml;

import jmlfuzz.link.Request;

/**
 * The first request that the JVM gets.
 * @param classPath The folder of the compiled classes comes first.
 */
public record RacSetup(
        java.util.List<String> classPath,
        java.util.List<CallerSetup> callers) {
    public static RacSetup read(Request in) {
        return new RacSetup(
                in.texts(),
                CallerSetup.readList(in));
    }

    public static java.util.List<RacSetup> readList(Request in) {
        java.util.List<RacSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
