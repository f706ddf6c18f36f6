package jmlfuzz.link;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A message to the Rust process, written field by field and sent in one write. */
public final class Reply {
    private ByteBuffer bytes = ByteBuffer.allocate(256).putInt(0);

    public Reply integer(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Reply flag(boolean value) {
        return integer(value ? 1 : 0);
    }

    public Reply word(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Reply text(String value) {
        byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
        integer(utf8.length).room(utf8.length).put(utf8);
        return this;
    }

    /** A reply with named fields, as all are that are not on the path of a batch. */
    public static Reply of(Json json) {
        return new Reply().text(json.toString());
    }

    void writeTo(OutputStream out) throws IOException {
        bytes.putInt(0, bytes.position() - Integer.BYTES);
        out.write(bytes.array(), 0, bytes.position());
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(2 * (bytes.position() + needed)).put(bytes.flip());
        }
        return bytes;
    }
}
