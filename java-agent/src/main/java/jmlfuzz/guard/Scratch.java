package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The one folder that the program may change. */
final class Scratch {
    private final File folder;

    /** A driver's static state is never put back, and may name files of any earlier run. */
    private final boolean isCleared;

    /** The folder of a driver's input file, which is never cleared. */
    private volatile File annex;

    /** What static initialisers made. They will not run again, so it has to stay. */
    private final Set<File> kept = new HashSet<>();

    /** What was there when an initialiser began to write. Null once other code has written. */
    private Set<File> beforeInitialiser;

    private volatile boolean used;
    private volatile Thread clearer;

    Scratch(File folder, boolean isCleared) {
        this.folder = folder;
        this.isCleared = isCleared;
    }

    void annex(File other) {
        annex = other;
    }

    /** Whether a file is below the folder, by its name alone. */
    boolean holds(File file) {
        return isBelow(file, folder) || annex != null && isBelow(file, annex);
    }

    private static boolean isBelow(File file, File parent) {
        return file.getPath().startsWith(parent.getPath() + File.separator);
    }

    /** Tells whether a file may be changed, and if so expects that it will be. */
    boolean admits(File file, boolean followsLink) {
        if (file.getPath().indexOf(0) >= 0) {
            // The JDK refuses such a name before the system sees it.
            return true;
        }
        try {
            File real = followsLink ? RealPaths.target(file) : RealPaths.entry(file);
            if (!holds(real)) {
                return false;
            }
        } catch (IOException nobodyKnowsWhereItLeads) {
            return false;
        }
        if (isCleared) {
            expectChange(Guard.isInInitialiser(new Throwable().getStackTrace()));
        }
        return true;
    }

    boolean isUsed() {
        return used;
    }

    boolean isClearing() {
        return clearer == Thread.currentThread();
    }

    synchronized void clear() {
        expectChange(false);
        used = false;
        clearer = Thread.currentThread();
        try {
            deleteContents(folder);
        } finally {
            clearer = null;
        }
    }

    /** A hook cannot know the name of a temporary file, so listings tell who made what. */
    private synchronized void expectChange(boolean byInitialiser) {
        used = true;
        if (byInitialiser && beforeInitialiser == null) {
            beforeInitialiser = new HashSet<>(contents());
        } else if (!byInitialiser && beforeInitialiser != null) {
            List<File> made = contents();
            made.removeAll(beforeInitialiser);
            kept.addAll(made);
            beforeInitialiser = null;
        }
    }

    private List<File> contents() {
        List<File> files = new ArrayList<>(children(folder));
        for (int i = 0; i < files.size(); i++) {
            files.addAll(children(files.get(i)));
        }
        return files;
    }

    private void deleteContents(File parent) {
        for (File file : children(parent)) {
            if (isFolder(file)) {
                // The program may have taken these rights away.
                file.setReadable(true);
                file.setWritable(true);
                file.setExecutable(true);
                deleteContents(file);
            }
            if (!kept.contains(file)) {
                file.delete();
            }
        }
    }

    private static List<File> children(File parent) {
        File[] files = isFolder(parent) ? parent.listFiles() : null;
        return files == null ? List.of() : List.of(files);
    }

    /** A link may lead out of the scratch folder, and is never followed. */
    private static boolean isFolder(File file) {
        return file.isDirectory() && !RealPaths.isLink(file);
    }
}
