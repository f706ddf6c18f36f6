package jmlfuzz.guard;

import static jmlfuzz.guard.Operand.NONE;
import static jmlfuzz.guard.Operand.VIEWED_FILE;
import static jmlfuzz.guard.Operand.VIEWED_IN_STREAM;
import static jmlfuzz.guard.Operand.inStream;
import static jmlfuzz.guard.Operand.integer;
import static jmlfuzz.guard.Operand.reference;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The list of the JDK methods to patch. They are the last Java methods before the system calls, so
 * libraries and reflection pass through them too.
 */
final class HookPoints {
    private static final String STRING = "Ljava/lang/String;";
    private static final String PATH = "Ljava/nio/file/Path;";

    /** Newer JDKs for macOS have this class, which sets a file's times by a call of its own. */
    private static final String VIEWS_OF_MACOS = "sun/nio/fs/BsdFileAttributeViews";

    private static final String OPTIONS = PATH + "Ljava/util/Set;";

    private final Map<String, List<HookPoint>> byClass = new LinkedHashMap<>();
    private List<HookPoint> current;

    private HookPoints() {}

    /** The hook points, by the internal name of their class. */
    static Map<String, List<HookPoint>> all(boolean isForTrials) {
        HookPoints points = new HookPoints();
        points.processes();
        points.network();
        points.files();
        points.paths();
        points.attributes();
        points.directoryStreams();
        if (isForTrials) {
            points.observedInTrials();
            points.settings();
        }
        return points.byClass;
    }

    private void processes() {
        in("java/lang/ProcessImpl").at("start([" + STRING, Effect.START_PROCESS, reference(0));
        in("java/lang/ProcessHandleImpl").at("destroyProcess(", Effect.END_PROCESS, NONE);
    }

    private void network() {
        in("sun/nio/ch/Net");
        at("socket(", Effect.OPEN_SOCKET, NONE);
        at("serverSocket(", Effect.OPEN_SOCKET, NONE);
        in("sun/nio/ch/UnixDomainSockets").at("socket(", Effect.OPEN_LOCAL_SOCKET, NONE);
        in("java/net/InetAddress");
        at("isReachable(", Effect.OPEN_SOCKET, NONE);
        // Refuses a look-up before it reaches the JDK's address cache, so that the error is not
        // thrown while a cache entry is locked or half made.
        at("getAllByName0(" + STRING, Effect.LOOK_UP_HOST, reference(0));
        at("getAddressesFromNameService(" + STRING, Effect.LOOK_UP_HOST, reference(0));
        at("getHostFromNameService(Ljava/net/InetAddress;", Effect.LOOK_UP_HOST, reference(0));
    }

    private void files() {
        in("java/io/FileOutputStream").at("open(" + STRING, Effect.WRITE, reference(1));
        in("java/io/RandomAccessFile");
        at("open(" + STRING + "I", Effect.OPEN, reference(1), integer(2));
        in("java/io/File");
        at("createNewFile(", Effect.CREATE, reference(0));
        at("mkdir(", Effect.CREATE_FOLDER, reference(0));
        at("delete(", Effect.DELETE, reference(0));
        at("deleteOnExit(", Effect.DELETE, reference(0));
        at("renameTo(", Effect.MOVE, reference(0));
        at("renameTo(", Effect.CREATE, reference(1));
        String inFolder = "createTempFile(" + STRING + STRING + "Ljava/io/File;";
        at(inFolder, Effect.CREATE_TEMPORARY, reference(2));
        at("setLastModified(", Effect.CHANGE, reference(0));
        at("setReadOnly(", Effect.CHANGE, reference(0));
        at("setReadable(ZZ", Effect.CHANGE, reference(0));
        at("setWritable(ZZ", Effect.CHANGE, reference(0));
        at("setExecutable(ZZ", Effect.CHANGE, reference(0));
    }

    private void paths() {
        in("sun/nio/fs/UnixFileSystemProvider");
        at("newByteChannel(" + OPTIONS, Effect.OPEN, reference(1), reference(2));
        at("newFileChannel(" + OPTIONS, Effect.OPEN, reference(1), reference(2));
        at("newAsynchronousFileChannel(" + OPTIONS, Effect.OPEN, reference(1), reference(2));
        at("implDelete(" + PATH, Effect.DELETE, reference(1));
        at("copy(" + PATH + PATH, Effect.CREATE, reference(2));
        at("move(" + PATH + PATH, Effect.MOVE, reference(1));
        at("move(" + PATH + PATH, Effect.CREATE, reference(2));
        at("createDirectory(" + PATH, Effect.CREATE_FOLDER, reference(1));
        at("createSymbolicLink(" + PATH, Effect.CREATE, reference(1));
        at("createLink(" + PATH + PATH, Effect.CREATE, reference(1));
        at("createLink(" + PATH + PATH, Effect.CHANGE, reference(2));
    }

