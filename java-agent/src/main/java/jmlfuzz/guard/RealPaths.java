package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;

/**
 * Resolves {@code ..} and symbolic links, to find the file that a system call would touch. The file
 * need not exist yet.
 */
final class RealPaths {
    /** As many as Linux follows. */
    private static final int MOST_LINKS = 40;

    private RealPaths() {}

    /** Resolves the folders of a path but not its last name, as deleting or moving a link does. */
    static File entry(File file) throws IOException {
        File absolute = file.getAbsoluteFile();
        String name = absolute.getName();
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            return absolute.getCanonicalFile();
        }
        return new File(absolute.getParentFile().getCanonicalFile(), name);
    }

    /**
     * Resolves the last name too. {@code getCanonicalFile} is not enough: it stops at a link to a
     * missing file, and a write through that link would create the file.
     */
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
