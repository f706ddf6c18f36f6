package jmlfuzz.worker;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lets a fuzz test read its project's files by relative paths, as it can under Maven or Gradle. A
 * JVM cannot change its working folder, and the generated calls that share this JVM need an empty
 * one. So that folder holds a link to each of the project's entries while the test has its turn.
 */
final class ProjectLinks {
    /** A folder with more entries is no project's, and would make each turn slow. */
    private static final int MOST_LINKS = 200;

    private static final List<Path> LINKS = new ArrayList<>();

    private ProjectLinks() {}

    /** Null only removes the links. */
    static void pointAt(String folder) throws IOException {
        for (Path link : LINKS) {
            if (Files.isSymbolicLink(link)) {
                Files.delete(link);
            }
        }
        LINKS.clear();
        File[] entries = folder == null ? null : new File(folder).listFiles();
        if (entries == null || entries.length > MOST_LINKS) {
            return;
        }
        Arrays.sort(entries);
        for (File entry : entries) {
            Path link = Path.of(entry.getName());
            if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                LINKS.add(Files.createSymbolicLink(link, entry.toPath()));
            }
        }
    }
}
