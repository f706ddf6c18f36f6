package jmlfuzz.maven;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * Facts about a build, each {@code name=value} and a zero byte, for Rust's {@code Facts} to read.
 * Both plug-ins compile this class too.
 */
public final class Facts {
    private final StringBuilder text = new StringBuilder();

    /** A null value adds no fact. */
    public Facts add(String name, Object value) {
        if (value != null) {
            text.append(name).append('=').append(value).append('\0');
        }
        return this;
    }

    public Facts addAll(String name, Iterable<?> values) {
        values.forEach(value -> add(name, value));
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }

    /**
     * Appends the facts to the answer file in one piece, since modules may be built in parallel.
     */
    void send() {
        synchronized (Facts.class) {
            try (OutputStream out = new FileOutputStream(System.getenv("JMLFUZZ_ANSWER"), true)) {
                out.write(toString().getBytes(StandardCharsets.UTF_8));
            } catch (IOException unwritable) {
                throw new UncheckedIOException(unwritable);
            }
        }
    }
}
