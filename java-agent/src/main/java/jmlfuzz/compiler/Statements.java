package jmlfuzz.compiler;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import jmlfuzz.link.Json;

/** The places in a method's body where JML can stand. {@code src/java/body.rs} reads them. */
final class Statements extends TreePathScanner<Void, Void> {
    private static final Set<Tree.Kind> MAY_BE_NULL =
            EnumSet.of(
                    Tree.Kind.NULL_LITERAL,
                    Tree.Kind.IDENTIFIER,
                    Tree.Kind.MEMBER_SELECT,
                    Tree.Kind.ARRAY_ACCESS,
                    Tree.Kind.METHOD_INVOCATION,
                    Tree.Kind.CONDITIONAL_EXPRESSION,
                    Tree.Kind.SWITCH_EXPRESSION,
                    Tree.Kind.TYPE_CAST,
                    Tree.Kind.ASSIGNMENT,
                    Tree.Kind.PARENTHESIZED);

    private final Compilation compilation;
    private final CompilationUnitTree unit;
    private final List<Json> blocks = new ArrayList<>();
    private final List<Json> branches = new ArrayList<>();
    private final List<Json> lambdas = new ArrayList<>();
    private final List<Json> loops = new ArrayList<>();
    private final Map<Tree, List<Json>> breaks = new IdentityHashMap<>();

    /** The local variables that may hold null, in the order of the source. */
    private final Map<Element, VariableTree> locals = new LinkedHashMap<>();

    private final Map<Element, List<Json>> values = new HashMap<>();

    private Statements(Compilation compilation, CompilationUnitTree unit) {
        this.compilation = compilation;
        this.unit = unit;
    }

    /** Null for a body that cannot hold any JML. */
    static Json of(Compilation compilation, TreePath method, BlockTree body) {
        CompilationUnitTree unit = method.getCompilationUnit();
        if (body == null || !compilation.isWritten(unit, body)) {
            return null;
        }
        SourcePositions positions = compilation.positions();
        int start = (int) positions.getStartPosition(unit, body);
        int end = (int) positions.getEndPosition(unit, body);
        if (compilation.source(unit).text.substring(start, end).indexOf('@') < 0) {
            return null;
        }
        Statements found = new Statements(compilation, unit);
        found.scan(new TreePath(method, body), null);
        return new Json()
                .put("blocks", found.blocks)
                .put("branches", found.branches)
                .put("lambdas", found.lambdas)
                .put("loops", found.loops)
                .put("locals", found.locals());
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        return null;
    }

    @Override
    public Void visitLambdaExpression(LambdaExpressionTree tree, Void unused) {
        lambdas.add(span(tree));
        return null;
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        Element variable = compilation.trees.getElement(getCurrentPath());
        if (variable != null
                && variable.getKind() == ElementKind.LOCAL_VARIABLE
                && !variable.asType().getKind().isPrimitive()
                && !(getCurrentPath().getParentPath().getLeaf() instanceof EnhancedForLoopTree)
                && compilation.isWritten(unit, tree)) {
            values.put(variable, new ArrayList<>());
            locals.put(variable, tree);
            addValue(variable, tree.getInitializer());
        }
        return super.visitVariable(tree, unused);
    }

    @Override
    public Void visitAssignment(AssignmentTree tree, Void unused) {
        TreePath target = new TreePath(getCurrentPath(), tree.getVariable());
        addValue(compilation.trees.getElement(target), tree.getExpression());
        return super.visitAssignment(tree, unused);
    }

    private List<Json> locals() {
        List<Json> described = new ArrayList<>();
        locals.forEach(
                (variable, tree) ->
                        described.add(
                                new Json()
                                        .put("start", compilation.start(unit, tree))
                                        .put("name", nameOf(tree))
                                        .put("values", values.get(variable))));
        return described;
    }

    /** Other kinds of value are never null, and some, such as lambdas, cannot be wrapped. */
    private void addValue(Element variable, ExpressionTree value) {
        if (value != null
                && values.containsKey(variable)
                && MAY_BE_NULL.contains(value.getKind())
                && compilation.isWritten(unit, value)) {
            values.get(variable).add(span(value));
        }
    }

    /** The API has no position for a variable's name, so this finds it before the initialiser. */
    private Json nameOf(VariableTree tree) {
        SourcePositions positions = compilation.positions();
        long limit =
                tree.getInitializer() == null
                        ? positions.getEndPosition(unit, tree)
                        : positions.getStartPosition(unit, tree.getInitializer());
        Source source = compilation.source(unit);
        String name = tree.getName().toString();
        int start = Math.max(source.text.lastIndexOf(name, (int) limit - name.length()), 0);
        return span(source.byteOffset(start), source.byteOffset(start + name.length()));
    }

