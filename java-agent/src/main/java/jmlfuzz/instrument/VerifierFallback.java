package jmlfuzz.instrument;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the classes that the JVM's verifier refuses only because they were instrumented. Their
 * {@code VerifyError} would otherwise be blamed on the program.
 */
final class VerifierFallback {
    private VerifierFallback() {}

    /**
     * Replaces each such class in {@code instrumented} with its original, and returns their names.
     */
    static Set<String> undo(
            Map<String, byte[]> instrumented, Map<String, byte[]> originals, List<String> libraries)
            throws IOException {
        Set<String> refused = refused(instrumented, instrumented.keySet(), libraries);
        refused.removeAll(refused(originals, refused, libraries));
        Set<String> broken = new TreeSet<>();
        for (String name : refused) {
            // A sound class is refused too if its superclass is, so each is verified again among
            // the original classes.
            Map<String, byte[]> alone = new HashMap<>(originals);
            alone.put(name, instrumented.get(name));
            broken.addAll(refused(alone, Set.of(name), libraries));
        }
        broken.forEach(name -> instrumented.put(name, originals.get(name)));
        return broken;
    }

    private static Set<String> refused(
            Map<String, byte[]> classes, Set<String> names, List<String> libraries)
            throws IOException {
        Set<String> refused = new TreeSet<>();
        try (Verifier verifier = new Verifier(classes, libraries)) {
            for (String name : names) {
                if (verifier.refuses(name)) {
                    refused.add(name);
                }
            }
        }
        return refused;
    }
}
