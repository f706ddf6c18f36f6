package legacy;

/** Saved in KOI8-R, and with a name that Java 9 took away. */
final class Words {
    private Words() {}

    static String day() {
        String _ = "Ä";
        return _;
    }
}
