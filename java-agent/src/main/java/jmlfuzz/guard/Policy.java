package jmlfuzz.guard;

import java.io.File;
import java.net.InetAddress;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** Decides which effects are allowed, and words the refusal of the others. */
final class Policy {
    /** The bit for "rw" in the mode of a RandomAccessFile. */
    private static final int READ_WRITE = 2;

    /** Writing to these harms nothing. SecureRandom writes its seeds to the last two. */
    private static final Set<String> HARMLESS_DEVICES =
            Set.of("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/random", "/dev/urandom");

    private final Scratch scratch;

    Policy(Scratch scratch) {
        this.scratch = scratch;
    }

    /** Replaces a File with its path. Subclasses often override toString to show only the name. */
    static Object withFileAsPath(Object subject) {
        return subject instanceof File file ? file.getPath() : subject;
    }

    /** Null if the effect is allowed; otherwise words that follow "tried to". */
    String refusal(Effect effect, Object subject, Object detail) {
        return switch (effect) {
            case START_PROCESS -> "start the process " + quoted(((String[]) subject)[0]);
            case END_PROCESS -> "end a process";
            case OPEN_SOCKET, OPEN_LOCAL_SOCKET -> "open a socket";
            case LOOK_UP_HOST -> "look up the host " + quoted(host(subject));
            case WRITE -> write(subject);
            case OPEN -> open(subject, detail);
            case CHANGE -> unlessInScratch("change", subject, true);
            case CREATE -> unlessInScratch("create", subject, false);
            // Creating a folder that exists changes nothing, and code often does it to be sure.
            case CREATE_FOLDER ->
                    subject != null && new File(subject.toString()).isDirectory()
                            ? null
                            : unlessInScratch("create", subject, false);
            case CREATE_TEMPORARY -> createTemporary(subject);
            case MOVE -> unlessInScratch("move", subject, false);
            case DELETE -> unlessInScratch("delete", subject, false);
            case LOOK, LIST, ADD_SHUTDOWN_HOOK, READ_VARIABLE, READ_PROPERTY -> null;
        };
    }

    /** {@code how} is a set of {@code OpenOption}s, or the mode of a RandomAccessFile. */
    private String open(Object file, Object how) {
        if (how instanceof Set<?> options) {
            boolean writes =
                    options.contains(StandardOpenOption.WRITE)
                            || options.contains(StandardOpenOption.APPEND);
            String refusal = writes ? write(file) : null;
            return refusal == null && options.contains(StandardOpenOption.DELETE_ON_CLOSE)
                    ? unlessInScratch("delete", file, false)
                    : refusal;
        }
        return how instanceof Integer mode && (mode & READ_WRITE) != 0 ? write(file) : null;
    }

    private String write(Object file) {
        String name = String.valueOf(file);
        // The empty name is the first that a fuzzer tries, and the JDK refuses it by itself.
        return HARMLESS_DEVICES.contains(name) || name.isEmpty()
                ? null
                : unlessInScratch("write", file, true);
    }

    private String createTemporary(Object folder) {
        String name = folder == null ? System.getProperty("java.io.tmpdir") : folder.toString();
        return scratch.admits(new File(name, "temporary"), false)
                ? null
                : "create a file in " + quoted(name);
    }

    private String unlessInScratch(String verb, Object file, boolean followsLink) {
        // A null file is left to the JDK, which throws as it would without the guard.
        return file == null || scratch.admits(new File(file.toString()), followsLink)
                ? null
                : verb + " " + quoted(file.toString());
    }

    private static String host(Object subject) {
        return subject instanceof InetAddress address
                ? address.getHostAddress()
                : String.valueOf(subject);
    }

    /** A generated name may hold control characters, and this text ends up on a terminal. */
    private static String quoted(String name) {
        StringBuilder text = new StringBuilder("`");
        for (char letter : name.toCharArray()) {
            text.append(Character.isISOControl(letter) ? '?' : letter);
        }
        return text.append('`').toString();
    }
}
