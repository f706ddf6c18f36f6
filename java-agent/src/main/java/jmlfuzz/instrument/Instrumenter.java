package jmlfuzz.instrument;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.project.CheckedMethod;
import jmlfuzz.generated.project.InstrumentationPlan;
import jmlfuzz.generated.project.InvokerPlan;
import jmlfuzz.generated.project.OverflowClass;
import jmlfuzz.generated.project.StubPlan;
import jmlfuzz.instrument.contract.Checkers;
import jmlfuzz.instrument.contract.ContractCalls;
import jmlfuzz.instrument.contract.FiniteChecks;
import jmlfuzz.instrument.contract.LambdaContracts;
import jmlfuzz.instrument.contract.OverflowChecks;
import jmlfuzz.instrument.contract.ThrowProbes;
import jmlfuzz.instrument.contract.WriteProbes;
import jmlfuzz.instrument.coverage.Constants;
import jmlfuzz.instrument.coverage.Counters;
import jmlfuzz.instrument.coverage.LookupProbes;
import jmlfuzz.instrument.coverage.ProbeInserter;
import jmlfuzz.instrument.guards.Guards;
import jmlfuzz.instrument.mutants.MutantSites;
import jmlfuzz.link.Json;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Adds probes and contract checks to a program's classes. Stack map frames are patched and never
 * computed, since computing them would load the classes. Counters are numbered in the order of
 * class names, so the same program always gets the same numbers.
 */
public final class Instrumenter {
    private static final String MODEL_METHOD = Names.GENERATED + "method$";

    private static final Set<String> JDK_GUARDS =
            Set.of("java/util/Objects", "jdk/internal/util/Preconditions");

    private final Map<String, byte[]> classes;
    private final Hierarchy hierarchy;
    private final Counters counters;

    /**
     * The number that ends the names of a method's {@link Checkers}, by the method's {@link #key}.
     */
    private final Map<String, Integer> checkerNumbers = new HashMap<>();

    /** The numbers of the checkers that lie in a companion, and not in the method's own class. */
    private final Set<Integer> inCompanions = new HashSet<>();

    /** The declarations of the classes whose checkers have been asked for. */
    private final Map<String, ClassNode> outlines = new HashMap<>();

    /** Null unless some contract has a frame condition or uses {@code \fresh}. */
    private final WriteProbes writes;

    private final Map<String, OverflowChecks> overflowChecks = new HashMap<>();
    private final boolean assumesFinite;
    private final boolean makesMutants;

    /** Those of the current class. */
    private List<Json> mutants;

    private final List<InvokerPlan> invokers;
    private final List<Json> reports = new ArrayList<>();
    private final List<Json> classesLeftAlone = new ArrayList<>();

    public Instrumenter(InstrumentationPlan plan, Map<String, byte[]> classes) {
        this.classes = classes;
        hierarchy = new Hierarchy(classes);
        counters = new Counters(plan.firstCounter());
        for (CheckedMethod method : plan.checkedMethods()) {
            checkerNumbers.put(
                    key(method.className(), method.name(), method.descriptor()), method.number());
            if (method.isInCompanion()) {
                inCompanions.add(method.number());
            }
        }
        writes = plan.logsWrites() ? new WriteProbes(hierarchy) : null;
        for (OverflowClass type : plan.overflow()) {
            overflowChecks.put(type.className().replace('.', '/'), new OverflowChecks(type));
        }
        invokers = plan.invokers();
        assumesFinite = plan.assumesFinite();
        makesMutants = plan.makesMutants();
    }

    public Map<String, byte[]> invokers() {
        Map<String, byte[]> generated = new TreeMap<>();
        for (InvokerPlan plan : invokers) {
            StubPlan stub = plan.stub();
            String owner = (stub == null ? plan.owner() : stub.supertype()).replace('.', '/');
            String descriptor = stub == null ? plan.descriptor() : stub.superDescriptor();
            Checkers checkers = checkers(owner, plan.member(), descriptor);
            generated.put(
                    plan.className().replace('.', '/'), new InvokerClass(plan).generate(checkers));
            if (plan.provider() != null) {
                String name = plan.provider().replace('.', '/');
                Type implemented = Type.getArgumentTypes(descriptor)[0];
                generated.put(name, ProviderClass.generate(name, implemented));
            }
            if (stub != null) {
                generated.put(
                        plan.owner().replace('.', '/'),
                        new StubClass(plan)
                                .generate(
                                        it ->
                                                checkerNumbers.get(
                                                        key(
                                                                it.owner(),
                                                                it.name(),
                                                                it.descriptors().get(0)))));
            }
        }
        return generated;
    }

