package jmlfuzz.compiler;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Classes are kept in jars: as files, their names would depend on the locale's encoding. */
final class Jars {
    private Jars() {}

    static void write(File jar, Map<String, byte[]> classes) throws IOException {
        try (ZipOutputStream out =
                new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(jar)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> type : classes.entrySet()) {
                out.putNextEntry(new ZipEntry(type.getKey() + ".class"));
                out.write(type.getValue());
            }
        }
    }
}
