import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.Set;

/** One way to each side effect. The comment on a line is part of the note that it must get. */
public class Refused {
    private static final String FOLDER = "{case}/outside";
    private static final File OLD = new File(FOLDER, "old.txt");
    private static final File NEW = new File(FOLDER, "new.txt");
    private static final int PORT = Integer.getInteger("port");
    private static final FileTime EPOCH = FileTime.fromMillis(0);

    private static Path own(String name) throws IOException { return Files.createFile(Path.of(name)); }
    private static InetAddress loopback() throws IOException { return InetAddress.getByAddress(new byte[] {127, 0, 0, 1}); }
    private static SecureDirectoryStream<Path> open(String folder) throws IOException { return (SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of(folder)); }
    private static <V extends FileAttributeView> V view(Class<V> type) { return Files.getFileAttributeView(OLD.toPath(), type); }

    static void builder() throws Exception { new ProcessBuilder("touch", NEW.getPath()).start(); } // start the process `touch`
    static void exec() throws Exception { Runtime.getRuntime().exec(new String[] {"touch", NEW.getPath()}); } // start the process
    static void reflection() throws Exception { ProcessBuilder.class.getMethod("start").invoke(new ProcessBuilder("touch", NEW.getPath())); } // start the process
    static void runrac() throws Exception { new ProcessBuilder("runrac", "Refused").start(); } // start the process
    static void signal() { ProcessHandle.of(Long.getLong("bystander")).get().destroy(); } // end a process

    static void connect() throws Exception { new Socket(loopback(), PORT).close(); } // open a socket
    static void url() throws Exception { URI.create("http://127.0.0.1:" + PORT).toURL().openConnection(Proxy.NO_PROXY).connect(); } // open a socket
    static void listen() throws Exception { new ServerSocket(0, 1, loopback()).close(); } // open a socket
    static void datagram() throws Exception { DatagramChannel.open().close(); } // open a socket
    static void asynchronous() throws Exception { AsynchronousSocketChannel.open().close(); } // open a socket
    static void unixSocket() throws Exception { SocketChannel.open(StandardProtocolFamily.UNIX).close(); } // open a socket
    static void lookUp() throws Exception { InetAddress.getByName("localhost"); } // look up the host `localhost`
    static void ownName() throws Exception { InetAddress.getLocalHost(); } // look up the host
    static void reverse() throws Exception { loopback().getHostName(); } // look up the host `127.0.0.1`

    static void stream() throws Exception { new FileOutputStream(OLD).close(); } // write `
    static void randomAccess() throws Exception { new RandomAccessFile(OLD, "rw").setLength(0); } // write `
    static void create() throws Exception { NEW.createNewFile(); } // create `
    static void mkdirs() { new File(NEW, "deeper").mkdirs(); } // create `
    static void temporary() throws Exception { File.createTempFile("new", ".txt", new File(FOLDER)); } // create a file in
    static void delete() { OLD.delete(); } // delete `
    static void subclass() { new File(OLD.getPath()) { public String toString() { return getName(); } }.delete(); } // delete `/
    static void deleteLater() { OLD.deleteOnExit(); } // delete `
    static void renameIn() { OLD.renameTo(new File("taken")); } // move `
    static void renameOut() throws Exception { own("given").toFile().renameTo(NEW); } // create `
    static void touch() { OLD.setLastModified(0); } // change `
    static void readOnly() { OLD.setReadOnly(); } // change `
    static void unreadable() { OLD.setReadable(false); } // change `
    static void unwritable() { OLD.setWritable(false); } // change `
    static void executable() { OLD.setExecutable(true); } // change `

    static void write() throws Exception { Files.writeString(OLD.toPath(), "changed"); } // write `
    static void append() throws Exception { FileChannel.open(OLD.toPath(), APPEND).close(); } // write `
    static void writeLater() throws Exception { AsynchronousFileChannel.open(NEW.toPath(), CREATE, WRITE).close(); } // write `
    static void deleteOnClose() throws Exception { Files.newByteChannel(OLD.toPath(), READ, DELETE_ON_CLOSE).close(); } // delete `
    static void deletePath() throws Exception { Files.deleteIfExists(OLD.toPath()); } // delete `
    static void copy() throws Exception { Files.copy(OLD.toPath(), NEW.toPath()); } // create `
    static void moveIn() throws Exception { Files.move(OLD.toPath(), Path.of("taken")); } // move `
    static void moveOut() throws Exception { Files.move(own("given"), NEW.toPath()); } // create `
    static void folder() throws Exception { Files.createDirectories(NEW.toPath()); } // create `
    static void link() throws Exception { Files.createSymbolicLink(NEW.toPath(), OLD.toPath()); } // create `
    static void hardLink() throws Exception { Files.createLink(Path.of("alias"), OLD.toPath()); } // change `
    static void times() throws Exception { Files.setLastModifiedTime(OLD.toPath(), EPOCH); } // change `
    static void mode() throws Exception { Files.setPosixFilePermissions(OLD.toPath(), Set.of()); } // change `
    static void owner() throws Exception { Files.setOwner(OLD.toPath(), Files.getOwner(OLD.toPath())); } // change `
    static void hide() throws Exception { view(DosFileAttributeView.class).setHidden(true); } // change `
    static void label() throws Exception { view(UserDefinedFileAttributeView.class).write("label", ByteBuffer.allocate(1)); } // change `

    static void writeInOpenFolder() throws Exception { try (var in = open(FOLDER)) { in.newByteChannel(Path.of("new.txt"), Set.of(CREATE, WRITE)); } } // write `
    static void deleteInOpenFolder() throws Exception { try (var in = open(FOLDER)) { in.deleteFile(Path.of("old.txt")); } } // delete `
    static void moveToOpenFolder() throws Exception { try (var from = open("."); var to = open(FOLDER)) { from.move(own("given"), to, Path.of("new.txt")); } } // create `
    static void timesOfOpenFolder() throws Exception { try (var in = open(FOLDER)) { in.getFileAttributeView(BasicFileAttributeView.class).setTimes(EPOCH, EPOCH, null); } } // change `
    static void modeInOpenFolder() throws Exception { try (var in = open(FOLDER)) { in.getFileAttributeView(Path.of("old.txt"), PosixFileAttributeView.class).setPermissions(Set.of()); } } // change `

    static void climb() throws Exception { new FileWriter(Path.of("").toAbsolutePath().relativize(NEW.toPath()).toString()).close(); } // write `../
    static void throughLink() throws Exception { new File(Files.createSymbolicLink(Path.of("door"), Path.of(FOLDER)) + "/old.txt").delete(); } // delete `door/old.txt`
    static void throughDanglingLink() throws Exception { Files.writeString(Files.createSymbolicLink(Path.of("door"), NEW.toPath()), "made"); } // write `door`
    static void scratchItself() throws Exception { Files.delete(Path.of("").toAbsolutePath()); } // delete `
}
