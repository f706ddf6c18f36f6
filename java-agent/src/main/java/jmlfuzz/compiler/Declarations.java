package jmlfuzz.compiler;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import jmlfuzz.link.Json;

/** Lists the classes of a compilation. {@code src/java/declarations.rs} reads the result. */
final class Declarations extends TreePathScanner<Void, List<Json>> {
    private final Compilation compilation;
    private final Signatures signatures;
    private final List<Json> classes = new ArrayList<>();
    private CompilationUnitTree unit;

    private Declarations(Compilation compilation) {
        this.compilation = compilation;
        signatures = new Signatures(compilation);
    }

    static List<Json> of(Compilation compilation) {
        Declarations declarations = new Declarations(compilation);
        for (CompilationUnitTree unit : compilation.units) {
            declarations.unit = unit;
            declarations.scan(unit, null);
        }
        return declarations.classes;
    }

    @Override
    public Void visitAssert(AssertTree tree, List<Json> asserts) {
        asserts.add(compilation.span(unit, tree));
        return super.visitAssert(tree, asserts);
    }

    @Override
    public Void visitClass(ClassTree tree, List<Json> outerAsserts) {
        TypeElement type = (TypeElement) compilation.trees.getElement(getCurrentPath());
        if (type == null) {
            return null;
        }
        Set<TypeElement> supertypes = signatures.supertypes(type);
        List<Json> fields = new ArrayList<>();
        List<Json> methods = new ArrayList<>();
        List<Json> members = new ArrayList<>();
        for (Tree member : tree.getMembers()) {
            TreePath path = new TreePath(getCurrentPath(), member);
            if (compilation.trees.getElement(path) == null) {
                // An initialiser; or, in a file of specifications, something declared twice.
                addIfWritten(member, members);
                continue;
            }
            if (member instanceof MethodTree) {
                methods.add(method(path, supertypes));
            } else if (member instanceof VariableTree field) {
                fields.add(variable(compilation.trees.getElement(path), field));
            }
            addIfWritten(member, members);
        }
        List<Json> asserts = new ArrayList<>();
        super.visitClass(tree, asserts);
        classes.add(
                signatures
                        .type(type)
                        .put("file", compilation.source(unit).id)
                        .put(
                                "span",
                                compilation.isAdded(tree)
                                        ? atEndOfOuter()
                                        : compilation.span(unit, tree))
                        .put("modifiers", modifiers(type, tree.getModifiers()))
                        .put("members", members)
                        .put("fields", fields)
                        .put("methods", methods)
                        .put("asserts", asserts)
                        .put("adoptions", signatures.adoptions(type, supertypes)));
        return null;
    }

    /** A class that a processor added gets an empty span, within the class that is written. */
    private Json atEndOfOuter() {
        TreePath outer = getCurrentPath();
        while (compilation.isAdded(outer.getLeaf())) {
            outer = outer.getParentPath();
        }
        int brace = compilation.end(unit, outer.getLeaf()) - 1;
        return new Json().put("start", brace).put("end", brace);
    }

    private void addIfWritten(Tree member, List<Json> members) {
        if (compilation.isWritten(unit, member)) {
            members.add(compilation.span(unit, member));
        }
    }

    private Json method(TreePath path, Set<TypeElement> supertypes) {
        MethodTree tree = (MethodTree) path.getLeaf();
        ExecutableElement method = (ExecutableElement) compilation.trees.getElement(path);
        List<Json> parameters = new ArrayList<>();
        for (int i = 0; i < method.getParameters().size(); i++) {
            parameters.add(variable(method.getParameters().get(i), tree.getParameters().get(i)));
        }
        boolean isGenerated = compilation.isAdded(tree) && method.getKind() == ElementKind.METHOD;
        return signatures
                .method(method, supertypes)
                .put("origin", isGenerated ? "processor" : "source")
                .put("span", compilation.span(unit, tree))
                .put("body", compilation.span(unit, compilation.body(tree)))
                .put("statements", Statements.of(compilation, path, compilation.body(tree)))
                .put("syntax", Syntax.ofPure(compilation, path))
                .put("modifiers", modifiers(method, tree.getModifiers()))
                .put("parameters", parameters)
                .put("javadoc", compilation.trees.getDocComment(path));
    }

    private Json variable(Element variable, VariableTree tree) {
        return signatures
                .variable(variable)
                .put("span", compilation.span(unit, tree))
                .put("modifiers", modifiers(variable, tree.getModifiers()));
    }

    private Json modifiers(Element element, ModifiersTree tree) {
        return signatures.modifiers(element).put("span", compilation.span(unit, tree));
    }
}
