package jmlfuzz.export;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import jmlfuzz.link.Json;

/**
 * Tells at once what a test does to its surroundings, one line of JSON for each thing. A reply
 * would be too late, since the test may hang or end the JVM.
 */
final class Journal {
    private final FileOutputStream out;
    private final Set<String> told = new HashSet<>();

    Journal(String file) throws IOException {
        out = new FileOutputStream(file, true);
    }

    synchronized void startTest() {
        told.clear();
    }

    synchronized void tell(Json entry) {
        String line = entry + "\n";
        try {
            if (told.add(line)) {
                out.write(line.getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
