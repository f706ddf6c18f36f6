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
 * A class file on the class path, with the code source and manifest that a {@code URLClassLoader}
 * would define it with. That loader offers no way to change a class between reading and defining.
 */
public final class ClassOrigin {
    public final byte[] bytes;
    final CodeSource source;

    private final URL file;

    ClassOrigin(URL file, String className) throws IOException {
        this.file = file;
        URLConnection connection = file.openConnection();
        try (InputStream in = connection.getInputStream()) {
            bytes = in.readAllBytes();
        }
        if (connection instanceof JarURLConnection jar) {
            // The signers are known only once the entry has been read to its end.
            source = new CodeSource(jar.getJarFileURL(), jar.getJarEntry().getCodeSigners());
        } else {
            String toRoot = "./" + "../".repeat(className.split("\\.").length - 1);
            source = new CodeSource(new URL(file, toRoot), (CodeSigner[]) null);
        }
    }

    /** The jar's manifest, or null. It gives a package its version, and may seal the package. */
    Manifest manifest() throws IOException {
        // Loaders share an open jar, and one that is closed may have closed it since.
        return file.openConnection() instanceof JarURLConnection jar ? jar.getManifest() : null;
    }
}
