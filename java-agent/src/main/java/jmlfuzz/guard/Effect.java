package jmlfuzz.guard;

/**
 * What a JDK method is about to do. Its hook passes a <em>subject</em>, which is a file unless
 * stated otherwise, and for some effects a <em>detail</em>.
 */
enum Effect {
    /** The subject is the command line. */
    START_PROCESS,
    END_PROCESS,
    OPEN_SOCKET,
    /** Opens a Unix domain socket, whose address is a file. */
    OPEN_LOCAL_SOCKET,
    /** The subject is a name or an address. */
    LOOK_UP_HOST,
    WRITE,
    /** The detail is the set of options, or the mode of a RandomAccessFile. */
    OPEN,
    /** Sets attributes, or makes a hard link through which the file could be written. */
    CHANGE,
    /** Creates or replaces an entry of a folder. A symbolic link of that name is not followed. */
    CREATE,
    CREATE_FOLDER,
    /** Creates a temporary file. The subject is its folder, or null for {@code java.io.tmpdir}. */
    CREATE_TEMPORARY,
    MOVE,
    DELETE,
    /** Reads a file or its attributes. This effect and those below are hooked only in trials. */
    LOOK,
    LIST,
    /** The subject is the thread. */
    ADD_SHUTDOWN_HOOK,
    /** The subject is the name of the environment variable, or null for all of them. */
    READ_VARIABLE,
    READ_PROPERTY;

    /** Whether the hook comes at the end of the method, and may replace its result. */
    boolean replacesResult() {
        return this == READ_VARIABLE || this == READ_PROPERTY;
    }
}
