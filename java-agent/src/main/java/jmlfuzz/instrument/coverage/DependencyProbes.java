package jmlfuzz.instrument.coverage;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.instrument.Bytecode;
import jmlfuzz.instrument.ClassRewrite;
import jmlfuzz.instrument.FinallyBlocks;
import jmlfuzz.instrument.contract.ThrowProbes;
import jmlfuzz.link.Json;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A class of a dependency, with probes that guide the search but without any checks. */
public final class DependencyProbes {
    private final ClassRewrite rewrite;
    private final int firstCounter;
    private final Counters counters;

    public DependencyProbes(byte[] classFile, int firstCounter) {
        this.firstCounter = firstCounter;
        counters = new Counters(firstCounter);
        rewrite = ClassRewrite.of(classFile, new Steps());
    }

    public byte[] bytes() {
        return rewrite.bytes();
    }

    public int counterCount() {
        return counters.count() - firstCounter;
    }

    /** What the Rust process is told when a worker loads the class. */
    public Json report() {
        List<String> tooLarge = new ArrayList<>();
        for (MethodNode method : rewrite.tooLarge()) {
            tooLarge.add(method.name);
        }
        return new Json()
                .put("first_counter", firstCounter)
                .put("counters", counterCount())
                .put("constants", rewrite.constants().toJson())
                .put("too_large", tooLarge);
    }

    private final class Steps implements ClassRewrite.Steps {
        @Override
        public void begin(ClassNode type) {
            counters.restart(firstCounter);
        }

        @Override
        public void rewrite(ClassNode type, MethodNode method, Constants constants) {
            if (method.instructions.size() == 0 || (method.access & Opcodes.ACC_BRIDGE) != 0) {
                return;
            }
            constants.collect(method);
            Bytecode.pinAllocations(method);
            if (method.name.equals("<clinit>")) {
                FinallyBlocks.initialiser(method);
            } else {
                ThrowProbes.markThrowsOfDependency(method);
                ProbeInserter.forDependency(method, counters).insert();
            }
            LookupProbes.insert(method);
        }
    }
}
