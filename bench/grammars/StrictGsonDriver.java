import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;

/** Parses JSON by the standard and writes it back. It counts its inputs, and the valid ones. */
public final class StrictGsonDriver {
    private static final Gson GSON = new GsonBuilder().setStrictness(Strictness.STRICT).create();

    /** The counts are kept in a mapped file, since jmlfuzz ends a worker without notice. */
    private static final ByteBuffer COUNTS = map(System.getProperty("counts"));

    private StrictGsonDriver() {}

    public static void fuzzerTestOneInput(byte[] input) {
        count(0);
        try {
            String text = new String(input, StandardCharsets.UTF_8);
            JsonElement parsed = GSON.fromJson(text, JsonElement.class);
            if (parsed != null && !parsed.toString().isEmpty()) {
                count(Long.BYTES);
            }
        } catch (JsonParseException invalid) {
            // The input is not counted as valid.
        }
    }

    private static void count(int offset) {
        COUNTS.putLong(offset, COUNTS.getLong(offset) + 1);
    }

    private static ByteBuffer map(String path) {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 2 * Long.BYTES);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
