package jmlfuzz.kelinci.instrument;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jmlfuzz.generated.kelinci.InstrumentForAfl;
import jmlfuzz.instrument.JdkClasses;
import jmlfuzz.kelinci.SetupException;
import jmlfuzz.link.Json;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;

/**
 * The JVM behind {@code jmlfuzz instrument}. It writes to a staging path, from which the Rust
 * process moves the result into place.
 */
public final class InstrumentMain {
    private static final Pattern SERVER =
            Pattern.compile("(jmlfuzz/kelinci|edu/cmu/sv/kelinci)/[^/]+\\.class");

    /** The files of a jar's signature. They are dropped, since the classes no longer match them. */
    private static final Pattern SIGNATURE =
            Pattern.compile("(?i)META-INF/[^/]+\\.(SF|RSA|DSA|EC)");

    private InstrumentMain() {}

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        link.send(Reply.of(answer(InstrumentForAfl.read(link.receive()))));
    }

    private static Json answer(InstrumentForAfl request) {
        String input = request.input();
        try {
            return instrument(Path.of(input), Path.of(request.staging()), request.asJar());
        } catch (SetupException wrong) {
            return failure(wrong.getMessage(), wrong.help);
        } catch (IOException | UncheckedIOException unreadable) {
            return failure(
                    "cannot instrument " + input + ": " + unreadable,
                    "give -i a readable class file, folder or jar");
        } catch (InvalidPathException unnameable) {
            return failure(unnameable.getMessage(), "use a UTF-8 locale, as with LC_ALL=C.UTF-8");
        }
    }

    private static Json failure(String cause, String help) {
        return new Json().put("cause", cause).put("help", help);
    }

    private static Json instrument(Path input, Path staging, boolean asJar)
            throws IOException, SetupException {
        Map<String, byte[]> entries = read(input);
        entries.keySet().removeIf(SERVER.asMatchPredicate().or(SIGNATURE.asMatchPredicate()));
        List<String> warnings = new ArrayList<>();
        int classes = 0;
        int ofJdk = 0;
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            String name = entry.getKey();
            if (name.endsWith(".class") && !name.endsWith("module-info.class")) {
                ofJdk += JdkClasses.contains(ClassProbes.read(name, entry.getValue()).name) ? 1 : 0;
                entry.setValue(ClassProbes.instrument(name, entry.getValue(), warnings));
                classes++;
            }
        }
        if (classes == 0) {
            throw new SetupException(
                    input + " holds no class file", "compile with javac, and give -i its output");
        } else if (ofJdk == classes) {
            return new Json().put("is_jdk", true);
        }
        File agent = new File(System.getProperty("java.class.path"));
        entries.putAll(Archives.readJar(agent, SERVER.asMatchPredicate()));
        if (asJar) {
            Archives.writeJar(staging, entries);
        } else {
            Archives.writeFolder(staging, entries);
        }
        return new Json().put("classes", classes).put("warnings", warnings);
    }

    private static Map<String, byte[]> read(Path input) throws IOException, SetupException {
        if (Files.isDirectory(input)) {
            return Archives.readFolder(input);
        } else if (!input.toString().endsWith(".class")) {
            return Archives.readJar(input.toFile(), name -> true);
        }
        byte[] bytes = Files.readAllBytes(input);
        String name = ClassProbes.read(input.toString(), bytes).name;
        return new HashMap<>(Map.of(name + ".class", bytes));
    }
}
