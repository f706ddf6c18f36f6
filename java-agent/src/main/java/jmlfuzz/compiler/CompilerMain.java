package jmlfuzz.compiler;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jmlfuzz.generated.CompilerCommand;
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
            link.send(new Reply().text(compiler.answer(request).toString()));
        }
    }

    private Json answer(Request request) throws IOException {
        return switch (CompilerCommand.values()[request.integer()]) {
            case COMPILE_ORIGINAL -> compileOriginal(request);
            case TYPE_EXPRESSIONS -> typeExpressions(request);
            case COMPILE_WOVEN -> compileWoven(request);
            case INSTRUMENT -> instrument(request);
            case OUTLINE -> outline(request);
            case COPY_CLASSES -> copyClasses(request);
            case DESCRIBE_CLASSES -> describeClasses(request);
            case ASSEMBLE_MODULES -> new ProgramModules(request).assemble(javac);
        };
    }

    private Json compileOriginal(Request request) throws IOException {
        Compilation compilation = javac.analyze(request);
        // Generating code takes the trees apart, so they are read first.
        List<Json> declared = compilation.failed() ? List.of() : Declarations.of(compilation);
        write(compilation.generate(), request.text());
        return new Json().put("errors", compilation.errors()).put("classes", declared);
    }

    /** A file of specifications never compiles, since its methods have no bodies. */
    private Json outline(Request request) throws IOException {
        Compilation compilation = javac.analyze(request);
        List<Json> syntaxErrors = compilation.units.isEmpty() ? compilation.errors() : List.of();
        return new Json().put("errors", syntaxErrors).put("classes", Declarations.of(compilation));
    }

    private static Json copyClasses(Request request) throws IOException {
        ClassFiles files = new ClassFiles();
        for (String entry : request.texts()) {
            files.add(new File(entry));
        }
        Jars.write(new File(request.text()), files.classes);
        return files.report();
    }

    /** The classes are those in one of the jars on the class path. */
    private Json describeClasses(Request request) throws IOException {
        Compilation compilation = javac.analyze(request);
        Map<String, byte[]> classes = Jars.read(new File(request.text()));
        List<Json> declared = new ClassFileDeclarations(compilation, classes).all();
        return new Json().put("errors", List.of()).put("classes", declared);
    }

    private Json typeExpressions(Request request) throws IOException {
        Compilation compilation = javac.analyze(request);
        List<Json> expressions = ExpressionTypes.of(compilation);
        return new Json().put("errors", compilation.errors()).put("expressions", expressions);
    }

    private Json compileWoven(Request request) throws IOException {
        Compilation compilation = javac.analyze(request);
        write(compilation.generate(), request.text());
        return new Json().put("errors", compilation.errors());
    }

    private static void write(Map<String, byte[]> compiled, String jar) throws IOException {
        for (Map.Entry<String, byte[]> type : compiled.entrySet()) {
            type.setValue(SpawnRedirector.redirect(type.getValue()));
        }
        Jars.write(new File(jar), compiled);
    }

    private Json instrument(Request request) throws IOException {
        Map<String, byte[]> classes = new TreeMap<>();
        for (String jar : request.texts()) {
            classes.putAll(Jars.read(new File(jar)));
        }
        File checkedJar = new File(request.text());
        File invokersJar = new File(request.text());
        List<String> libraries = request.texts();
        Instrumenter instrumenter = new Instrumenter(request, classes);
        Jars.write(invokersJar, instrumenter.invokers());
        Jars.write(checkedJar, instrumenter.instrumentAll(libraries));
        return instrumenter.report();
    }
}
