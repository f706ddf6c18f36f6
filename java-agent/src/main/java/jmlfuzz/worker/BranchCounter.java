package jmlfuzz.worker;

import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.coverage.RecordPatterns;
import jmlfuzz.link.Reply;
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

    BranchCounter() {}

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

    /**
     * JaCoCo's counters for each class of the program. {@code src/worker/coverage.rs} reads them.
     */
    Reply count(ProgramLoader loader) throws IOException {
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(EXECUTED, coverage);
        synchronized (BranchCounter.class) {
            for (String name : Startup.sourceClasses) {
                if (!loader.has(name)) {
                    // javac made it for a specification, as it does for a switch on an enum.
                    continue;
                }
                byte[] classFile = loader.read(name);
                if (!ClassVersions.isTooNew(classFile)) {
                    analyzer.analyzeClass(
                            RecordPatterns.simplify(classFile, loader::isFinal), name);
                }
            }
        }
        Reply reply = new Reply().integer(coverage.getClasses().size());
        for (IClassCoverage type : coverage.getClasses()) {
            reply.text(type.getName()).text(Objects.toString(type.getSourceFileName(), ""));
            writeCounters(reply.flag(!unmeasured.contains(type.getName())), type);
            reply.integer(type.getMethods().size());
            for (IMethodCoverage method : type.getMethods()) {
                reply.text(method.getName()).text(method.getDesc()).integer(method.getFirstLine());
                writeCounters(reply, method);
            }
            writeLines(reply, type);
        }
        return reply;
    }

    private static void writeCounters(Reply reply, ICoverageNode node) {
        write(reply, node.getInstructionCounter());
        write(reply, node.getBranchCounter());
        write(reply, node.getLineCounter());
        write(reply, node.getComplexityCounter());
        write(reply, node.getMethodCounter());
        write(reply, node.getClassCounter());
    }

    private static void writeLines(Reply reply, IClassCoverage type) {
        for (int number = type.getFirstLine(); number <= type.getLastLine(); number++) {
            ILine line = type.getLine(number);
            if (line.getStatus() != ICounter.EMPTY) {
                write(reply.flag(true).integer(number), line.getInstructionCounter());
                write(reply, line.getBranchCounter());
            }
        }
        reply.flag(false);
    }

    private static void write(Reply reply, ICounter counter) {
        reply.integer(counter.getMissedCount()).integer(counter.getCoveredCount());
    }
}
