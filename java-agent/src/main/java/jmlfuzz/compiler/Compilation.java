package jmlfuzz.compiler;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import jmlfuzz.link.Json;

/** One run of javac. It begins with the sources parsed. */
final class Compilation {
    final JavacTask task;
    final Trees trees;
    final List<CompilationUnitTree> units = new ArrayList<>();

    /** The classes of a program that was given without sources. */
    final Set<Element> precompiled = new HashSet<>();

    /** By URI, since javac wraps the file objects that it is given. */
    private final Map<URI, Source> sources = new HashMap<>();

    private final DiagnosticCollector<JavaFileObject> diagnostics;
    private final Map<String, byte[]> output;

    /** Null unless a processor changes the trees. */
    private final Written written;

    Compilation(
            JavacTask task,
            List<Source> given,
            DiagnosticCollector<JavaFileObject> diagnostics,
            Map<String, byte[]> output,
            boolean isProcessed)
            throws IOException {
        this.task = task;
        this.diagnostics = diagnostics;
        this.output = output;
        trees = Trees.instance(task);
        for (Source source : given) {
            sources.put(source.toUri(), source);
        }
        for (CompilationUnitTree unit : task.parse()) {
            if (unit.getModule() == null) {
                units.add(unit);
            }
        }
        written = isProcessed ? new Written(trees.getSourcePositions(), units) : null;
        // Type errors after a syntax error are noise.
        if (failed()) {
            units.clear();
        }
    }

    void analyze() throws IOException {
        if (!failed()) {
            task.analyze();
        }
    }

    void declare() {
        if (!failed()) {
            // javac has no public method for this phase, but enters it for the first look-up.
            task.getElements().getTypeElement(Object.class.getName());
        }
    }

    Source source(CompilationUnitTree unit) {
        return sources.get(unit.getSourceFile().toUri());
    }

    boolean isOfProgram(Element type) {
        return precompiled.contains(type) || trees.getTree(type) != null;
    }

    SourcePositions positions() {
        return written == null ? trees.getSourcePositions() : written;
    }

    /** The body as it is written. Lombok may have put another block around it. */
    BlockTree body(MethodTree method) {
        return written == null ? method.getBody() : written.body(method);
    }

    /** Whether a processor may have added a tree. */
    boolean isAdded(Tree tree) {
        return written != null && !written.has(tree);
    }

    /** Whether a tree stands in the source, and was not added by javac. */
    boolean isWritten(CompilationUnitTree unit, Tree tree) {
        return positions().getEndPosition(unit, tree) >= 0;
    }

    int start(CompilationUnitTree unit, Tree tree) {
        return source(unit).byteOffset(positions().getStartPosition(unit, tree));
    }

    int end(CompilationUnitTree unit, Tree tree) {
        return source(unit).byteOffset(positions().getEndPosition(unit, tree));
    }

    Json span(CompilationUnitTree unit, Tree tree) {
        if (tree == null || !isWritten(unit, tree)) {
            return null;
        }
        return new Json().put("start", start(unit, tree)).put("end", end(unit, tree));
    }

    /** The class files, by internal name. */
    Map<String, byte[]> generate() throws IOException {
        if (!failed()) {
            task.generate();
        }
        // That can only be OneModule's stand-in, and no module of the program.
        output.remove("module-info");
        return output;
    }

    boolean failed() {
        return !errors().isEmpty();
    }

    List<Json> errors() {
        List<Json> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> problem : diagnostics.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                Source source =
                        problem.getSource() == null
                                ? null
                                : sources.get(problem.getSource().toUri());
                errors.add(
                        new Json()
                                .put("file", source == null ? null : source.id)
                                .put(
                                        "offset",
                                        source == null
                                                ? 0
                                                : source.byteOffset(problem.getPosition()))
                                .put("code", problem.getCode())
                                .put("message", problem.getMessage(Locale.ROOT)));
            }
        }
        return errors;
    }
}
