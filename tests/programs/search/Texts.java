import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** No constant spells a text that gets through, and the code that judges the texts has no probes. */
public class Texts {
    private static final String WORD = "\\p{Lower}{3}";
    private static final Pattern PLATE = Pattern.compile("\\Q[plate]\\E([a-f]{2})-(\\d++)", Pattern.CASE_INSENSITIVE);
    private static final Predicate<String> IS_COLOUR = Pattern.compile("#(?:\\p{XDigit}{2}){3};").asMatchPredicate();
    private static final Map<String, Integer> UNITS = Collections.unmodifiableMap(new TreeMap<>(Map.of(scrambled("marg"), 1, scrambled("ennot"), 0)));
    private static final Set<Long> BLOCKED = Set.of(Long.reverse(4711), Long.reverse(815));
    private static final Map<String, String> SETTINGS = Map.of("app." + scrambled("tuoemit"), "");

    private static String scrambled(String text) { return new StringBuilder(text).reverse().toString(); }

    static void plate(CharSequence text) {
        Matcher matcher = PLATE.matcher(text);
        if (matcher.find()) Integer.parseInt(matcher.group(2)); // finds exception
    }

    static void colour(String text) {
        assert !IS_COLOUR.test(text.trim().toUpperCase(Locale.ROOT)); // finds assertion
    }

    static void joined(String[] lines, boolean isLong) {
        if (lines.length < 2) return;
        assert !Pattern.matches(WORD + (isLong ? "::" : "=>") + WORD + "!", lines[1]); // finds assertion
    }

    static void amount(String text) {
        int space = text.indexOf(' ');
        if (space < 0 || !text.substring(0, space).matches("\\d+,\\d\\d")) return;
        assert UNITS.getOrDefault(text.substring(space + 1), 1) > 0; // finds assertion
    }

    static void blocked(long id) {
        assert !BLOCKED.contains(id); // finds assertion
    }

    static void setting(String name) {
        assert SETTINGS.get("app." + name) == null; // finds assertion
    }

    enum Shape { TRIANGLE, PARALLELOGRAM }

    static void names(String shape, String day, String zone, String charset, String date) {
        try {
            Shape.valueOf(shape);
            DayOfWeek.valueOf(day);
            if (!zone.contains("/")) return;
            ZoneId.of(zone);
            Charset.forName(charset);
            LocalDate.parse(date, DateTimeFormatter.ISO_WEEK_DATE);
        } catch (IllegalArgumentException | DateTimeException refused) {
            return;
        }
        assert false; // finds assertion
    }

    private static final Set<String> SECRETS = Set.of(System.getenv("PATH"), "Bearer " + System.getProperty("java.home"));

    static void secret(String token) {
        assert !SECRETS.contains(token);
    }
}
