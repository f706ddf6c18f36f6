package jmlfuzz.runtime.input;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import jmlfuzz.guard.Guard;

/**
 * The file that a driver reads. It stays mapped, so an input as long as the last costs no system
 * call.
 */
final class InputFile {
    private final String path;
    private final RandomAccessFile file;
    private MappedByteBuffer content;
    private int length = -1;

    InputFile(String path) {
        this.path = path;
        try {
            Guard.admitFolderOf(new File(path));
            file = new RandomAccessFile(path, "rw");
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    /**
     * Makes the bytes the file's content, and gives the arguments for the driver's {@code main}.
     */
    String[] write(byte[] source, int offset, int newLength) {
        try {
            if (content == null || newLength > content.capacity()) {
                // An interrupt that the program left behind would close the channel.
                Thread.interrupted();
                content =
                        file.getChannel()
                                .map(FileChannel.MapMode.READ_WRITE, 0, 2L * newLength + 4096);
                length = -1;
            }
            if (newLength != length) {
                file.setLength(newLength);
                length = newLength;
            }
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        content.put(0, source, offset, newLength);
        return new String[] {path};
    }
}
