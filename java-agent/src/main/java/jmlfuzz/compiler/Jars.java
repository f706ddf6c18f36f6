package jmlfuzz.compiler;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Classes are kept in jars: as files, their names would depend on the locale's encoding. */
public final class Jars {
    public static final String CLASS = ".class";

    /** Any fixed time will do, so that equal classes give equal jars. */
    private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private Jars() {}

    /** The class files by their names there, in the versions that this JVM would load. */
    static Map<String, byte[]> read(File jar) throws IOException {
        Map<String, byte[]> classes = new TreeMap<>();
        try (JarFile in = new JarFile(jar, false, ZipFile.OPEN_READ, Runtime.version())) {
            for (JarEntry entry : in.versionedStream().toList()) {
                String name = entry.getName();
                if (name.endsWith(CLASS)) {
                    byte[] bytes = in.getInputStream(entry).readAllBytes();
                    classes.put(withoutExtension(name), bytes);
                }
            }
        }
        return classes;
    }

    static String withoutExtension(String classFile) {
        return classFile.substring(0, classFile.length() - CLASS.length());
    }

    public static void write(File jar, Map<String, byte[]> classes) throws IOException {
        try (ZipOutputStream out =
                new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(jar)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> type : classes.entrySet()) {
                ZipEntry entry = new ZipEntry(type.getKey() + CLASS);
                entry.setTimeLocal(TIME);
                out.putNextEntry(entry);
                out.write(type.getValue());
            }
        }
    }
}
