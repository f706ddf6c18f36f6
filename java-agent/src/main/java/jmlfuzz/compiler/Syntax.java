package jmlfuzz.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import jmlfuzz.link.Json;

/** The typed tree of a short method, for the solver. {@code src/java/syntax.rs} reads it. */
final class Syntax extends TreePathScanner<Void, List<Json>> {
    private static final int LONGEST_BODY = 2000;
    private static final int DEEPEST = 40;

    private final Compilation compilation;
    private int depth;

    private Syntax(Compilation compilation) {
        this.compilation = compilation;
    }

    /**
     * Null unless the method gives a primitive and may be pure. The agent does not read JML, so
     * "may be" means that the word occurs in the file.
     */
    static Json ofPure(Compilation compilation, TreePath method) {
        MethodTree tree = (MethodTree) method.getLeaf();
        CompilationUnitTree unit = method.getCompilationUnit();
        Tree body = tree.getBody();
        ExecutableElement declared = (ExecutableElement) compilation.trees.getElement(method);
        if (body == null
                || !compilation.isWritten(unit, body)
                || !declared.getReturnType().getKind().isPrimitive()) {
            return null;
        }
        long length =
                compilation.end(unit, body) - compilation.positions().getStartPosition(unit, body);
        String text = compilation.source(unit).text;
        if (length > LONGEST_BODY || !(text.contains("pure") || text.contains("Pure"))) {
            return null;
        }
        List<Json> statements = new ArrayList<>();
        new Syntax(compilation).scan(new TreePath(method, body), statements);
        return new Json().put("kind", "BLOCK").put("children", statements);
    }

    @Override
    public Void scan(Tree tree, List<Json> siblings) {
        if (tree == null) {
            return null;
        } else if (depth == DEEPEST) {
            siblings.add(new Json().put("kind", "OTHER"));
            return null;
        }
        List<Json> children = new ArrayList<>();
        depth++;
        super.scan(tree, children);
        depth--;
        Json node = new Json().put("kind", tree.getKind().name()).put("children", children);
        if (tree instanceof ExpressionTree || tree instanceof VariableTree) {
            describe(new TreePath(getCurrentPath(), tree), node);
        }
        siblings.add(node);
        return null;
    }

    @Override
    public Void visitVariable(VariableTree tree, List<Json> children) {
        return scan(tree.getInitializer(), children);
    }

    /** Any of its parts may be missing, so each becomes a block. */
    @Override
    public Void visitForLoop(ForLoopTree tree, List<Json> children) {
        for (List<? extends Tree> part :
                List.<List<? extends Tree>>of(
                        tree.getInitializer(),
                        Collections.singletonList(tree.getCondition()),
                        List.of(tree.getStatement()),
                        tree.getUpdate())) {
            List<Json> nodes = new ArrayList<>();
            scan(part, nodes);
            children.add(new Json().put("kind", "BLOCK").put("children", nodes));
        }
        return null;
    }

    private void describe(TreePath path, Json node) {
        Tree tree = path.getLeaf();
        TypeMirror type = compilation.trees.getTypeMirror(path);
        if (type != null && type.getKind().isPrimitive()) {
            node.put("primitive", type.getKind().name().toLowerCase(Locale.ROOT));
        }
        Object constant = tree instanceof LiteralTree literal ? literal.getValue() : null;
        boolean isName = tree instanceof IdentifierTree || tree instanceof MemberSelectTree;
        Element named =
                isName || tree instanceof VariableTree ? compilation.trees.getElement(path) : null;
        if (named != null) {
            node.put("name", named.getSimpleName().toString());
            if (named.getEnclosingElement() instanceof TypeElement owner) {
                node.put("class", compilation.task.getElements().getBinaryName(owner).toString());
            }
            if (named instanceof VariableElement variable && isName) {
                constant = variable.getConstantValue();
            }
        }
        if (constant != null) {
            node.put(
                    "constant",
                    constant instanceof Character unit
                            ? Integer.toString(unit)
                            : constant.toString());
        }
    }
}
