package jmlfuzz.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import jmlfuzz.export.Tap;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;
import jmlfuzz.modules.ModulePath;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.runrac.Runrac;

/** A worker JVM: runs batches of inputs for the Rust process. */
public final class WorkerMain extends Thread {
    private static final int RUN_BATCH = 0;
    private static final int COUNT_BRANCHES = 1;
    private static final int TAKE_TAPPED_CALLS = 7;
    private static final int TAKE_LOADED_CLASSES = 8;
    private static final int TEAR_DOWN = 9;

    /** In the log, tells a fault of the agent from a program that ended the JVM. */
    private static final String FAULT = "jmlfuzz agent fault";

    private final Link link;
    private final Request setup;
    private final PrintStream log = System.err;

    private WorkerMain(Link link, Request setup) {
        super(null, null, "main", setup.integer());
        this.link = link;
        this.setup = setup;
    }

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        Request setup = link.receive();
        if (setup != null) {
            // Only a new thread can choose the size of its stack.
            new WorkerMain(link, setup).start();
        }
    }

    @Override
    public void run() {
        try {
            serve();
        } catch (OutOfMemoryError filledByTheProgram) {
            log.println(filledByTheProgram);
        } catch (IOException | RuntimeException | Error fault) {
            log.println(FAULT);
            fault.printStackTrace(log);
        } finally {
            // The program's threads and shutdown hooks must not keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private void serve() throws IOException {
        mapMemory();
        Startup.counters = setup.integer();
        Startup.dependencyCounters = setup.integer();
        Dependencies dependencies = Startup.dependencyCounters > 0 ? new Dependencies() : null;
        Startup.registry = dependencies == null ? null : map(setup.text());
        Startup.explaining = setup.flag();
        Startup.interning = setup.flag();
        Startup.neededSites = setup.flag() ? new BitSet() : null;
        for (int left = setup.integer(); left > 0; left--) {
            Startup.neededSites.set(setup.integer());
        }
        Startup.sourceClasses = new HashSet<>(setup.texts());
        boolean checked = setup.flag();
        BranchCounter branches = setup.flag() ? new BranchCounter() : null;
        List<String> classPath = setup.texts();
        ModulePath modules = new ModulePath(setup.texts(), setup.texts());
        boolean watchesState = setup.flag();
        ProgramLoader.Changes changes =
                new ProgramLoader.Changes(branches, watchesState, dependencies);
        ProgramLoader loader = new ProgramLoader(classPath, modules, changes, setup.flag());
        setContextClassLoader(loader);
        Startup.inputFile = setup.text();
        Startup.admitsEverything = setup.flag();
        Startup.externalChecker = setup.flag() ? new RemoteChecker(link) : null;
        if (setup.flag()) {
            Runrac.install(new ProgramLoader(setup.texts()), setup.integer());
        }
        Runner runner = new Runner(new Callables(setup, loader), checked);
        Batches batches = new Batches(runner, new Leftovers(watchesState));
        Startup.finish();

        System.setIn(InputStream.nullInputStream());
        System.setOut(new Silence());
        System.setErr(new Silence());
        link.send(new Reply());

        for (Request request = link.receive(); request != null; request = link.receive()) {
            int command = request.integer();
            switch (command) {
                case RUN_BATCH -> link.send(batches.run(request));
                case COUNT_BRANCHES -> link.send(branches.count(loader));
                case TAKE_TAPPED_CALLS -> link.send(new Reply().text(Tap.take().toString()));
                case TAKE_LOADED_CLASSES ->
                        link.send(new Reply().text(dependencies.takeNews().toString()));
                case TEAR_DOWN ->
                        link.send(new Reply().text(Objects.toString(Lifecycle.finish(), "")));
                default -> throw new IllegalStateException("unknown command " + command);
            }
        }
    }

    private static ByteBuffer map(String path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            return file.getChannel()
                    .map(FileChannel.MapMode.READ_WRITE, 0, file.length())
                    .order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    private void mapMemory() throws IOException {
        Startup.memory = map(setup.text());
        Startup.seenOffset = setup.integer();
        Startup.distancesOffset = setup.integer();
        Startup.callsOffset = setup.integer();
        Startup.batchOffset = setup.integer();
        Startup.countsOffset = setup.integer();
    }
}
