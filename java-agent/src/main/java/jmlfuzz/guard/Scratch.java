package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The scratch folder: the one place in which the program may change files. */
final class Scratch {
    private final File folder;

    /** False for a driver, whose static state is never restored and may name any earlier file. */
    private final boolean isClearedBetweenRuns;

    /**
     * The folder of a driver's input file, or null. It may be changed too, and is never cleared.
     */
    private volatile File inputFolder;

    /** These files survive clearing, since a static initialiser will not run again to make them. */
    private final Set<File> madeByInitialisers = new HashSet<>();

    /** The folder's files when an initialiser began to write. Null once other code has written. */
    private Set<File> beforeInitialiser;

    private volatile boolean used;
    private volatile Thread clearingThread;

    Scratch(File folder, boolean isClearedBetweenRuns) {
        this.folder = folder;
        this.isClearedBetweenRuns = isClearedBetweenRuns;
    }

    void setInputFolder(File other) {
        inputFolder = other;
    }

    /** Whether a file is inside the scratch or the input folder. Links are not resolved. */
    boolean holds(File file) {
        return isBelow(file, folder) || inputFolder != null && isBelow(file, inputFolder);
    }

    private static boolean isBelow(File file, File parent) {
        return file.getPath().startsWith(parent.getPath() + File.separator);
    }

    /** Whether a file may be changed. If so, this also notes that the folder will need clearing. */
    boolean admits(File file, boolean followsLink) {
        if (file.getPath().indexOf(0) >= 0) {
            // The JDK refuses a name with a NUL character before it makes a system call.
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
        if (isClearedBetweenRuns) {
            expectChange(Guard.isInInitialiser(new Throwable().getStackTrace()));
        }
        return true;
    }

    boolean isUsed() {
        return used;
    }

    boolean isClearing() {
        return clearingThread == Thread.currentThread();
    }

    synchronized void clear() {
        expectChange(false);
        used = false;
        clearingThread = Thread.currentThread();
        try {
            deleteContents(folder);
        } finally {
            clearingThread = null;
        }
    }

    /**
     * Notes who is about to write. A hook does not learn the name of a temporary file, so the files
     * of initialisers are found by listing the folder before and after they write.
     */
    private synchronized void expectChange(boolean byInitialiser) {
        used = true;
        if (byInitialiser && beforeInitialiser == null) {
            beforeInitialiser = new HashSet<>(contents());
        } else if (!byInitialiser && beforeInitialiser != null) {
            List<File> made = contents();
            made.removeAll(beforeInitialiser);
            madeByInitialisers.addAll(made);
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
                // The program may have removed the permissions that deleting needs.
                file.setReadable(true);
                file.setWritable(true);
                file.setExecutable(true);
                deleteContents(file);
            }
            if (!madeByInitialisers.contains(file)) {
                file.delete();
            }
        }
    }

    private static List<File> children(File parent) {
        File[] files = isFolder(parent) ? parent.listFiles() : null;
        return files == null ? List.of() : List.of(files);
    }

    /** False for a symbolic link, which may lead out of the scratch folder. */
    private static boolean isFolder(File file) {
        return file.isDirectory() && !RealPaths.isLink(file);
    }
}