    @Override
    public Void visitBlock(BlockTree tree, Void unused) {
        if (compilation.isWritten(unit, tree)) {
            block(span(tree), tree.getStatements());
        }
        return super.visitBlock(tree, unused);
    }

    @Override
    public Void visitSwitch(SwitchTree tree, Void unused) {
        List<? extends CaseTree> cases = tree.getCases();
        for (int i = 0; i < cases.size(); i++) {
            CaseTree group = cases.get(i);
            if (group.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
                int end =
                        i + 1 < cases.size()
                                ? compilation.start(unit, cases.get(i + 1))
                                : compilation.end(unit, tree);
                block(span(compilation.start(unit, group), end), group.getStatements());
            }
        }
        return super.visitSwitch(tree, unused);
    }

    @Override
    public Void visitIf(IfTree tree, Void unused) {
        if (compilation.isAdded(tree)) {
            return super.visitIf(tree, unused);
        }
        branches.add(span(tree.getThenStatement()));
        if (tree.getElseStatement() != null) {
            branches.add(span(tree.getElseStatement()));
        }
        return super.visitIf(tree, unused);
    }

    @Override
    public Void visitWhileLoop(WhileLoopTree tree, Void unused) {
        super.visitWhileLoop(tree, unused);
        return loop(tree.getCondition(), tree.getStatement());
    }

    @Override
    public Void visitDoWhileLoop(DoWhileLoopTree tree, Void unused) {
        super.visitDoWhileLoop(tree, unused);
        return loop(tree.getCondition(), tree.getStatement());
    }

    @Override
    public Void visitForLoop(ForLoopTree tree, Void unused) {
        super.visitForLoop(tree, unused);
        return loop(tree.getCondition(), tree.getStatement());
    }

    @Override
    public Void visitEnhancedForLoop(EnhancedForLoopTree tree, Void unused) {
        super.visitEnhancedForLoop(tree, unused);
        return loop(null, tree.getStatement());
    }

    @Override
    public Void visitBreak(BreakTree tree, Void unused) {
        for (Tree outer : getCurrentPath()) {
            if (isTarget(outer, tree)) {
                Tree left = outer;
                while (left instanceof LabeledStatementTree labeled) {
                    left = labeled.getStatement();
                }
                breaks.putIfAbsent(left, new ArrayList<>());
                breaks.get(left).add(span(tree));
                break;
            }
        }
        return null;
    }

    private static boolean isTarget(Tree outer, BreakTree jump) {
        if (jump.getLabel() != null) {
            return outer instanceof LabeledStatementTree labeled
                    && labeled.getLabel().equals(jump.getLabel());
        }
        return switch (outer.getKind()) {
            case WHILE_LOOP, DO_WHILE_LOOP, FOR_LOOP, ENHANCED_FOR_LOOP, SWITCH -> true;
            default -> false;
        };
    }

    private void block(Json span, List<? extends StatementTree> statements) {
        List<Json> written = new ArrayList<>();
        for (StatementTree statement : statements) {
            addWritten(statement, written);
        }
        blocks.add(new Json().put("span", span).put("statements", written));
    }

    /** Lombok wraps statements in others, as for {@code @SneakyThrows}. */
    private void addWritten(StatementTree statement, List<Json> written) {
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                if (tree instanceof StatementTree && compilation.isWritten(unit, tree)) {
                    written.add(span(tree));
                } else if (compilation.isAdded(tree)) {
                    super.scan(tree, unused);
                }
                return null;
            }
        }.scan(statement, null);
    }

    private Void loop(ExpressionTree condition, StatementTree body) {
        Tree loop = getCurrentPath().getLeaf();
        TreePath labeled = getCurrentPath();
        while (labeled.getParentPath().getLeaf() instanceof LabeledStatementTree) {
            labeled = labeled.getParentPath();
        }
        ExpressionTree test = condition;
        while (test instanceof ParenthesizedTree parenthesized) {
            test = parenthesized.getExpression();
        }
        boolean isEndless =
                test instanceof LiteralTree literal && Boolean.TRUE.equals(literal.getValue());
        branches.add(span(body));
        loops.add(
                new Json()
                        .put("span", span(labeled.getLeaf()))
                        .put("keyword", compilation.start(unit, loop))
                        .put("kind", loop.getKind().name())
                        .put("test", isEndless ? null : span(test))
                        .put("body", span(body))
                        .put("breaks", breaks.getOrDefault(loop, List.of())));
        return null;
    }

    private Json span(Tree tree) {
        return compilation.span(unit, tree);
    }

    private static Json span(int start, int end) {
        return new Json().put("start", start).put("end", end);
    }
}
