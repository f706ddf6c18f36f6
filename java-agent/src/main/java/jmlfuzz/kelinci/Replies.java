package jmlfuzz.kelinci;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Encodes replies. Each is one array for one write, since Kelinci's client takes a short read for
 * an error.
 */
final class Replies {
    /** The bit that marks the status byte of a sparse reply. */
    private static final int SPARSE = 0x80;

    private static final int HEADER_BYTES = 1 + Integer.BYTES;
    private static final int ENTRY_BYTES = Short.BYTES + 1;

    private final ByteBuffer sparse =
            ByteBuffer.allocate(HEADER_BYTES + ENTRY_BYTES * Run.MAP_SIZE)
                    .order(ByteOrder.LITTLE_ENDIAN);

    /** Kelinci's reply: the status and the whole coverage map. */
    static byte[] dense(Status status, byte[] map) {
        return ByteBuffer.allocate(1 + map.length).put((byte) status.ordinal()).put(map).array();
    }

    /**
     * jmlfuzz's reply: the status, the number of non-zero entries, and the index and count of each.
     */
    byte[] sparse(Status status, byte[] map) {
        ByteBuffer words = ByteBuffer.wrap(map);
        sparse.clear();
        sparse.put((byte) (SPARSE | status.ordinal())).putInt(0);
        for (int word = 0; word < map.length; word += Long.BYTES) {
            if (words.getLong(word) != 0) {
                for (int index = word; index < word + Long.BYTES; index++) {
                    if (map[index] != 0) {
                        sparse.putShort((short) index).put(map[index]);
                    }
                }
            }
        }
        sparse.putInt(1, (sparse.position() - HEADER_BYTES) / ENTRY_BYTES);
        return Arrays.copyOf(sparse.array(), sparse.position());
    }
}
