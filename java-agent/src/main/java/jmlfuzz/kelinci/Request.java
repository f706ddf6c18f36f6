package jmlfuzz.kelinci;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;

/** One input from a client: a mode, a little-endian length, and a payload. */
final class Request {
    private static final int CONTENTS = 0;
    private static final int PATH = 1;

    /** Like {@link #CONTENTS}, from a client that takes sparse replies and keeps its connection. */
    static final int EXTENDED = 2;

    /** A test of the Rust client checks that its limit is the same. AFL's own is 1 MiB. */
    private static final int LARGEST_INPUT = 16 << 20;

    private static final int LONGEST_PATH = 4096;

    /**
     * The limit for the whole request, so that a trickle of bytes cannot hold a connection open.
     */
    static final int READ_TIMEOUT_MILLIS = 2000;

    private final int mode;
    private final long deadline =
            System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(READ_TIMEOUT_MILLIS);

    final byte[] payload;

    /** Reads what follows the mode. */
    Request(int mode, InputStream in, boolean fromLoopback) throws IOException {
        this.mode = mode;
        if (mode != CONTENTS && mode != PATH && mode != EXTENDED) {
            throw new ProtocolException("there is no mode " + mode);
        } else if (isPath() && !fromLoopback) {
            throw new ProtocolException("only a client on loopback may name a file");
        }
        ByteBuffer header = ByteBuffer.wrap(read(in, Integer.BYTES));
        long length = Integer.toUnsignedLong(header.order(ByteOrder.LITTLE_ENDIAN).getInt());
        int most = isPath() ? LONGEST_PATH : LARGEST_INPUT;
        if (length > most) {
            throw new ProtocolException(length + " bytes are more than the limit of " + most);
        }
        payload = read(in, (int) length);
        if (isPath() && !new File(path()).isFile()) {
            throw new ProtocolException("its path names no file");
        }
    }

    boolean isPath() {
        return mode == PATH;
    }

    String path() {
        return new String(payload, StandardCharsets.UTF_8);
    }

    private byte[] read(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        int filled = 0;
        while (filled < length) {
            if (System.nanoTime() - deadline > 0) {
                throw new SocketTimeoutException("it came too slowly");
            }
            int count = in.read(bytes, filled, length - filled);
            if (count < 0) {
                throw new EOFException("it ended early");
            }
            filled += count;
        }
        return bytes;
    }
}
