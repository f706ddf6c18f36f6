package jmlfuzz.export;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import jmlfuzz.guard.Guard;
import jmlfuzz.link.Json;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;

/** The JVM that compiles, or runs, the tests that are about to be exported. Each reply is JSON. */
public final class TrialMain implements Guard.Listener {
    private static final int COMPILE = 0;
    private static final int TAP = 1;
    private static final int LOAD = 2;
    private static final int RUN = 3;

    private URLClassLoader loader;
    private volatile boolean wasBlocked;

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
            case LOAD -> load(request.texts());
            case RUN -> run(request.text());
            default -> throw new IllegalStateException("unknown command " + command);
        };
    }

    /** Forgets all static state. */
    private Json load(List<String> classPath) throws IOException {
        if (loader == null) {
            System.setIn(InputStream.nullInputStream());
            System.setOut(new PrintStream(OutputStream.nullOutputStream()));
            System.setErr(System.out);
            Guard.arm(this);
        } else {
            loader.close();
        }
        URL[] urls = new URL[classPath.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(classPath.get(i)).toURI().toURL();
        }
        loader = new URLClassLoader(urls, TrialMain.class.getClassLoader());
        loader.setDefaultAssertionStatus(true);
        Thread.currentThread().setContextClassLoader(loader);
        return new Json();
    }

    private Json run(String className) {
        Trial.start(className.substring(0, Math.max(className.lastIndexOf('.'), 0)));
        wasBlocked = false;
        boolean failed = false;
        try {
            Class.forName(className, true, loader).getMethod("run").invoke(null);
        } catch (InvocationTargetException thrown) {
            failed = true;
        } catch (ReflectiveOperationException | LinkageError | SecurityException unusable) {
            failed = true;
            Trial.applies(false);
        }
        Thread.interrupted();
        Guard.clearScratch();
        return Trial.report().put("failed", failed).put("blocked", wasBlocked);
    }

    @Override
    public Error blocked(String attempt, StackTraceElement[] trace) {
        wasBlocked = true;
        return new Error("jmlfuzz stopped an attempt to " + attempt);
    }
}
