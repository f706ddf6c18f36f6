package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;

/** Finds the file that the system would touch, whether or not it exists yet. */
final class RealPaths {
    /** As many as Linux follows. */
    private static final int MOST_LINKS = 40;

    private RealPaths() {}

    /** The entry in its folder, which may be a link. */
    static File entry(File file) throws IOException {
        File absolute = file.getAbsoluteFile();
        String name = absolute.getName();
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            return absolute.getCanonicalFile();
        }
        return new File(absolute.getParentFile().getCanonicalFile(), name);
    }

    /** A canonical path would stop at a link to a missing file, which a write then creates. */
    static File target(File file) throws IOException {
        File entry = entry(file);
        for (int links = 0; isLink(entry); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("too many links");
            }
            File named = Files.readSymbolicLink(entry.toPath()).toFile();
            entry =
                    entry(
                            named.isAbsolute()
                                    ? named
                                    : new File(entry.getParent(), named.getPath()));
        }
        return entry;
    }

    static boolean isLink(File file) {
        try {
            return Files.isSymbolicLink(file.toPath());
        } catch (InvalidPathException noLinkCanHaveThisName) {
            return false;
        }
    }
}
