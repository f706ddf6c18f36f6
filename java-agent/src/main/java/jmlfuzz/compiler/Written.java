package jmlfuzz.compiler;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The positions of trees as they were parsed. Lombok adds trees that claim to stand where its
 * annotation does, and moves others.
 */
final class Written extends TreeScanner<Void, CompilationUnitTree> implements SourcePositions {
    private static final Range NOWHERE = new Range(-1, -1);

    private final SourcePositions parsed;
    private final Map<Tree, Range> ranges = new IdentityHashMap<>();

    private final Map<MethodTree, BlockTree> bodies = new IdentityHashMap<>();

    private record Range(long start, long end) {}

    Written(SourcePositions parsed, List<CompilationUnitTree> units) {
        this.parsed = parsed;
        for (CompilationUnitTree unit : units) {
            scan(unit, unit);
        }
    }

    @Override
    public Void scan(Tree tree, CompilationUnitTree unit) {
        if (tree != null) {
            long start = parsed.getStartPosition(unit, tree);
            ranges.put(tree, new Range(start, parsed.getEndPosition(unit, tree)));
        }
        return super.scan(tree, unit);
    }

    @Override
    public Void visitMethod(MethodTree tree, CompilationUnitTree unit) {
        bodies.put(tree, tree.getBody());
        return super.visitMethod(tree, unit);
    }

    BlockTree body(MethodTree method) {
        return bodies.get(method);
    }

    boolean has(Tree tree) {
        return ranges.containsKey(tree);
    }

    @Override
    public long getStartPosition(CompilationUnitTree unit, Tree tree) {
        return ranges.getOrDefault(tree, NOWHERE).start;
    }

    @Override
    public long getEndPosition(CompilationUnitTree unit, Tree tree) {
        return ranges.getOrDefault(tree, NOWHERE).end;
    }
}
