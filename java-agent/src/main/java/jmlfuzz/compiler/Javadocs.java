package jmlfuzz.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import jmlfuzz.link.Json;

/**
 * Lists the Javadoc of methods, as the Rust type {@code Javadocs}. It never looks into a body,
 * which would make javac type-check the whole class. So it leaves out local and anonymous classes.
 */
final class Javadocs {
    private final Compilation compilation;
    private final Signatures signatures;
    private final List<Json> methods = new ArrayList<>();
    private int classes;

    private Javadocs(Compilation compilation) {
        this.compilation = compilation;
        signatures = new Signatures(compilation);
    }

    static Json of(Compilation compilation) {
        Javadocs javadocs = new Javadocs(compilation);
        for (CompilationUnitTree unit : compilation.units) {
            javadocs.addAll(new TreePath(unit), unit.getTypeDecls());
        }
        return new Json().put("classes", javadocs.classes).put("methods", javadocs.methods);
    }

    private void addAll(TreePath parent, List<? extends Tree> members) {
        for (Tree member : members) {
            TreePath path = new TreePath(parent, member);
            if (member instanceof ClassTree type) {
                classes++;
                addAll(path, type.getMembers());
            } else if (member instanceof MethodTree) {
                add(path);
            }
        }
    }

    private void add(TreePath path) {
        String text = compilation.trees.getDocComment(path);
        if (text != null
                && compilation.trees.getElement(path) instanceof ExecutableElement method
                && method.getEnclosingElement() instanceof TypeElement owner) {
            methods.add(
                    new Json()
                            .put("class", compilation.task.getElements().getBinaryName(owner))
                            .put("name", method.getSimpleName())
                            .put("descriptor", signatures.descriptor(method))
                            .put("text", text));
        }
    }
}
