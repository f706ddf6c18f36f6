import java.io.File;

/** Only its rooms are the same on every machine. */
public class Tenant {
    private static final String TOKEN = System.getenv().getOrDefault("TENANT_TOKEN", "");
    private static final boolean IS_LIVE = "live".equals(System.getenv("TENANT_STAGE"));

    public final int rooms = 42;
    public final String region = System.getProperty("tenant.region", "none");

    public static int rent(int rooms) {
        return rooms > 3 ? 900 : 500;
    }

    public static String token() {
        return TOKEN;
    }

    public static int tokenLength() {
        return TOKEN.length();
    }

    public static boolean isLive() {
        return IS_LIVE;
    }

    public static int limit() {
        return Integer.getInteger("tenant.limit", 77);
    }

    public static String user() {
        return System.getProperty("user.name").toUpperCase();
    }

    public static int homeLength() {
        return System.getProperty("user.home").length();
    }

    public static String folder() {
        return new File("").getAbsolutePath();
    }

    public static void knock(String word) {
        if (word.equals(TOKEN)) {
            System.out.println("welcome");
        }
    }

    public static void unlock(int code) {
        if (code == Integer.getInteger("tenant.pin", 0) + 1_000_000) {
            throw new Error();
        }
    }

    public static void complain() {
        throw new Error("refused " + TOKEN);
    }
}
