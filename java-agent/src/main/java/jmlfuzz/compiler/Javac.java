package jmlfuzz.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import jmlfuzz.generated.project.JavacRequest;
import jmlfuzz.generated.project.SourceText;

/** javac, reading from and writing to memory. */
public final class Javac {
    private static final List<String> OPTIONS =
            List.of("-g", "-nowarn", "-Xlint:none", "-Xmaxerrs", "100000");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files =
            compiler.getStandardFileManager(null, Locale.ROOT, null);

    /** Kept from one compilation to the next, since loading a processor takes long. */
    private URLClassLoader processorLoader;

    /** Type-checks the sources. */
    Compilation analyze(JavacRequest request) throws IOException {
        Compilation compilation = parse(request);
        compilation.analyze();
        return compilation;
    }

    /** Resolves only the declarations of classes and their members, which is much quicker. */
    Compilation declare(JavacRequest request) throws IOException {
        Compilation compilation = parse(request);
        compilation.declare();
        return compilation;
    }

    private Compilation parse(JavacRequest request) throws IOException {
        List<String> options = new ArrayList<>(OPTIONS);
        options.addAll(request.options());
        boolean isOneModule = request.isOneModule();
        List<Processor> processors = processors(request.processors());
        options.addAll(processors.isEmpty() ? List.of("-proc:none") : List.of());
        List<File> classPath = new ArrayList<>();
        for (String entry : request.classPath()) {
            classPath.add(new File(entry));
        }
        files.setLocation(StandardLocation.CLASS_PATH, classPath);
        // Else javac would compile sources that it finds on the class path.
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());

        List<Source> sources = new ArrayList<>();
        for (SourceText source : request.sources()) {
            sources.add(new Source(source.file(), source.path(), source.text()));
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        Map<String, byte[]> output = new TreeMap<>();
        if (isOneModule) {
            options.replaceAll(OneModule::redirect);
            options.addAll(OneModule.options());
            sources.add(OneModule.declaration());
        }
        JavaFileManager inMemory = new InMemory(isOneModule ? new OneModule(files) : files, output);
        JavacTask task =
                (JavacTask)
                        compiler.getTask(
                                Writer.nullWriter(), inMemory, diagnostics, options, null, sources);
        if (!processors.isEmpty()) {
            task.setProcessors(processors);
        }
        return new Compilation(task, sources, diagnostics, output, !processors.isEmpty());
    }

    /** Throws an IllegalArgumentException for a syntax error. */
    public CompilationUnitTree parse(Source source) throws IOException {
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        JavacTask task =
                (JavacTask)
                        compiler.getTask(
                                Writer.nullWriter(),
                                files,
                                problems,
                                OPTIONS,
                                null,
                                List.of(source));
        CompilationUnitTree unit = task.parse().iterator().next();
        for (Diagnostic<?> problem : problems.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                String place = source.getName() + ":" + problem.getLineNumber();
                throw new IllegalArgumentException(place + ": " + problem.getMessage(Locale.ROOT));
            }
        }
        return unit;
    }

    private List<Processor> processors(List<String> path) throws IOException {
        List<Processor> processors = new ArrayList<>();
        if (path.isEmpty()) {
            return processors;
        } else if (processorLoader == null) {
            URL[] entries = new URL[path.size()];
            for (int i = 0; i < entries.length; i++) {
                entries[i] = new File(path.get(i)).toURI().toURL();
            }
            processorLoader = new URLClassLoader(entries);
        }
        ServiceLoader.load(Processor.class, processorLoader).forEach(processors::add);
        return processors;
    }

    private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> output;

        InMemory(JavaFileManager files, Map<String, byte[]> output) {
            super(files);
            this.output = output;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("class:///output.class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            output.put(className.replace('.', '/'), toByteArray());
                        }
                    };
                }
            };
        }
    }
}
