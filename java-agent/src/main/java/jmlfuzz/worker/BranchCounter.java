package jmlfuzz.worker;

import java.io.IOException;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.Startup;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.IExecutionDataAccessorGenerator;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Counts branches as JaCoCo does, by letting JaCoCo do it. */
public final class BranchCounter implements IExecutionDataAccessorGenerator {
    private static final ExecutionDataStore EXECUTED = new ExecutionDataStore();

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

    byte[] instrument(byte[] classFile, String name) throws IOException {
        return new Instrumenter(this).instrument(classFile, name);
    }

    /** The branches of the given sources: how many were covered, and how many there are. */
    Reply count(ProgramLoader loader) throws IOException {
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(EXECUTED, coverage);
        synchronized (BranchCounter.class) {
            for (String name : Startup.sourceClasses) {
                analyzer.analyzeClass(loader.read(name), name);
            }
        }
        int covered = 0;
        int total = 0;
        for (IClassCoverage type : coverage.getClasses()) {
            covered += type.getBranchCounter().getCoveredCount();
            total += type.getBranchCounter().getTotalCount();
        }
        return new Reply().integer(covered).integer(total);
    }
}
