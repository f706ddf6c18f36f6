import com.google.gson.JsonParser;
import java.nio.charset.StandardCharsets;

/** Parses JSON, and writes it back. */
public final class GsonDriver {
    private GsonDriver() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            JsonParser.parseString(new String(input, StandardCharsets.UTF_8)).toString();
        } catch (RuntimeException rejected) {
            // A finding would end a run of Jazzer or Zest early.
        }
    }
}
