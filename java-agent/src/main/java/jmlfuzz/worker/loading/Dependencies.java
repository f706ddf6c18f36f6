package jmlfuzz.worker.loading;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.instrument.Verifier;
import jmlfuzz.instrument.coverage.DependencyProbes;
import jmlfuzz.link.Json;
import jmlfuzz.runtime.Delegation;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Startup;

/**
 * Adds probes to the classes of dependencies as they are loaded, so that one which is never used
 * costs nothing. The Rust process's {@code Dependencies} is told of each class.
 */
public final class Dependencies {
    /**
     * The classes by name. They outlast the loader of the program, which may be renewed for each
     * input.
     */
    private final Map<String, Prepared> prepared = new HashMap<>();

    private final List<Json> untold = new ArrayList<>();
    private final TrialLoader trialLoader = new TrialLoader();
    private CounterRegistry registry;

    /** The loader that is being served. */
    private ProgramLoader loader;

    private static final class Prepared {
        /** Null if the class stays as it is. */
        byte[] bytes;

        /** Null once the class has been used, and so reported. */
        Json report = new Json();
    }

    /** An invoker is generated, and lies in no dependency. */
    static boolean mayHold(String name) {
        return !Startup.sourceClasses.contains(name) && !name.contains(Names.GENERATED);
    }

    /** The class file to define in place of the original. */
    synchronized byte[] instrument(ProgramLoader asking, String name, byte[] original) {
        loader = asking;
        Prepared type = prepare(name, original);
        if (type.report != null) {
            if (type.bytes != null && trialLoader.refuses(name)) {
                leaveAlone(type, reason("unverifiable"));
            }
            tell(name, type.report);
            type.report = null;
        }
        return type.bytes == null ? original : type.bytes;
    }

    /** For a class that the usual loader will have to read. */
    synchronized void giveUp(String name, IOException cause) {
        tell(name, new Json().put("left_alone", reason("unreadable", cause)));
    }

    /** The classes that have been loaded since the last time of asking. */
    public synchronized Json takeLoadedClasses() {
        Json all = new Json().put("classes", new ArrayList<>(untold));
        untold.clear();
        return all.put("has_own_loader", Delegation.hasServedDependency());
    }

    private void tell(String name, Json report) {
        untold.add(report.put("name", name));
        Shared.countLoading();
    }

    private Prepared prepare(String name, byte[] original) {
        Prepared type = prepared.get(name);
        if (type == null) {
            type = new Prepared();
            try {
                addProbes(type, name, original);
            } catch (RuntimeException | LinkageError unfit) {
                leaveAlone(type, reason("unwritable", unfit));
            }
            prepared.put(name, type);
            Shared.countLoading();
        }
        return type;
    }

    private void addProbes(Prepared type, String name, byte[] original) {
        if (ClassVersions.isTooNew(original)) {
            leaveAlone(type, reason("too-new"));
            return;
        } else if (registry == null) {
            registry = new CounterRegistry(Startup.registry, Startup.dependencyCounters);
        }
        int offset = registry.expected(name);
        DependencyProbes probes = new DependencyProbes(original, Startup.counters + offset);
        // Another worker may have been faster, and the size of a probe depends on its number.
        for (int count = probes.counterCount(); count > 0; count = probes.counterCount()) {
            int claimed = registry.claim(name, count);
            if (claimed == CounterRegistry.NONE) {
                leaveAlone(type, reason("no-counters-left"));
                return;
            } else if (claimed == offset) {
                break;
            }
            offset = claimed;
            probes = new DependencyProbes(original, Startup.counters + offset);
        }
        type.bytes = probes.bytes();
        type.report = probes.report();
    }

    /** A variant of the Rust type {@code NoProbes}. */
    private static Json reason(String name) {
        return new Json().put("reason", name);
    }

    private static Json reason(String name, Throwable cause) {
        return reason(name).put("exception", cause.getClass().getName());
    }

    private static void leaveAlone(Prepared type, Json reason) {
        type.bytes = null;
        type.report = new Json().put("left_alone", reason);
    }

    /**
     * Links a copy of each class first. In the program's own loader, a class that the probes have
     * spoilt would be refused for good. None of the copies' code runs.
     */
    private final class TrialLoader extends ClassLoader {
        TrialLoader() {
            super(getPlatformClassLoader());
        }

        boolean refuses(String name) {
            return Verifier.refuses(this, name);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
                byte[] bytes = loader.origin(name).bytes;
                byte[] changed = mayHold(name) ? prepare(name, bytes).bytes : null;
                bytes = changed == null ? bytes : changed;
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
    }
}
