package jmlfuzz.kelinci;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The file in which the program finds an input that came over the connection. */
final class InputFile {
    private static final Path MEMORY_BACKED = Paths.get("/dev/shm");
    private static final String PREFIX = "jmlfuzz-";

    private final File file;

    InputFile() throws SetupException {
        try {
            Path folder =
                    Files.isWritable(MEMORY_BACKED)
                            ? Files.createTempDirectory(MEMORY_BACKED, PREFIX)
                            : Files.createTempDirectory(PREFIX);
            file = folder.resolve("input").toFile();
            folder.toFile().deleteOnExit();
            file.deleteOnExit();
        } catch (IOException unwritable) {
            throw new SetupException(
                    "cannot make a temporary folder: " + unwritable,
                    "make room there, or set java.io.tmpdir to a writable folder");
        }
    }

    /**
     * Writes an input and returns the path. The file is opened anew, as the program may delete it.
     */
    String fill(byte[] contents) throws IOException {
        Files.write(file.toPath(), contents);
        return file.getPath();
    }
}
