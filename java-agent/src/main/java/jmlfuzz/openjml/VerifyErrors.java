package jmlfuzz.openjml;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmlfuzz.link.Json;

/** Finds and disables the methods that OpenJML has compiled to code which the JVM refuses. */
final class VerifyErrors {
    /** The class, method and offset of a fault, which only the message of a VerifyError gives. */
    private static final Pattern LOCATION =
            Pattern.compile("Location:\\s+([^\\s.]+)\\.(\\S+) @(\\d+)");

    private final Path classes;
    private final URL[] classPath;
    private final Set<String> disabled = new HashSet<>();
    private final List<Json> refusals = new ArrayList<>();

    VerifyErrors(Path classes, URL[] classPath) {
        this.classes = classes;
        this.classPath = classPath;
    }

    /** Gives the methods and classes that were refused. */
    List<Json> isolate(List<String> names) throws IOException {
        for (String name : names) {
            VerifyError error = link(name);
            while (error != null && disableCulprit(error)) {
                error = link(name);
            }
            if (error != null) {
                addRefusal(new ClassFile(classes, name).source(), name, 0);
            }
        }
        return refusals;
    }

    private void addRefusal(String source, String className, int line) {
        refusals.add(new Json().put("source", source).put("class", className).put("line", line));
    }

    /**
     * Null if the class verifies. Each attempt needs a new loader, to read the changed class files.
     */
    private VerifyError link(String name) throws IOException {
        try (URLClassLoader loader = new URLClassLoader(classPath)) {
            // Reflecting on a class's methods makes the JVM verify it, but not initialise it.
            Class.forName(name, false, loader).getDeclaredMethods();
            return null;
        } catch (VerifyError refused) {
            return refused;
        } catch (ClassNotFoundException | LinkageError reportedIfEverCalled) {
            return null;
        }
    }

    private boolean disableCulprit(VerifyError error) throws IOException {
        Matcher location = LOCATION.matcher(String.valueOf(error.getMessage()));
        if (!location.find() || !disabled.add(location.group(1) + "." + location.group(2))) {
            return false;
        }
        ClassFile file = new ClassFile(classes, location.group(1));
        int line = file.lineAt(location.group(2), Integer.parseInt(location.group(3)));
        addRefusal(file.source(), location.group(1), line);
        file.disable(location.group(2));
        return true;
    }
}
