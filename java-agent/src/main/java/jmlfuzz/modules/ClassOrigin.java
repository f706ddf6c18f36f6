package jmlfuzz.modules;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.jar.Manifest;

/**
 * A class file on the class path, with what a {@code URLClassLoader} would take from its jar. That
 * loader has no way to change a class between reading and defining it.
 */
public final class ClassOrigin {
    public final byte[] bytes;
    final CodeSource source;

    /** Null for a class in a folder. */
    private final JarURLConnection jar;

    ClassOrigin(URL file, String className) throws IOException {
        URLConnection connection = file.openConnection();
        try (InputStream in = connection.getInputStream()) {
            bytes = in.readAllBytes();
        }
        if (connection instanceof JarURLConnection inJar) {
            jar = inJar;
            // The signers are known only once the entry has been read to its end.
            source = new CodeSource(jar.getJarFileURL(), jar.getJarEntry().getCodeSigners());
        } else {
            jar = null;
            String toRoot = "./" + "../".repeat(className.split("\\.").length - 1);
            source = new CodeSource(new URL(file, toRoot), (CodeSigner[]) null);
        }
    }

    /** Null if there is none. It gives a package its version, and may seal it. */
    Manifest manifest() throws IOException {
        return jar == null ? null : jar.getManifest();
    }
}
