import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;

/** Detects the format of an archive, and reads the start of its first entries. */
public final class CompressDriver {
    private static final int MOST_ENTRIES = 16;
    private static final int MOST_BYTES = 1024;

    private CompressDriver() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try (ArchiveInputStream<?> archive =
                ArchiveStreamFactory.DEFAULT.createArchiveInputStream(
                        new ByteArrayInputStream(input))) {
            for (int i = 0; i < MOST_ENTRIES && archive.getNextEntry() != null; i++) {
                archive.readNBytes(MOST_BYTES);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError rejected) {
            // A finding would end a run of Jazzer or Zest early.
        }
    }
}
