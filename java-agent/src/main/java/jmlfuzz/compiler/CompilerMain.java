package jmlfuzz.compiler;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jmlfuzz.compiler.classes.Annotations;
import jmlfuzz.compiler.classes.Calls;
import jmlfuzz.compiler.modules.ProgramModules;
import jmlfuzz.generated.project.AssembleModules;
import jmlfuzz.generated.project.CompilerCommand;
import jmlfuzz.generated.project.CopyClasses;
import jmlfuzz.generated.project.DescribeLibraries;
import jmlfuzz.generated.project.Instrument;
import jmlfuzz.generated.project.JavacRequest;
import jmlfuzz.generated.project.ReadClasses;
import jmlfuzz.instrument.Instrumenter;
import jmlfuzz.instrument.SpawnRedirector;
import jmlfuzz.link.Json;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;

/**
 * The JVM that hosts javac and ASM while a program is prepared. Each reply is JSON. It depends only
 * on the request and the files named there, so that it can be cached.
 */
public final class CompilerMain {
    private final Javac javac = new Javac();

    private CompilerMain() {}

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        CompilerMain compiler = new CompilerMain();
        for (Request request = link.receive(); request != null; request = link.receive()) {
            link.send(Reply.of(compiler.answer(request)));
        }
    }

    private Json answer(Request request) throws IOException {
        return switch (CompilerCommand.read(request)) {
            case COMPILE_ORIGINAL -> compileOriginal(JavacRequest.read(request));
            case TYPE_EXPRESSIONS -> typeExpressions(JavacRequest.read(request));
            case COMPILE_WOVEN -> compileWoven(JavacRequest.read(request));
            case INSTRUMENT -> instrument(Instrument.read(request));
            case GENERATE_INVOKERS -> generateInvokers(Instrument.read(request));
            case READ_JAVADOC -> Javadocs.of(javac.declare(JavacRequest.read(request)));
            case READ_ANNOTATIONS -> readAnnotations(ReadClasses.read(request));
            case READ_CALLS -> readCalls(ReadClasses.read(request));
            case OUTLINE -> outline(JavacRequest.read(request));
            case COPY_CLASSES -> copyClasses(CopyClasses.read(request));
            case DESCRIBE_CLASSES -> describeClasses(JavacRequest.read(request));
            case DESCRIBE_LIBRARIES -> describeLibraries(DescribeLibraries.read(request));
            case ASSEMBLE_MODULES ->
                    new ProgramModules(AssembleModules.read(request)).assemble(javac);
        };
    }

    private Json compileOriginal(JavacRequest request) throws IOException {
        Compilation compilation = javac.analyze(request);
        // Generating code takes the trees apart, so they are read first.
        List<Json> declared = compilation.failed() ? List.of() : Declarations.of(compilation);
        write(compilation.generate(), request.outputJar());
        return new Json().put("errors", compilation.errors()).put("classes", declared);
    }

    /** A file of specifications never compiles, since its methods have no bodies. */
    private Json outline(JavacRequest request) throws IOException {
        Compilation compilation = javac.analyze(request);
        List<Json> syntaxErrors = compilation.units.isEmpty() ? compilation.errors() : List.of();
        return new Json().put("errors", syntaxErrors).put("classes", Declarations.of(compilation));
    }

    private static Json copyClasses(CopyClasses request) throws IOException {
        ClassFiles files = new ClassFiles();
        for (String entry : request.entries()) {
            files.add(new File(entry));
        }
        Jars.write(new File(request.outputJar()), files.classes);
        return files.report();
    }

    private static Json readAnnotations(ReadClasses request) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : request.classPath()) {
            urls.add(new File(entry).toURI().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), null)) {
            Map<String, byte[]> classes = Jars.read(new File(request.jar()));
            return new Json().put("uses", Annotations.of(classes, loader));
        }
    }

    private static Json readCalls(ReadClasses request) throws IOException {
        return new Json().put("methods", Calls.of(Jars.read(new File(request.jar()))));
    }

    private Json describeClasses(JavacRequest request) throws IOException {
        Compilation compilation = javac.analyze(request);
        Map<String, byte[]> classes = Jars.read(new File(request.classPath().get(0)));
        List<Json> declared = new ClassFileDeclarations(compilation, classes).all();
        return new Json().put("errors", List.of()).put("classes", declared);
    }

    private Json describeLibraries(DescribeLibraries request) throws IOException {
        List<Json> declared = LibraryDeclarations.of(javac.analyze(request.javac()), request);
        return new Json().put("errors", List.of()).put("classes", declared);
    }

    private Json typeExpressions(JavacRequest request) throws IOException {
        Compilation compilation = javac.analyze(request);
        List<Json> expressions = ExpressionTypes.of(compilation);
        return new Json().put("errors", compilation.errors()).put("expressions", expressions);
    }

    private Json compileWoven(JavacRequest request) throws IOException {
        Compilation compilation = javac.analyze(request);
        write(compilation.generate(), request.outputJar());
        return new Json().put("errors", compilation.errors());
    }

    private static void write(Map<String, byte[]> compiled, String jar) throws IOException {
        for (Map.Entry<String, byte[]> type : compiled.entrySet()) {
            type.setValue(SpawnRedirector.redirect(type.getValue()));
        }
        Jars.write(new File(jar), compiled);
    }

    private static Json instrument(Instrument request) throws IOException {
        Instrumenter instrumenter = instrumenter(request);
        Jars.write(new File(request.outputJar()), instrumenter.instrumentAll(request.libraries()));
        return instrumenter.report();
    }

    private static Json generateInvokers(Instrument request) throws IOException {
        Instrumenter instrumenter = instrumenter(request);
        Jars.write(new File(request.outputJar()), instrumenter.invokers());
        return new Json().put("guards", instrumenter.guards(request.libraries()));
    }

    private static Instrumenter instrumenter(Instrument request) throws IOException {
        Map<String, byte[]> classes = new TreeMap<>();
        for (String jar : request.jars()) {
            classes.putAll(Jars.read(new File(jar)));
        }
        return new Instrumenter(request.plan(), classes);
    }
}
