package jmlfuzz.runtime.coverage;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmlfuzz.runtime.contract.Checks;

/**
 * What the probes before matches and look-ups call. Only a traced run has {@link Expectations} to
 * fill in; any other pays for one {@code if}.
 */
public final class Lookups {
    /** A predicate does not tell which pattern it was made from. */
    private static final Map<Object, Pattern> PREDICATES =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** Null unless the run is traced. */
    static Expectations expectations;

    private Lookups() {}

    public static void textAndRegex(Object text, Object regex) {
        if (expectations != null && isWatched() && regex instanceof String expression) {
            expectations.match(text, expression, 0);
        }
    }

    public static void regexAndText(Object regex, Object text) {
        textAndRegex(text, regex);
    }

    /** The first operand is a pattern, a matcher or any predicate. */
    public static void patternAndText(Object user, Object text) {
        Pattern pattern = expectations != null && isWatched() ? patternOf(user) : null;
        if (pattern != null) {
            expectations.match(text, pattern.pattern(), pattern.flags());
        }
    }

    /** After {@code asPredicate} or {@code asMatchPredicate}. */
    public static void predicate(Object pattern, Object predicate) {
        if (expectations != null || Checks.initialising()) {
            PREDICATES.put(predicate, (Pattern) pattern);
            // A stream may be what tests the predicate, and the JDK has no probes.
            patternAndText(pattern, "");
        }
    }

    public static void collectionAndKey(Object collection, Object key) {
        if (expectations != null && isWatched()) {
            expectations.lookUp(collection, key);
        }
    }

    public static void enumAndName(Object type, Object name) {
        if (expectations != null && isWatched() && type instanceof Class<?> enumeration) {
            expectations.oneOf(name, JdkNames.ofConstants(enumeration));
        }
    }

    /** The owner is the internal name of the class that looks the name up. */
    public static void nameInJdk(Object name, Object owner) {
        if (expectations != null && isWatched()) {
            expectations.oneOf(name, JdkNames.knownTo((String) owner));
        }
    }

    public static void formatterAndText(Object formatter, Object text) {
        if (expectations != null && isWatched()) {
            expectations.parseTime(text, formatter);
        }
    }

    public static void textAndFormatter(Object text, Object formatter) {
        formatterAndText(formatter, text);
    }

    private static boolean isWatched() {
        return Checks.onFuzzThread() && !Checks.initialising();
    }

    private static Pattern patternOf(Object user) {
        if (user instanceof Pattern pattern) {
            return pattern;
        } else if (user instanceof Matcher matcher) {
            return matcher.pattern();
        }
        // The hash code of any other predicate may be the program's code.
        boolean isOfPattern =
                user != null && user.getClass().getName().startsWith(Pattern.class.getName());
        return isOfPattern ? PREDICATES.get(user) : null;
    }
}
