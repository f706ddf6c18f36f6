import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntPredicate;

/** Its arguments need stubs, lambdas and files, and one result rests on identity hashes. */
public class Tolls {
    public interface Rates {
        int perAxle();

        boolean isNight();
    }

    private Tolls() {}

    public static int due(Rates rates) {
        return rates.isNight() ? rates.perAxle() / 2 : rates.perAxle();
    }

    public static String lane(IntPredicate isOpen) {
        return isOpen.test(1) ? "left" : "right";
    }

    public static long logged(Path log) throws IOException {
        return Files.isRegularFile(log) ? Files.size(log) : -1;
    }

    public static void clear(Path log) throws IOException {
        if (Files.isRegularFile(log)) {
            Files.delete(log);
        }
    }

    public static boolean northFirst() {
        return System.identityHashCode("north") < System.identityHashCode("south");
    }
}
