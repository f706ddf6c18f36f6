package jmlfuzz.export;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import jmlfuzz.generated.junit.CompileTests;
import jmlfuzz.generated.junit.TestSource;
import jmlfuzz.link.Json;

/** Compiles candidate tests, each a source of its own, and leaves out those that javac rejects. */
final class TrialCompiler {
    /**
     * Without the last two options, javac reports only one undeclared exception per compilation.
     */
    private static final List<String> OPTIONS =
            List.of(
                    "-proc:none",
                    "-Xlint:none,cast,deprecation,rawtypes,removal,static,unchecked",
                    "-Xmaxerrs",
                    "100000",
                    "-Xmaxwarns",
                    "100000",
                    "-XDcompilePolicy=simple",
                    "-XDshould-stop.ifError=FLOW");

    /** Finds the name for {@code @SuppressWarnings}, which only the text of a warning holds. */
    private static final Pattern LINT = Pattern.compile(": \\[([a-z]+)] ");

    private static final String UNREPORTED = "compiler.err.unreported.exception";

    private TrialCompiler() {}

    /**
     * The reply has the number and the first error of each rejected source, and the lint warnings
     * and the {@code throws} clause of the other sources.
     */
    static Json compile(CompileTests request) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null);
        files.setLocation(
                StandardLocation.CLASS_PATH, request.classPath().stream().map(File::new).toList());
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        files.setLocation(StandardLocation.CLASS_OUTPUT, List.of(new File(request.outputFolder())));
        Map<URI, Source> sources = new LinkedHashMap<>();
        for (TestSource test : request.tests()) {
            Source source = new Source(test, request.throwsClauses());
            sources.put(source.toUri(), source);
        }
        List<Json> refused = new ArrayList<>();
        List<Json> warned = new ArrayList<>();
        // After an error javac writes no class at all, so the remaining sources are compiled again.
        Set<URI> faulty = new HashSet<>();
        do {
            faulty.clear();
            warned.clear();
            DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
            javac.getTask(Writer.nullWriter(), files, problems, OPTIONS, null, sources.values())
                    .call();
            for (Diagnostic<? extends JavaFileObject> problem : problems.getDiagnostics()) {
                if (problem.getKind() != Diagnostic.Kind.ERROR) {
                    addWarning(problem, sources, warned);
                    continue;
                } else if (problem.getSource() == null) {
                    throw new IOException(problem.getMessage(Locale.ROOT));
                }
                Source source = sources.get(problem.getSource().toUri());
                if (source != null
                        && faulty.add(source.toUri())
                        && !(problem.getCode().startsWith(UNREPORTED) && source.widen())) {
                    sources.remove(source.toUri());
                    refused.add(
                            new Json()
                                    .put("number", source.number)
                                    .put("message", problem.getMessage(Locale.ROOT)));
                }
            }
        } while (!faulty.isEmpty() && !sources.isEmpty());
        files.close();
        List<Json> accepted = new ArrayList<>();
        for (Source source : sources.values()) {
            accepted.add(new Json().put("number", source.number).put("throws", source.clause));
        }
        return new Json().put("refused", refused).put("warned", warned).put("accepted", accepted);
    }

    private static void addWarning(
            Diagnostic<? extends JavaFileObject> problem,
            Map<URI, Source> sources,
            List<Json> warned) {
        Source source =
                problem.getSource() == null ? null : sources.get(problem.getSource().toUri());
        Matcher lint = LINT.matcher(problem.toString());
        if (source != null && lint.find()) {
            warned.add(new Json().put("number", source.number).put("lint", lint.group(1)));
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        final int number;
        private final TestSource test;
        private final List<String> throwsClauses;

        /** The index of the {@code throws} clause that the test has now. */
        int clause;

        Source(TestSource test, List<String> throwsClauses) {
            super(URI.create("trial:///" + test.simpleName() + ".java"), Kind.SOURCE);
            this.number = test.number();
            this.test = test;
            this.throwsClauses = throwsClauses;
        }

        /** Takes the next {@code throws} clause. False if there is none. */
        boolean widen() {
            return ++clause < throwsClauses.size();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return test.beforeThrows() + throwsClauses.get(clause) + test.afterThrows();
        }
    }
}