    private void attributes() {
        in("sun/nio/fs/UnixFileAttributeViews$Basic").at("setTimes(", Effect.CHANGE, VIEWED_FILE);
        if (System.getProperty("os.name").startsWith("Mac")
                && Object.class.getResource("/" + VIEWS_OF_MACOS + ".class") != null) {
            in(VIEWS_OF_MACOS).at("setTimes(", Effect.CHANGE, reference(0));
        }
        in("sun/nio/fs/UnixFileAttributeViews$Posix");
        at("setMode(", Effect.CHANGE, VIEWED_FILE);
        at("setOwners(", Effect.CHANGE, VIEWED_FILE);
        in("sun/nio/fs/UnixUserDefinedFileAttributeView");
        at("write(", Effect.CHANGE, VIEWED_FILE);
        at("delete(", Effect.CHANGE, VIEWED_FILE);
        if ("Linux".equals(System.getProperty("os.name"))) {
            in("sun/nio/fs/LinuxDosFileAttributeView");
            at("updateDosAttribute(", Effect.CHANGE, VIEWED_FILE);
        }
    }

    private void directoryStreams() {
        in(Operand.STREAM);
        at("newByteChannel(" + OPTIONS, Effect.OPEN, inStream(0, 1), reference(2));
        at("implDelete(" + PATH, Effect.DELETE, inStream(0, 1));
        at("move(" + PATH, Effect.MOVE, inStream(0, 1));
        at("move(" + PATH, Effect.CREATE, inStream(2, 3));
        in(Operand.STREAM_VIEW).at("setTimes(", Effect.CHANGE, VIEWED_IN_STREAM);
        in(Operand.STREAM + "$PosixFileAttributeViewImpl");
        at("setPermissions(", Effect.CHANGE, VIEWED_IN_STREAM);
        at("setOwners(", Effect.CHANGE, VIEWED_IN_STREAM);
    }

    /** Hooks public methods where possible, since the ones that they call vary between JDKs. */
    private void observedInTrials() {
        in("java/io/FileInputStream").at("open(" + STRING, Effect.LOOK, reference(1));
        in("java/io/File").at("normalizedList(", Effect.LIST, reference(0));
        at("mkdirs(", Effect.CREATE_FOLDER, reference(0));
        for (String name :
                List.of(
                        "exists",
                        "isFile",
                        "isDirectory",
                        "canRead",
                        "canWrite",
                        "canExecute",
                        "length",
                        "lastModified")) {
            at(name + "(", Effect.LOOK, reference(0));
        }
        in("java/nio/file/Files").at("newDirectoryStream(", Effect.LIST, reference(0));
        at("createDirectories(", Effect.CREATE_FOLDER, reference(0));
        for (String name :
                List.of(
                        "exists",
                        "notExists",
                        "isRegularFile",
                        "isDirectory",
                        "isReadable",
                        "isWritable",
                        "isExecutable",
                        "readAttributes",
                        "copy")) {
            at(name + "(" + PATH, Effect.LOOK, reference(0));
        }
        in("java/lang/Runtime").at("addShutdownHook(", Effect.ADD_SHUTDOWN_HOOK, reference(1));
    }

    private void settings() {
        in("java/lang/System");
        at("getenv(" + STRING, Effect.READ_VARIABLE, reference(0));
        at("getenv()", Effect.READ_VARIABLE, NONE);
        at("getProperty(", Effect.READ_PROPERTY, reference(0));
        at("getProperties(", Effect.READ_PROPERTY, NONE);
    }

    private HookPoints in(String owner) {
        current = byClass.get(owner);
        if (current == null) {
            current = new ArrayList<>();
            byClass.put(owner, current);
        }
        return this;
    }

    private void at(String method, Effect effect, Operand subject) {
        at(method, effect, subject, NONE);
    }

    private void at(String method, Effect effect, Operand subject, Operand detail) {
        current.add(new HookPoint(method, effect, subject, detail));
    }
}
