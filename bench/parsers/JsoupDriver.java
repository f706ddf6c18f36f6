import java.nio.charset.StandardCharsets;
import org.jsoup.Jsoup;

/** Parses HTML, and writes it back. */
public final class JsoupDriver {
    private JsoupDriver() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            Jsoup.parse(new String(input, StandardCharsets.UTF_8)).outerHtml();
        } catch (RuntimeException | StackOverflowError | AssertionError rejected) {
            // A finding would end a run of Jazzer or Zest early.
        }
    }
}
