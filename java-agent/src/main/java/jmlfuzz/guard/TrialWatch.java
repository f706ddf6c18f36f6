package jmlfuzz.guard;

import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import jmlfuzz.guard.Auditor.Reach;

/**
 * The stricter guard for a test that JUnit will later run unguarded, among the user's own files. It
 * is not enough that the test changes nothing now. It must not list folders or look for missing
 * files either: {@code if (file.exists()) file.delete()} is harmless only until the file exists.
 */
final class TrialWatch extends Hook {
    private static final Effect[] EFFECTS = Effect.values();

    /** The JDK looks for optional files of its own in these. */
    private final List<String> systemFolders =
            List.of(System.getProperty("java.home"), "/dev", "/proc", "/sys");

    /**
     * Set while this class is at work, since it looks at files and properties itself and so would
     * re-enter the hooks.
     */
    private final ThreadLocal<Boolean> isJudging = new ThreadLocal<>();

    private final Scratch scratch;
    private final Policy policy;
    private final Auditor auditor;

    private TrialWatch(Scratch scratch, Auditor auditor) {
        this.scratch = scratch;
        this.auditor = auditor;
        policy = new Policy(scratch);
    }

    static void enforce(Scratch scratch, Auditor auditor) {
        install(new TrialWatch(scratch, auditor));
    }

    @Override
    protected void check(int effect, Object subject, Object detail) {
        if (isJudging.get() != null || scratch.isClearing()) {
            return;
        }
        isJudging.set(true);
        try {
            judge(EFFECTS[effect], subject, detail);
        } finally {
            isJudging.remove();
        }
    }

    @Override
    protected Object replaceResult(int effect, Object name, Object result) {
        if (isJudging.get() != null) {
            return result;
        }
        isJudging.set(true);
        try {
            return EFFECTS[effect] == Effect.READ_VARIABLE
                    ? auditor.readVariable((String) name, result)
                    : auditor.readProperty((String) name, result);
        } finally {
            isJudging.remove();
        }
    }

    private void judge(Effect effect, Object subject, Object detail) {
        if (subject instanceof Path path && path.getFileSystem() != FileSystems.getDefault()) {
            return;
        }
        Reach reach =
                switch (effect) {
                    case START_PROCESS, END_PROCESS -> Reach.PROCESS;
                    case OPEN_SOCKET, LOOK_UP_HOST -> Reach.NETWORK;
                    default -> Reach.CHANGE;
                };
        if (reach == Reach.NETWORK && auditor.allowsNetwork()) {
            return;
        }
        Object named = Policy.withFileAsPath(subject);
        // Policy allows creating a folder that exists. But a folder of the project may be missing
        // from a fresh clone, where the test would create it.
        boolean makesRelativeFolder =
                effect == Effect.CREATE_FOLDER
                        && named != null
                        && !new File(named.toString()).isAbsolute();
        if (makesRelativeFolder || policy.refusal(effect, named, detail) != null) {
            auditor.reached(reach);
            throw new Error("jmlfuzz stopped a side effect");
        } else if (effect == Effect.ADD_SHUTDOWN_HOOK && subject != null) {
            auditor.addedShutdownHook((Thread) subject);
        } else if (named != null && isSearch(effect, named.toString())) {
            auditor.reached(Reach.SEARCH);
        }
    }

    private boolean isSearch(Effect effect, String name) {
        if (effect != Effect.LIST && effect != Effect.LOOK && effect != Effect.OPEN) {
            return false;
        }
        Path path;
        try {
            path = Path.of(name).toAbsolutePath().normalize();
        } catch (InvalidPathException noFileHasThisName) {
            return false;
        }
        return (effect == Effect.LIST || !path.toFile().exists())
                && !scratch.holds(path.toFile())
                && systemFolders.stream().noneMatch(path::startsWith)
                && !isLoadingClasses();
    }

    private static boolean isLoadingClasses() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getClassName().startsWith("jdk.internal.loader.")) {
                return true;
            }
        }
        return false;
    }
}
