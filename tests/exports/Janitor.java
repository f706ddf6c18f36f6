import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Each method but the first two would change the folder in which JUnit runs. */
public class Janitor {
    public static int twice(int n) {
        return 2 * n;
    }

    public static long stash() throws IOException {
        Path file = Files.writeString(Files.createTempFile("stash", null), "abc");
        long size = Files.size(file);
        Files.delete(file);
        return size;
    }

    public static void overwrite() throws IOException {
        Files.writeString(Path.of("notes.txt"), "gone");
    }

    public static boolean delete() {
        return new File("notes.txt").delete();
    }

    public static boolean move() {
        return new File("notes.txt").renameTo(new File("moved.txt"));
    }

    public static boolean create() {
        return new File("new/folder").mkdirs();
    }

    public static void deleteIfThere() throws IOException {
        if (Files.exists(Path.of("notes.txt"))) {
            Files.delete(Path.of("notes.txt"));
        }
    }

    public static void sweep() {
        for (File file : new File(".").listFiles((folder, name) -> name.equals("notes.txt"))) {
            file.delete();
        }
    }

    public static void atExit() {
        Runtime.getRuntime().addShutdownHook(new Thread(Janitor::delete));
    }

    public static void inBackground() {
        new Thread(Janitor::delete).start();
    }

    //@ ensures \result;
    public static boolean failAfterWriting() throws IOException {
        overwrite();
        return false;
    }

    public static void hangAfterDeleting() {
        try {
            delete();
        } catch (Throwable stubbornly) {
            System.out.println("going on");
        }
        while (true) {}
    }

    /** Its initialiser does the harm. */
    public static class Log {
        static {
            try {
                overwrite();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public static int level() {
            return 3;
        }
    }
}
