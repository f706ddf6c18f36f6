package jmlfuzz.export;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.junit.ArmGuard;
import jmlfuzz.generated.junit.CompileTests;
import jmlfuzz.generated.junit.LoadProgram;
import jmlfuzz.generated.junit.Replacement;
import jmlfuzz.generated.junit.RunTest;
import jmlfuzz.generated.junit.TapClasses;
import jmlfuzz.generated.junit.TrialCommand;
import jmlfuzz.guard.Guard;
import jmlfuzz.link.Json;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;

/** The JVM that compiles, or runs, the tests that are about to be exported. Each reply is JSON. */
public final class TrialMain {
    /** Read before the guard is armed, since a later read would count as the program's. */
    static final String TEMPORARY_FOLDER = System.getProperty("java.io.tmpdir");

    private URLClassLoader loader;
    private TrialAuditor surroundings;

    private TrialMain() {}

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        TrialMain trial = new TrialMain();
        try {
            for (Request request = link.receive(); request != null; request = link.receive()) {
                link.send(Reply.of(trial.answer(request)));
            }
        } catch (IOException | RuntimeException | Error fault) {
            fault.printStackTrace();
        } finally {
            // The program's threads must not keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private Json answer(Request request) throws IOException {
        return switch (TrialCommand.read(request)) {
            case COMPILE_TESTS -> TrialCompiler.compile(CompileTests.read(request));
            case TAP_CLASSES -> TapInserter.insert(TapClasses.read(request));
            case ARM_GUARD -> arm(ArmGuard.read(request));
            case LOAD_PROGRAM -> load(LoadProgram.read(request));
            case RUN_TEST -> run(RunTest.read(request));
        };
    }

    private Json arm(ArmGuard request) throws IOException {
        Journal journal = new Journal(request.journal());
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        surroundings =
                new TrialAuditor(
                        journal,
                        new Settings(journal),
                        new TestLeftovers(),
                        request.allowsSideEffects());
        Guard.armForTrials(surroundings);
        return new Json();
    }

    private static Map<String, String> byName(List<Replacement> replacements) {
        Map<String, String> values = new HashMap<>();
        for (Replacement replacement : replacements) {
            values.put(replacement.name(), replacement.value());
        }
        return values;
    }

    private Json load(LoadProgram request) throws IOException {
        if (loader != null) {
            loader.close();
        }
        surroundings.settings().reset(byName(request.variables()), byName(request.properties()));
        Trial.forgetHarness();
        loader = new TrialLoader(request);
        Thread.currentThread().setContextClassLoader(loader);
        return new Json();
    }

    private Json run(RunTest test) {
        String className = test.className();
        Trial.start(
                className.substring(0, Math.max(className.lastIndexOf('.'), 0)), test.isAlone());
        surroundings.journal().startTest();
        if (test.isAlone()) {
            surroundings.aftermath().startTest();
        }
        boolean failed = false;
        try {
            Class<?> probe = Class.forName(className, true, loader);
            probe.getMethod("prepare").invoke(null);
            probe.getMethod("run").invoke(null);
        } catch (InvocationTargetException thrown) {
            failed = true;
        } catch (ReflectiveOperationException | LinkageError | SecurityException unusable) {
            failed = true;
            Trial.applies(false);
        }
        Thread.interrupted();
        if (test.isAlone()) {
            failed |= !Trial.tearDown();
            surroundings.aftermath().await();
        }
        Guard.clearScratch();
        return Trial.report().put("failed", failed);
    }
}
