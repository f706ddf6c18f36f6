package jmlfuzz.guard;

/** What a JDK method is about to do. Unless said otherwise, its subject is a file. */
enum Effect {
    /** The subject is the command line. */
    START_PROCESS,
    END_PROCESS,
    OPEN_SOCKET,
    /** Its address is a file. */
    OPEN_LOCAL_SOCKET,
    /** The subject is a name or an address. */
    LOOK_UP_HOST,
    WRITE,
    /** The detail is the set of options, or the mode of a RandomAccessFile. */
    OPEN,
    /** Sets attributes, or makes a hard link through which the file could be written. */
    CHANGE,
    /** Puts something under the name itself, without following a link of that name. */
    CREATE,
    CREATE_FOLDER,
    /** The subject is the folder, or null for the temporary one. */
    CREATE_TEMPORARY,
    MOVE,
    DELETE,
    /** Reads a file, or asks about it. This and the following are only heard of in trials. */
    LOOK,
    LIST,
    /** The subject is the thread. */
    ADD_SHUTDOWN_HOOK,
    /** The subject is the name, or null for all. */
    READ_VARIABLE,
    READ_PROPERTY;

    /** Whether the hook comes at the end of the method, and may replace its result. */
    boolean isAnswered() {
        return this == READ_VARIABLE || this == READ_PROPERTY;
    }
}
