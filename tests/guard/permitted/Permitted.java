import java.io.*;
import java.net.InetAddress;
import java.nio.file.*;
import java.security.SecureRandom;

/** Nothing here is refused, and no run meets the files of another. */
public class Permitted {
    private static final Path OLD = Path.of("{case}/outside/old.txt");
    private static final Path SETTINGS;

    static {
        try {
            SETTINGS = Files.writeString(Files.createTempDirectory("app").resolve("settings"), "on");
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    //@ ensures \result.equals("on");
    static String initialiserKeepsItsFiles() throws IOException { return Files.readString(SETTINGS); }

    private static boolean hasLooked;

    //@ ensures \result;
    static boolean eachRunStartsClean() throws IOException {
        if (hasLooked) return true;
        hasLooked = true;
        return new File("a/b").mkdirs() && new File("a/b/c").createNewFile()
                && SETTINGS.resolveSibling("log").toFile().createNewFile();
    }

    //@ ensures \result;
    static boolean temporaryFiles() throws IOException {
        Files.move(Files.createTempFile("a", null), Path.of("moved"));
        return File.createTempFile("abc", null).delete();
    }

    static void linkIsClearedWithoutItsTarget() throws IOException {
        Files.createSymbolicLink(Path.of("door"), OLD.getParent());
    }

    static void readsAnywhere() throws IOException {
        Files.createDirectories(OLD.getParent());
        new RandomAccessFile(OLD.toFile(), "r").close();
        Files.copy(OLD, Path.of("copy"));
    }

    static void harmless() throws IOException {
        new FileOutputStream("/dev/null").close();
        new SecureRandom().setSeed(1);
        InetAddress.getByName("127.0.0.1");
    }
}
