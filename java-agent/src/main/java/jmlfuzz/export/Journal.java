package jmlfuzz.export;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import jmlfuzz.link.Json;

/**
 * A file that records a test's side effects and the settings that it reads, as one line of JSON
 * each. Lines are written at once: the test may hang or end the JVM, and then no reply is sent.
 */
final class Journal {
    private final FileOutputStream out;
    private final Set<String> written = new HashSet<>();

    Journal(String file) throws IOException {
        out = new FileOutputStream(file, true);
    }

    synchronized void startTest() {
        written.clear();
    }

    synchronized void append(Json entry) {
        String line = entry + "\n";
        try {
            if (written.add(line)) {
                out.write(line.getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
