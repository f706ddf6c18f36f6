package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.jvm.Names;

/** Patches the JDK before {@code main} runs. Nothing is blocked until {@link Guard#arm}. */
public final class GuardAgent implements ClassFileTransformer {
    /** The Rust process looks for this text in the log, to tell why the JVM did not start. */
    private static final String UNFIT = Names.UNFIT_JDK + ": ";

    private final Map<String, byte[]> patches;

    private GuardAgent(Map<String, byte[]> patches) {
        this.patches = patches;
    }

    public static void premain(String options, Instrumentation jvm) {
        try {
            File scratch = new File(System.getProperty(Names.SCRATCH_PROPERTY)).getCanonicalFile();
            new GuardAgent(Patches.obtain(scratch, Boolean.getBoolean(Names.TRIAL_PROPERTY)))
                    .apply(jvm);
            Guard.confineTo(scratch);
        } catch (IOException
                | ClassNotFoundException
                | UnmodifiableClassException
                | RuntimeException
                | LinkageError failure) {
            // An exception from premain would be buried under the JVM's own crash report.
            System.err.println(UNFIT + failure);
            Runtime.getRuntime().halt(1);
        }
    }

    private void apply(Instrumentation jvm)
            throws ClassNotFoundException, UnmodifiableClassException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : patches.keySet()) {
            classes.add(Class.forName(name.replace('/', '.'), false, null));
        }
        // The transformer is removed again, or it would slow down the loading of every class.
        jvm.addTransformer(this, true);
        jvm.retransformClasses(classes.toArray(new Class<?>[0]));
        jvm.removeTransformer(this);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return loader == null ? patches.get(name) : null;
    }
}
