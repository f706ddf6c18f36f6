package jmlfuzz.link;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A message from the Rust process. The classes in {@code jmlfuzz.generated} read its fields. */
public final class Request {
    private final ByteBuffer bytes;

    Request(byte[] payload) {
        bytes = ByteBuffer.wrap(payload);
    }

    public int integer() {
        return bytes.getInt();
    }

    public boolean flag() {
        return integer() != 0;
    }

    public String text() {
        byte[] utf8 = new byte[integer()];
        bytes.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }

    public List<Integer> integers() {
        List<Integer> integers = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            integers.add(integer());
        }
        return integers;
    }

    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            texts.add(text());
        }
        return texts;
    }
}
