package jmlfuzz.runtime.stated;

import java.net.IDN;
import java.util.regex.Pattern;
import jmlfuzz.runtime.contract.Computed;
import jmlfuzz.runtime.coverage.Lookups;

/**
 * {@code @Email}. Bean Validation leaves its meaning to the implementation, so this accepts what
 * Hibernate Validator does.
 */
public final class Addresses {
    private static final int LONGEST_MAILBOX = 64;
    private static final int LONGEST_DOMAIN = 255;

    /** The texts that the search is to try. */
    private static final String USUAL = "[a-z0-9._+-]{1,8}@[a-z]{1,8}(\\.[a-z]{2,3})?";

    /** The characters of RFC 5322's atoms but the hyphen, and all beyond ASCII. */
    private static final String LETTERS = "\\p{Alnum}!#$%&'*+/=?^_`{|}~\\x{80}-\\x{ffff}";

    private static final String WORD =
            "(?:[%1$s-]+|\"(?:[%1$s .,:;@()<>\\[\\]-]|\\\\[\\\\\"])+\")".formatted(LETTERS);

    private static final Pattern MAILBOX = Pattern.compile(WORD + "(?:\\." + WORD + ")*");
    private static final Pattern LABEL = Pattern.compile("(?!-)[" + LETTERS + "-]+(?<!-)");
    private static final Pattern NUMERIC = Pattern.compile("\\[\\d{1,3}(?:\\.\\d{1,3}){3}]");

    private Addresses() {}

    /** The empty text passes, as null does. */
    public static boolean isEmail(String text) {
        Lookups.textAndRegex(text, USUAL);
        int at = text.lastIndexOf('@');
        return text.isEmpty()
                || (at >= 0
                        && at <= LONGEST_MAILBOX
                        && MAILBOX.matcher(text.substring(0, at)).matches()
                        && isDomain(text.substring(at + 1)));
    }

    private static boolean isDomain(String domain) {
        if (domain.regionMatches(true, 0, "[IPv6:", 0, "[IPv6:".length())) {
            throw Computed.UNKNOWN;
        } else if (NUMERIC.matcher(domain).matches()) {
            return true;
        }
        for (String label : domain.split("\\.", -1)) {
            if (!LABEL.matcher(label).matches()) {
                return false;
            }
        }
        try {
            return IDN.toASCII(domain).length() <= LONGEST_DOMAIN;
        } catch (IllegalArgumentException unfit) {
            return false;
        }
    }
}
