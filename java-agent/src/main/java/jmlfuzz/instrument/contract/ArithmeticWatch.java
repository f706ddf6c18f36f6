package jmlfuzz.instrument.contract;

import java.util.List;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.project.OverflowClass;
import jmlfuzz.instrument.ClassRewrite;
import jmlfuzz.instrument.coverage.Constants;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes a copy of a class that reports its overflows and its numbers that are not finite. */
public final class ArithmeticWatch implements ClassRewrite.Steps {
    private ArithmeticWatch() {}

    public static byte[] rewrite(byte[] classFile) {
        return ClassRewrite.of(classFile, new ArithmeticWatch()).bytes();
    }

    @Override
    public void begin(ClassNode type) {}

    @Override
    public void rewrite(ClassNode type, MethodNode method, Constants constants) {
        // A hash is meant to wrap.
        if (!method.name.startsWith(Names.GENERATED) && !method.name.equals("hashCode")) {
            String name = type.name.replace('/', '.');
            FiniteChecks.insert(name, method);
            new OverflowChecks(new OverflowClass(name, true, List.of())).insert(method);
        }
    }
}
