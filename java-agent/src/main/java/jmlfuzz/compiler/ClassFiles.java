package jmlfuzz.compiler;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.JdkClasses;
import jmlfuzz.instrument.SpawnRedirector;
import jmlfuzz.link.Json;
import org.objectweb.asm.Opcodes;

/** Gathers the classes of a program that was given as jars, class folders or class files. */
final class ClassFiles {
    private static final int MAGIC = 0xCAFEBABE;

    /** By the names inside the files, so a given folder need not be the root of the packages. */
    final Map<String, byte[]> classes = new TreeMap<>();

    private final List<Json> unreadable = new ArrayList<>();
    private final List<String> ofJdk = new ArrayList<>();

    /** The classes that are compiled for a later JDK than this one. */
    private final List<Json> tooNew = new ArrayList<>();

    /** As on a class path, the first class of a name hides the others. */
    void add(File entry) {
        try {
            boolean isJar = entry.isFile() && !isClassFile(entry.toPath());
            for (Map.Entry<String, byte[]> file :
                    (isJar ? Jars.read(entry) : readFiles(entry.toPath())).entrySet()) {
                try {
                    addClass(file.getKey(), file.getValue());
                } catch (RuntimeException malformed) {
                    refuse(entry, file.getKey(), "it is no valid class file");
                }
            }
        } catch (IOException | UncheckedIOException failure) {
            refuse(entry, null, String.valueOf(failure.getMessage()));
        }
    }

    Json report() {
        return new Json()
                .put("classes", classes.size())
                .put("of_jdk", ofJdk)
                .put("too_new", tooNew)
                .put("unreadable", unreadable);
    }

    private void addClass(String path, byte[] bytes) {
        // META-INF holds classes for other versions of Java, and macOS adds files like ._A.class.
        if (path.endsWith("-info") || path.startsWith("META-INF/") || ("/" + path).contains("/.")) {
            return;
        }
        ByteBuffer header = ByteBuffer.wrap(bytes);
        if (header.getInt() != MAGIC) {
            throw new IllegalArgumentException();
        }
        String name = ClassVersions.outline(bytes).getClassName();
        int release = ClassVersions.release(bytes);
        if (JdkClasses.contains(name)) {
            ofJdk.add(name);
        } else if (release > Runtime.version().feature()) {
            tooNew.add(new Json().put("class", name).put("release", release));
        } else {
            if (header.getChar(ClassVersions.MAJOR_VERSION_OFFSET) < Opcodes.V1_5) {
                // The hook in initialisers loads a class as a constant, which older files may not
                // do.
                header.putChar(ClassVersions.MAJOR_VERSION_OFFSET, (char) Opcodes.V1_5);
            }
            classes.putIfAbsent(name, SpawnRedirector.redirect(bytes));
        }
    }

    private void refuse(File entry, String name, String reason) {
        unreadable.add(
                new Json().put("entry", entry.getPath()).put("class", name).put("reason", reason));
    }

    private static boolean isClassFile(Path file) {
        return file.toString().endsWith(Jars.CLASS);
    }

    private static Map<String, byte[]> readFiles(Path top) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        Path root = Files.isDirectory(top) ? top : top.getParent();
        try (Stream<Path> paths = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : paths.filter(ClassFiles::isClassFile).toList()) {
                String name = root.relativize(file).toString();
                files.put(Jars.withoutExtension(name), Files.readAllBytes(file));
            }
        }
        return files;
    }
}