    /** For each invoker, the guards of the method that it calls. */
    public List<Json> guards(List<String> libraries) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String library : libraries) {
            urls.add(new File(library).toURI().toURL());
        }
        List<Json> all = new ArrayList<>();
        try (URLClassLoader others = new URLClassLoader(urls.toArray(new URL[0]), null)) {
            Guards guards = new Guards(name -> classFile(name, others));
            for (InvokerPlan plan : invokers) {
                String owner = plan.owner().replace('.', '/');
                all.add(
                        new Json()
                                .put("parameters", Type.getArgumentCount(plan.descriptor()))
                                .put(
                                        "comparisons",
                                        guards.of(owner, plan.member(), plan.descriptor())));
            }
        }
        return all;
    }

    /** Null for a class of the JDK, whose exceptions are findings, unless it is there to guard. */
    private byte[] classFile(String name, URLClassLoader libraries) {
        boolean isOwn = classes.containsKey(name);
        if (isOwn
                || !(JDK_GUARDS.contains(name)
                        || libraries.findResource(name + ".class") != null)) {
            return classes.get(name);
        }
        try (InputStream in = libraries.getResourceAsStream(name + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException unreadable) {
            return null;
        }
    }

    /** The JVM's verifier looks in {@code libraries} for the other types that the classes use. */
    public Map<String, byte[]> instrumentAll(List<String> libraries) throws IOException {
        Map<String, byte[]> instrumented = new TreeMap<>(classes);
        for (Map.Entry<String, byte[]> type : instrumented.entrySet()) {
            if (ClassVersions.isTooNew(type.getValue())) {
                leaveAlone(type.getKey(), reason("too-new"));
                continue;
            }
            try {
                type.setValue(instrument(type.getKey()));
            } catch (RuntimeException failure) {
                leaveAlone(
                        type.getKey(), reason("unwritable").put("exception", failure.toString()));
            }
        }
        for (String name : VerifierFallback.undo(instrumented, classes, libraries)) {
            leaveAlone(name, reason("unverifiable"));
        }
        return instrumented;
    }

    public Json report() {
        Json report = new Json().put("counters", counters.count()).put("classes", reports);
        return report.put("left_alone", classesLeftAlone);
    }

    /** A variant of the Rust type {@code NotInstrumented}. */
    private static Json reason(String name) {
        return new Json().put("reason", name);
    }

    private void leaveAlone(String name, Json reason) {
        classesLeftAlone.add(new Json().put("name", name.replace('/', '.')).put("reason", reason));
    }

    private byte[] instrument(String name) {
        ClassRewrite rewrite = ClassRewrite.of(classes.get(name), new Steps(counters.count()));
        List<Json> uninstrumented = new ArrayList<>();
        for (MethodNode method : rewrite.tooLarge()) {
            uninstrumented.add(new Json().put("name", method.name).put("descriptor", method.desc));
        }
        reports.add(
                new Json()
                        .put("name", name.replace('/', '.'))
                        .put("constants", rewrite.constants().toJson())
                        .put("step_sites", counters.stepSites())
                        .put("mutants", mutants)
                        .put("uninstrumented", uninstrumented));
        return rewrite.bytes();
    }

    private final class Steps implements ClassRewrite.Steps {
        private final int firstCounter;

        Steps(int firstCounter) {
            this.firstCounter = firstCounter;
        }

        @Override
        public void begin(ClassNode type) {
            counters.restart(firstCounter);
            mutants = new ArrayList<>();
            for (FieldNode field : type.fields) {
                field.access |= field.name.startsWith(Names.GENERATED) ? Opcodes.ACC_SYNTHETIC : 0;
            }
            if (writes != null) {
                writes.bridgeReferences(type);
            }
        }

        @Override
        public void rewrite(ClassNode type, MethodNode method, Constants constants) {
            instrument(type, method, constants);
            LookupProbes.insert(method);
        }
    }

    private void instrument(ClassNode type, MethodNode method, Constants constants) {
        if (method.name.startsWith(Names.GENERATED)) {
            method.access |= Opcodes.ACC_SYNTHETIC;
            if (method.name.startsWith(MODEL_METHOD)) {
                // A model method may loop or recurse without end, so it must spend steps too.
                Bytecode.pinAllocations(method);
                new ProbeInserter(method, counters).insert();
            } else if (writes != null) {
                writes.insertForGhosts(method);
            }
        } else if (onlyForwards(type, method)) {
            // Without line numbers, a failure is never reported in this method.
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof LineNumberNode) {
                    method.instructions.remove(instruction);
                }
            }
        } else if (method.instructions.size() > 0) {
            constants.collect(method);
            MutantSites sites = makesMutants ? new MutantSites(type, method) : null;
            Bytecode.pinAllocations(method);
            ThrowProbes.markOwnExceptions(type.name, method);
            if (writes != null) {
                writes.insert(method);
            }
            if (!checkerNumbers.isEmpty()) {
                LambdaContracts.insert(method, hierarchy);
            }
            if (method.name.equals("<clinit>")) {
                FinallyBlocks.initialiser(method);
                return;
            }
            ThrowProbes.insert(method);
            new ProbeInserter(method, counters).insert();
            if (sites != null) {
                mutants.addAll(sites.insert(type, counters));
            }
            if (assumesFinite) {
                FiniteChecks.insert(type.name.replace('/', '.'), method);
            }
            if (overflowChecks.containsKey(type.name)) {
                overflowChecks.get(type.name).insert(method);
            }
            Checkers checkers = checkers(type.name, method.name, method.desc);
            if (checkers != null) {
                new ContractCalls(method, checkers).insert();
            }
        }
    }

    /**
     * Whether javac generated a method only to forward calls: a bridge, or an enum's {@code
     * valueOf}.
     */
    private static boolean onlyForwards(ClassNode type, MethodNode method) {
        boolean isValueOf =
                method.name.equals("valueOf") && method.desc.startsWith("(Ljava/lang/String;)");
        return (method.access & Opcodes.ACC_BRIDGE) != 0
                || (isValueOf && (type.access & Opcodes.ACC_ENUM) != 0);
    }

    /** Null for a method without any. */
    private Checkers checkers(String owner, String method, String descriptor) {
        Integer number = checkerNumbers.get(key(owner, method, descriptor));
        if (number == null) {
            return null;
        }
        String home = inCompanions.contains(number) ? owner + Names.COMPANION : owner;
        return new Checkers(owner, outlines.computeIfAbsent(home, this::outline), number);
    }

    private ClassNode outline(String name) {
        ClassNode type = new ClassNode();
        ClassVersions.outline(classes.get(name)).accept(type, ClassReader.SKIP_CODE);
        return type;
    }

    private static String key(String className, String method, String descriptor) {
        return className.replace('.', '/') + "." + method + descriptor;
    }
}
