package jmlfuzz.instrument;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the classes that instrumenting has spoilt, before they can pass for the program's bugs. */
final class Refusals {
    private Refusals() {}

    /** Puts the original of each such class back, and gives their names. */
    static Set<String> undo(
            Map<String, byte[]> instrumented, Map<String, byte[]> originals, List<String> libraries)
            throws IOException {
        Set<String> refused = refused(instrumented, instrumented.keySet(), libraries);
        refused.removeAll(refused(originals, refused, libraries));
        Set<String> spoilt = new TreeSet<>();
        for (String name : refused) {
            // A sound class is refused too if its superclass is, so each is tried alone.
            Map<String, byte[]> alone = new HashMap<>(originals);
            alone.put(name, instrumented.get(name));
            spoilt.addAll(refused(alone, Set.of(name), libraries));
        }
        spoilt.forEach(name -> instrumented.put(name, originals.get(name)));
        return spoilt;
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
