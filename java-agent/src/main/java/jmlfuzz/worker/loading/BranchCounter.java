package jmlfuzz.worker.loading;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.coverage.RecordPatterns;
import jmlfuzz.link.Json;
import jmlfuzz.runtime.Startup;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ICoverageNode;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.IExecutionDataAccessorGenerator;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Counts branches as JaCoCo does, by letting JaCoCo do it. */
public final class BranchCounter implements IExecutionDataAccessorGenerator {
    private static final ExecutionDataStore EXECUTED = new ExecutionDataStore();

    /** The classes that ran without probes, and so only seem to be missed. */
    private final Set<String> unmeasured = ConcurrentHashMap.newKeySet();

    /**
     * What {@link #analyze} gave for each class that had not run. In a large library most classes
     * never do, so a count before the search has ended saves most of the work after it.
     */
    private final Map<String, List<Json>> unexecuted = new HashMap<>();

    public BranchCounter() {}

    /** Called by each class that JaCoCo instrumented. */
    public static synchronized boolean[] probes(long classId, String className, int count) {
        return EXECUTED.get(classId, className, count).getProbes();
    }

    @Override
    public int generateDataAccessor(long classId, String className, int count, MethodVisitor code) {
        code.visitLdcInsn(classId);
        code.visitLdcInsn(className);
        code.visitLdcInsn(count);
        String owner = Type.getInternalName(BranchCounter.class);
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC, owner, "probes", "(JLjava/lang/String;I)[Z", false);
        return 4;
    }

    byte[] instrument(byte[] classFile, String name, ProgramLoader loader) throws IOException {
        try {
            return new Instrumenter(this)
                    .instrument(RecordPatterns.simplify(classFile, loader::isFinal), name);
        } catch (IOException tooLargeForProbes) {
            unmeasured.add(name.replace('.', '/'));
            throw tooLargeForProbes;
        }
    }

    /** JaCoCo's counters for each class of the program, as the Rust type {@code ClassCoverage}. */
    public Json count(ProgramLoader loader) throws IOException {
        List<Json> classes = new ArrayList<>();
        synchronized (BranchCounter.class) {
            for (String name : Startup.sourceClasses) {
                if (Startup.testClasses.contains(name)) {
                    continue;
                }
                String internalName = name.replace('.', '/');
                if (EXECUTED.contains(internalName) || unmeasured.contains(internalName)) {
                    classes.addAll(analyze(name, loader));
                    continue;
                }
                if (!unexecuted.containsKey(name)) {
                    unexecuted.put(name, analyze(name, loader));
                }
                classes.addAll(unexecuted.get(name));
            }
        }
        return new Json().put("classes", classes);
    }

    /** The counters of one class, or nothing if JaCoCo leaves the class out. */
    private List<Json> analyze(String name, ProgramLoader loader) throws IOException {
        if (!loader.has(name)) {
            // javac made it for a specification, as it does for a switch on an enum.
            return List.of();
        }
        byte[] classFile = loader.read(name);
        CoverageBuilder coverage = new CoverageBuilder();
        if (!ClassVersions.isTooNew(classFile)) {
            new Analyzer(EXECUTED, coverage)
                    .analyzeClass(RecordPatterns.simplify(classFile, loader::isFinal), name);
        }
        List<Json> described = new ArrayList<>();
        for (IClassCoverage type : coverage.getClasses()) {
            described.add(describe(type));
        }
        return described;
    }

    private Json describe(IClassCoverage type) {
        List<Json> methods = new ArrayList<>();
        for (IMethodCoverage method : type.getMethods()) {
            methods.add(
                    new Json()
                            .put("name", method.getName())
                            .put("descriptor", method.getDesc())
                            .put("line", method.getFirstLine() < 0 ? null : method.getFirstLine())
                            .put("counters", counters(method)));
        }
        return new Json()
                .put("name", type.getName())
                .put("source", type.getSourceFileName())
                .put("is_measured", !unmeasured.contains(type.getName()))
                .put("counters", counters(type))
                .put("methods", methods)
                .put("lines", lines(type));
    }

    private static Json counters(ICoverageNode node) {
        return new Json()
                .put("instructions", pair(node.getInstructionCounter()))
                .put("branches", pair(node.getBranchCounter()))
                .put("lines", pair(node.getLineCounter()))
                .put("complexity", pair(node.getComplexityCounter()))
                .put("methods", pair(node.getMethodCounter()))
                .put("classes", pair(node.getClassCounter()));
    }

    private static Json lines(IClassCoverage type) {
        Json lines = new Json();
        for (int number = type.getFirstLine(); number <= type.getLastLine(); number++) {
            ILine line = type.getLine(number);
            if (line.getStatus() != ICounter.EMPTY) {
                lines.put(
                        Integer.toString(number),
                        new Json()
                                .put("instructions", pair(line.getInstructionCounter()))
                                .put("branches", pair(line.getBranchCounter())));
            }
        }
        return lines;
    }

    private static List<Integer> pair(ICounter counter) {
        return List.of(counter.getMissedCount(), counter.getCoveredCount());
    }
}
