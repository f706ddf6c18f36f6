package jmlfuzz.plugin;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jmlfuzz.maven.Facts;

/** Runs the jmlfuzz that a plug-in carries, on one module of the running build. */
public final class Launcher {
    /** How long a module is fuzzed if there is nothing to replay. */
    private static final String FIRST_SEARCH = "10s";

    private static final String OUTPUT = "fuzzer-out";

    /** A saved input lies in the folders of its unit, its node and its kind. */
    private static final int DEPTH_OF_INPUTS = 4;

    private static final int FINDINGS = 1;
    private static final int NOTHING_TESTED = 3;

    private final Path module;
    private final Path workFolder;
    private final Path javaHome;
    private final Facts facts;

    /** What a plug-in can be asked to do. */
    public enum Goal {
        FUZZ,
        REPLAY,
        ACCEPT,
        JUNIT,
        REPORT
    }

    /** The build must fail, for the reason in the message. */
    public static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    public Launcher(Path module, Path buildFolder, Path javaHome, Facts facts) {
        this.module = module;
        this.workFolder = buildFolder.resolve("jmlfuzz");
        this.javaHome = javaHome;
        this.facts = facts;
    }

    /**
     * @param arguments options for jmlfuzz, with blanks between them; or null
     * @param why the reason for accepting findings; or null
     * @param howToAccept the user's command for that, with {@code ID} in it
     */
    public void run(Goal goal, String arguments, String why, String howToAccept)
            throws IOException, Failure {
        List<String> words = new ArrayList<>();
        if (goal == Goal.FUZZ) {
            words.addAll(Arrays.asList("run", "."));
        } else if (hasSavedInputs()) {
            words.add(goal.name().toLowerCase(Locale.ROOT));
        } else if (goal == Goal.REPLAY) {
            // Passing would claim more than is known.
            System.out.println("No input is saved yet, so jmlfuzz searches for " + FIRST_SEARCH);
            words.addAll(Arrays.asList("run", ".", "--time", FIRST_SEARCH));
        } else {
            System.out.println("jmlfuzz has saved no input in " + module + "; fuzz it first");
            return;
        }
        if (arguments != null && !arguments.trim().isEmpty()) {
            words.addAll(Arrays.asList(arguments.trim().split("\\s+")));
        }
        if (goal == Goal.ACCEPT && why != null) {
            words.add("--why=" + why);
        }
        int status = execute(words);
        if (status == FINDINGS) {
            throw new Failure(
                    "jmlfuzz has findings, which are shown above. Fix them, or accept one with `"
                            + howToAccept
                            + "`.");
        } else if (status != 0 && status != NOTHING_TESTED) {
            throw new Failure("jmlfuzz ended with status " + status + "; the cause is shown above");
        }
    }

    private boolean hasSavedInputs() throws IOException {
        Path output = module.resolve(OUTPUT);
        if (!Files.isDirectory(output)) {
            return false;
        }
        try (Stream<Path> files = Files.walk(output, DEPTH_OF_INPUTS)) {
            return files.anyMatch(file -> file.getFileName().toString().startsWith("id:"));
        }
    }

    private int execute(List<String> words) throws IOException, Failure {
        Path factsFile = Files.createDirectories(workFolder).resolve("facts");
        Files.write(factsFile, facts.toString().getBytes(StandardCharsets.UTF_8));
        words.add(0, unpack().toString());
        ProcessBuilder builder = new ProcessBuilder(words).directory(module.toFile());
        builder.environment().put("JMLFUZZ_FACTS", factsFile.toString());
        builder.environment().put("JAVA_HOME", javaHome.toString());
        Process process = builder.redirectErrorStream(true).start();
        process.getOutputStream().close();
        // The standard output reaches the screen in a quiet build too, and from Gradle's daemon.
        try (BufferedReader lines =
                new BufferedReader(
                        new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                System.out.println(line);
            }
            return process.waitFor();
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new Failure("jmlfuzz was interrupted");
        } finally {
            process.destroy();
        }
    }

    private Path unpack() throws IOException, Failure {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String platform = system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
        Path binary = workFolder.resolve("jmlfuzz");
        try (InputStream in = Launcher.class.getResourceAsStream("/" + platform + "/jmlfuzz")) {
            if (in == null) {
                throw new Failure(
                        "this plug-in carries no jmlfuzz for "
                                + platform
                                + "; build it on such a machine with plugins/install");
            }
            Files.copy(in, binary, StandardCopyOption.REPLACE_EXISTING);
        }
        if (!binary.toFile().setExecutable(true)) {
            throw new IOException("cannot make " + binary + " executable");
        }
        return binary;
    }
}
