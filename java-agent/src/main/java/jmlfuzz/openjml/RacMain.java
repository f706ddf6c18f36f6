package jmlfuzz.openjml;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import jmlfuzz.generated.openjml.CallerSetup;
import jmlfuzz.generated.openjml.RacCommand;
import jmlfuzz.generated.openjml.RacSetup;
import jmlfuzz.generated.openjml.RacVerdict;
import jmlfuzz.generated.openjml.RunMain;
import jmlfuzz.guard.Guard;
import jmlfuzz.link.Json;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;

/** A JVM that runs classes compiled by OpenJML, and tells the Rust process what they reject. */
public final class RacMain implements Guard.Listener {
    /**
     * After this time the verdicts so far are sent, or many slow inputs would look like a stuck
     * JVM.
     */
    private static final long ANSWER_AFTER_NANOS = 100_000_000;

    private final RacSetup setup;
    private final Path classes;
    private final URL[] classPath;
    private final ClassLoader loader;
    private final Callers callers;
    private final AtomicBoolean wasBlocked = new AtomicBoolean();

    private RacMain(RacSetup setup) throws IOException {
        this.setup = setup;
        List<String> entries = setup.classPath();
        classes = Path.of(entries.get(0));
        classPath = new URL[entries.size()];
        for (int i = 0; i < classPath.length; i++) {
            classPath[i] = new File(entries.get(i)).toURI().toURL();
        }
        loader = new URLClassLoader(classPath);
        Thread.currentThread().setContextClassLoader(loader);
        callers = new Callers(setup.callers(), loader);
    }

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        PrintStream log = System.err;
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        try {
            Request setup = link.receive();
            if (setup != null) {
                new RacMain(RacSetup.read(setup)).serve(link);
            }
        } catch (IOException | RuntimeException | Error fault) {
            fault.printStackTrace(log);
        } finally {
            // The program's threads and shutdown hooks must not keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private void serve(Link link) throws IOException {
        link.send(new Reply());
        for (Request request = link.receive(); request != null; request = link.receive()) {
            link.send(
                    switch (RacCommand.read(request)) {
                        case PREPARE -> new Reply().text(prepare(request.texts()).toString());
                        case RUN_MAIN -> Reply.of(runMain(RunMain.read(request)));
                        case JUDGE -> judge(request.texts());
                    });
        }
    }

    private List<Json> prepare(List<String> classNames) throws IOException {
        for (CallerSetup caller : setup.callers()) {
            new ClassFile(classes, caller.className())
                    .insertCallBarrier(caller.callee(), caller.descriptor());
        }
        return new VerifyErrors(classes, classPath).isolate(classNames);
    }

    /** Gives a variant of the Rust type {@code Answer}. */
    private Json runMain(RunMain run) {
        Guard.arm(this);
        try {
            Method main = loader.loadClass(run.className()).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) run.arguments().toArray(new String[0]));
            return new Json().put("answer", "accepted");
        } catch (InvocationTargetException ended) {
            return ended.getCause() instanceof LinkageError unusable
                    ? unusable(unusable)
                    : new Json().put("answer", "rejected");
        } catch (ReflectiveOperationException | RuntimeException | Error unusable) {
            return unusable(unusable);
        }
    }

    private static Json unusable(Throwable error) {
        return new Json().put("answer", "unusable").put("error", error.toString());
    }

    /**
     * Judges the first inputs: at least one, and more while there is time. Each char is one byte.
     */
    private Reply judge(List<String> inputs) {
        // The guard is not armed at start-up, since prepare has to write class files.
        Guard.arm(this);
        List<Integer> verdicts = new ArrayList<>();
        long started = System.nanoTime();
        for (String input : inputs) {
            int verdict = callers.judge(input.getBytes(StandardCharsets.ISO_8859_1));
            verdicts.add(wasBlocked.getAndSet(false) ? RacVerdict.UNKNOWN : verdict);
            Guard.clearScratch();
            if (System.nanoTime() - started > ANSWER_AFTER_NANOS) {
                break;
            }
        }
        Reply reply = new Reply().integer(verdicts.size());
        verdicts.forEach(reply::integer);
        return reply;
    }

    @Override
    public Error blocked(String attempt, StackTraceElement[] trace) {
        wasBlocked.set(true);
        return new Error("jmlfuzz does not let a generated call " + attempt);
    }
}
