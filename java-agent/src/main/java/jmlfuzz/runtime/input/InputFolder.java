package jmlfuzz.runtime.input;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.guard.Guard;

/**
 * The folder that holds the files of one input. Each input that needs one gets it new and empty.
 */
public final class InputFolder {
    private static Path folder;

    private InputFolder() {}

    public static Path get() throws IOException {
        if (folder == null) {
            // Under the guard its name is fixed, so that the same input takes the same branches.
            folder =
                    Guard.isPresent()
                            ? Files.createDirectories(
                                    Path.of(System.getProperty(Names.SCRATCH_PROPERTY), "files"))
                            : Files.createTempDirectory("jmlfuzz");
        }
        return folder;
    }

    /** After each run. */
    public static void discard() {
        if (folder != null) {
            if (Guard.isPresent()) {
                Guard.clearScratch();
            } else {
                delete(folder.toFile());
            }
            folder = null;
        }
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (int i = 0; children != null && i < children.length; i++) {
            delete(children[i]);
        }
        file.delete();
    }
}
