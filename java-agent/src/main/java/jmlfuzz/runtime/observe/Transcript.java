package jmlfuzz.runtime.observe;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** The start of what a call prints to the standard output. */
public final class Transcript extends OutputStream {
    public static final Transcript OF_CALL = new Transcript();

    private final byte[] start = new byte[8192];
    private int length;

    private Transcript() {}

    @Override
    public synchronized void write(int next) {
        if (length < start.length) {
            start[length++] = (byte) next;
        }
    }

    /** Gives what has been printed since this was last asked. */
    public synchronized String take() {
        String text = length == 0 ? "" : new String(start, 0, length, StandardCharsets.UTF_8);
        length = 0;
        return text;
    }
}
