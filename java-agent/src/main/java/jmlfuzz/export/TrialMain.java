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
import jmlfuzz.guard.Guard;
import jmlfuzz.link.Json;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;
import jmlfuzz.modules.ModularLoader;
import jmlfuzz.modules.ModulePath;

/** The JVM that compiles, or runs, the tests that are about to be exported. Each reply is JSON. */
public final class TrialMain {
    private static final int COMPILE = 0;
    private static final int TAP = 1;
    private static final int LOAD = 2;
    private static final int RUN = 3;
    private static final int ARM = 4;

    private URLClassLoader loader;
    private Surroundings surroundings;

    private TrialMain() {}

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        TrialMain trial = new TrialMain();
        try {
            for (Request request = link.receive(); request != null; request = link.receive()) {
                link.send(new Reply().text(trial.answer(request).toString()));
            }
        } catch (IOException | RuntimeException | Error fault) {
            fault.printStackTrace();
        } finally {
            // The program's threads must not keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private Json answer(Request request) throws IOException {
        int command = request.integer();
        return switch (command) {
            case COMPILE -> TrialCompiler.compile(request);
            case TAP -> TapInserter.insert(request);
            case LOAD ->
                    load(
                            request.texts(),
                            new ModulePath(request.texts(), request.texts()),
                            pairs(request.texts()),
                            pairs(request.texts()));
            case RUN -> run(request.text(), request.flag());
            case ARM -> arm(new Journal(request.text()), request.flag());
            default -> throw new IllegalStateException("unknown command " + command);
        };
    }

    private Json arm(Journal journal, boolean isOnline) {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        surroundings = new Surroundings(journal, new Settings(journal), new Aftermath(), isOnline);
        Guard.armForTrials(surroundings);
        return new Json();
    }

    /** Makes a map of a list in which each name is followed by its value. */
    private static Map<String, String> pairs(List<String> texts) {
        Map<String, String> pairs = new HashMap<>();
        for (int i = 0; i < texts.size(); i += 2) {
            pairs.put(texts.get(i), texts.get(i + 1));
        }
        return pairs;
    }

    /**
     * Starts a new class loader, which resets all static state. The given variables and properties
     * replace the real ones.
     */
    private Json load(
            List<String> classPath,
            ModulePath modules,
            Map<String, String> variables,
            Map<String, String> properties)
            throws IOException {
        if (loader != null) {
            loader.close();
        }
        surroundings.settings().reset(variables, properties);
        Trial.forgetHarness();
        loader = new ModularLoader(classPath, modules, TrialMain.class.getClassLoader());
        loader.setDefaultAssertionStatus(true);
        Thread.currentThread().setContextClassLoader(loader);
        return new Json();
    }

    /**
     * Runs one test class. With {@code isAlone}, it also tears the harness down and awaits the
     * test's {@link Aftermath}.
     */
    private Json run(String className, boolean isAlone) {
        Trial.start(className.substring(0, Math.max(className.lastIndexOf('.'), 0)));
        surroundings.journal().startTest();
        if (isAlone) {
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
        if (isAlone) {
            failed |= !Trial.tearDown();
            surroundings.aftermath().await();
        }
        Guard.clearScratch();
        return Trial.report().put("failed", failed);
    }
}
