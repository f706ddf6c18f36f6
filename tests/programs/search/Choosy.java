/** Its factories refuse their simplest arguments, and nearly all random ones. */
public final class Choosy {
    private final int month;
    private final int day;

    private Choosy(int month, int day) {
        this.month = month;
        this.day = day;
    }

    /** @throws IllegalArgumentException if there is no such day */
    public static Choosy of(int year, int month, int day) {
        if (year < 1583 || year > 1600 || month < 1 || month > 12 || day < 1 || day > 28) throw new IllegalArgumentException();
        return new Choosy(month, day);
    }

    /** @throws IllegalArgumentException unless the text is like "1.2/3:4" */
    public static Choosy parse(String text) {
        int at = digits(text, 0);
        at = digits(text, expect(text, at, '.'));
        at = digits(text, expect(text, at, '/'));
        at = digits(text, expect(text, at, ':'));
        assert at < text.length(); // finds assertion
        throw new IllegalArgumentException();
    }

    /** It hits the parser's counters any number of times. */
    public boolean isList(String text) {
        try {
            for (int at = digits(text, 0); ; ) at = digits(text, expect(text, at, ','));
        } catch (IllegalArgumentException end) {
            return text.length() > day;
        }
    }

    /** It is only called if all of six objects could be built. */
    public int sum(Choosy a, Choosy b, Choosy c, Choosy d, Choosy e) {
        return month + a.month + b.month + c.month + d.month + e.month;
    }

    private static int digits(String text, int start) {
        int at = start;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') at++;
        if (at == start) throw new IllegalArgumentException();
        return at;
    }

    private static int expect(String text, int at, char wanted) {
        if (at == text.length() || text.charAt(at) != wanted) throw new IllegalArgumentException();
        return at + 1;
    }
}
