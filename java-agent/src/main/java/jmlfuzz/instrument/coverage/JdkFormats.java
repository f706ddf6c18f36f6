package jmlfuzz.instrument.coverage;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * What the JDK's parsers accept. The JDK has no probes, so nothing else would lead the search to
 * such a text. An expression need not describe every text that its parser accepts.
 */
final class JdkFormats {
    private static final String INTEGER = "-?[0-9]+";
    private static final String DECIMAL = "-?[0-9]+(\\.[0-9]+)?(E-?[0-9])?";
    private static final String YEAR = "(19|20|[0-9]{2})[0-9]{2}";
    private static final String MONTH = "(0[1-9]|1[0-2])";
    private static final String DAY = "(0[1-9]|[12][0-9]|3[01])";
    private static final String DATE = YEAR + "-" + MONTH + "-" + DAY;
    private static final String TIME = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,9})?";
    private static final String OFFSET = "(Z|[-+](0[0-9]|1[0-7]):[03]0)";
    private static final String CHARSET = "UTF-8|UTF-16|UTF-16BE|UTF-16LE|US-ASCII|ISO-8859-1";
    private static final String ADDRESS =
            "(https?|file)://[a-z]+\\.example(:[0-9]{1,4})?(/[a-z.]+)*(\\?[a-z]+=[a-z0-9]*)?(#[a-z]+)?";

    /** By the class whose constructor or factory takes the text as its only argument. */
    private static final Map<String, String> FORMATS =
            Map.ofEntries(
                    entry("java/lang/Byte", INTEGER),
                    entry("java/lang/Short", INTEGER),
                    entry("java/lang/Integer", INTEGER),
                    entry("java/lang/Long", INTEGER),
                    entry("java/lang/Float", DECIMAL + "|NaN|-?Infinity"),
                    entry("java/lang/Double", DECIMAL + "|NaN|-?Infinity"),
                    entry("java/lang/Boolean", "true|false"),
                    entry("java/math/BigInteger", INTEGER),
                    entry("java/math/BigDecimal", DECIMAL),
                    entry("java/net/URI", ADDRESS),
                    entry("java/nio/charset/Charset", CHARSET),
                    entry("java/security/MessageDigest", "MD5|SHA-1|SHA-256|SHA-512"),
                    entry("java/time/Duration", "-?P([0-9]+D)?T([0-9]+H)?([0-9]+M)?-?[0-9]+S"),
                    entry("java/time/Period", "-?P([0-9]+Y)?([0-9]+M)?([0-9]+W)?-?[0-9]+D"),
                    entry("java/time/Instant", DATE + "T" + TIME + "Z"),
                    entry("java/time/LocalDate", DATE),
                    entry("java/time/LocalTime", TIME),
                    entry("java/time/LocalDateTime", DATE + "T" + TIME),
                    entry("java/time/MonthDay", "--" + MONTH + "-" + DAY),
                    entry("java/time/OffsetTime", TIME + OFFSET),
                    entry("java/time/OffsetDateTime", DATE + "T" + TIME + OFFSET),
                    entry("java/time/ZonedDateTime", DATE + "T" + TIME + OFFSET),
                    entry("java/time/Year", YEAR),
                    entry("java/time/YearMonth", YEAR + "-" + MONTH),
                    entry("java/time/ZoneOffset", OFFSET),
                    entry("java/util/Locale", "(en|de|tr|ja|ar)(-(US|DE|TR|JP|EG))?"),
                    entry("java/util/UUID", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));

    private static final Set<String> FACTORIES =
            Set.of(
                    "<init>",
                    "create",
                    "decode",
                    "forLanguageTag",
                    "forName",
                    "fromString",
                    "getInstance",
                    "isSupported",
                    "of",
                    "valueOf");

    /** The names that these accept are known at run time. */
    private static final Set<String> REGISTRIES =
            Set.of(
                    "java/time/ZoneId.of",
                    "java/util/TimeZone.getTimeZone",
                    "java/util/Currency.getInstance");

    private JdkFormats() {}

    /** A regular expression for the call's only argument. Null unless the call parses that. */
    static String of(MethodInsnNode call) {
        if (!takesOnlyText(call)) {
            return null;
        } else if (call.owner.equals("java/lang/String") && call.name.equals("getBytes")) {
            return CHARSET;
        }
        boolean parses = call.name.startsWith("parse") || FACTORIES.contains(call.name);
        return parses ? FORMATS.get(call.owner) : null;
    }

    /** Whether the call looks a name up in a registry, or in what may be an enum of the JDK. */
    static boolean looksUpName(MethodInsnNode call) {
        return call.getOpcode() == Opcodes.INVOKESTATIC
                && takesOnlyText(call)
                && call.owner.startsWith("java/")
                && (call.name.equals("valueOf")
                        || REGISTRIES.contains(call.owner + "." + call.name));
    }

    private static boolean takesOnlyText(MethodInsnNode call) {
        return call.desc.startsWith("(Ljava/lang/String;)")
                || call.desc.startsWith("(Ljava/lang/CharSequence;)");
    }
}
