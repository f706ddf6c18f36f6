package jmlfuzz.rac;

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
import jmlfuzz.link.Reply;

/** Finds and disables the methods that OpenJML has compiled to code which the JVM refuses. */
final class Verifier {
    /** Only the message of a VerifyError says where the fault is. */
    private static final Pattern PLACE =
            Pattern.compile("Location:\\s+([^\\s.]+)\\.(\\S+) @(\\d+)");

    private final Path classes;
    private final URL[] classPath;
    private final Set<String> disabled = new HashSet<>();
    private final List<Refusal> refusals = new ArrayList<>();

    private record Refusal(String source, String className, int line) {}

    Verifier(Path classes, URL[] classPath) {
        this.classes = classes;
        this.classPath = classPath;
    }

    Reply verify(List<String> names) throws IOException {
        for (String name : names) {
            VerifyError error = link(name);
            while (error != null && disableCulprit(error)) {
                error = link(name);
            }
            if (error != null) {
                refusals.add(new Refusal(new ClassFile(classes, name).source(), name, 0));
            }
        }
        Reply reply = new Reply().integer(refusals.size());
        for (Refusal refusal : refusals) {
            reply.text(refusal.source).text(refusal.className).integer(refusal.line);
        }
        return reply;
    }

    /** Each try needs a new loader, which reads the class files as they are by then. */
    private VerifyError link(String name) throws IOException {
        try (URLClassLoader loader = new URLClassLoader(classPath)) {
            // Asking for its methods verifies a class, and runs no initialiser.
            Class.forName(name, false, loader).getDeclaredMethods();
            return null;
        } catch (VerifyError refused) {
            return refused;
        } catch (ClassNotFoundException | LinkageError reportedIfEverCalled) {
            return null;
        }
    }

    private boolean disableCulprit(VerifyError error) throws IOException {
        Matcher place = PLACE.matcher(String.valueOf(error.getMessage()));
        if (!place.find() || !disabled.add(place.group(1) + "." + place.group(2))) {
            return false;
        }
        ClassFile file = new ClassFile(classes, place.group(1));
        int line = file.lineAt(place.group(2), Integer.parseInt(place.group(3)));
        refusals.add(new Refusal(file.source(), place.group(1), line));
        file.disable(place.group(2));
        return true;
    }
}
