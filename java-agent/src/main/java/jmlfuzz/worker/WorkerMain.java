package jmlfuzz.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import jmlfuzz.concolic.Path;
import jmlfuzz.concolic.RecordingDecoder;
import jmlfuzz.export.Tap;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.observe.ReferenceSetup;
import jmlfuzz.generated.observe.Sight;
import jmlfuzz.generated.worker.CallableSetup;
import jmlfuzz.generated.worker.RunBatch;
import jmlfuzz.generated.worker.RunracSetup;
import jmlfuzz.generated.worker.WorkerCommand;
import jmlfuzz.generated.worker.WorkerSetup;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.observe.Transcript;
import jmlfuzz.runtime.runrac.Runrac;
import jmlfuzz.worker.loading.BranchCounter;
import jmlfuzz.worker.loading.Dependencies;
import jmlfuzz.worker.loading.ProgramLoader;

/** A worker JVM: runs batches of inputs for the Rust process. */
public final class WorkerMain extends Thread {
    private final Link link;
    private final WorkerSetup setup;
    private final PrintStream log = System.err;

    private WorkerMain(Link link, WorkerSetup setup) {
        super(null, null, "main", setup.stackBytes());
        this.link = link;
        this.setup = setup;
    }

    public static void main(String[] args) throws IOException {
        Link link = Link.connect(args[0]);
        Request setup = link.receive();
        if (setup != null) {
            // Only a new thread can choose the size of its stack.
            new WorkerMain(link, WorkerSetup.read(setup)).start();
        }
    }

    @Override
    public void run() {
        try {
            serve();
        } catch (OutOfMemoryError filledByTheProgram) {
            log.println(filledByTheProgram);
        } catch (IOException | RuntimeException | Error fault) {
            log.println(Names.AGENT_FAULT);
            fault.printStackTrace(log);
        } finally {
            // The program's threads and shutdown hooks must not keep the JVM alive.
            Runtime.getRuntime().halt(1);
        }
    }

    private Runner runner(Callables callables, Decoder decoder) throws IOException {
        ReferenceSetup reference = setup.reference();
        if (reference != null) {
            // Its libraries may be other versions of the program's, with the same names.
            Dependencies dependencies = setup.registryFile() == null ? null : new Dependencies();
            ProgramLoader loader =
                    new ProgramLoader(
                            reference.classPath(),
                            reference.modules(),
                            new ProgramLoader.Changes(
                                    null, setup.restoresState(), dependencies, null, false),
                            false);
            return new ComparingRunner(
                    callables,
                    decoder,
                    new Callables(setup.callables(), loader),
                    reference.sight(),
                    setup.isChecked());
        }
        for (CallableSetup callable : setup.callables()) {
            if (!callable.readings().isEmpty()) {
                return new SamplingRunner(callables, decoder, setup.isChecked());
            }
        }
        return new Runner(callables, decoder, new CallCursor(decoder), setup.isChecked());
    }

    private void serve() throws IOException {
        Startup.adopt(setup);
        Startup.externalChecker = setup.hasExternalChecker() ? new RemoteChecker(link) : null;
        Dependencies dependencies = setup.registryFile() == null ? null : new Dependencies();
        BranchCounter branches = setup.countsBranches() ? new BranchCounter() : null;
        ProgramLoader loader =
                new ProgramLoader(
                        setup.classPath(),
                        setup.modules(),
                        new ProgramLoader.Changes(
                                branches,
                                setup.restoresState(),
                                dependencies,
                                null,
                                setup.recordsPaths()),
                        setup.usesSystemLoader());
        setContextClassLoader(loader);
        RunracSetup runrac = setup.runrac();
        if (runrac != null) {
            Runrac.install(new ProgramLoader(runrac.classPath()), runrac.conjuncts());
        }
        Decoder decoder =
                setup.recordsPaths()
                        ? RecordingDecoder.of(loader)
                        : new Decoder(Shared.BATCH, loader);
        Runner runner = runner(new Callables(setup.callables(), loader), decoder);
        Batches batches = new Batches(runner, new Leftovers(setup.restoresState()));
        Startup.finish();

        System.setIn(InputStream.nullInputStream());
        // No contract can speak of the output, so a mutant's does not count.
        boolean comparesOutput =
                setup.reference() != null && setup.reference().sight() != Sight.PRIVATE;
        System.setOut(
                comparesOutput
                        ? new PrintStream(Transcript.OF_CALL, false, StandardCharsets.UTF_8)
                        : new Silence());
        System.setErr(new Silence());
        link.send(new Reply());

        for (Request request = link.receive(); request != null; request = link.receive()) {
            link.send(
                    switch (WorkerCommand.read(request)) {
                        case RUN_BATCH -> batches.run(RunBatch.read(request));
                        case COUNT_BRANCHES -> Reply.of(branches.count(loader));
                        case TAKE_TAPPED_CALLS -> new Reply().text(Tap.take().toString());
                        case TAKE_LOADED_CLASSES -> Reply.of(dependencies.takeLoadedClasses());
                        case TAKE_PATH -> Path.take();
                        case TAKE_SAMPLES ->
                                runner instanceof SamplingRunner sampling
                                        ? sampling.takeSamples()
                                        : new Reply().integer(0);
                        case TEAR_DOWN -> new Reply().text(Lifecycle.finish());
                    });
        }
    }
}
