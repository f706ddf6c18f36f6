package jmlfuzz.kelinci;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.Set;

/** What the server prints. It keeps the real streams, which the program may replace. */
final class Log {
    private static final PrintStream OUT = System.out;
    private static final PrintStream ERR = System.err;

    private final int verbosity;
    private final Set<String> crashesShown = new HashSet<>();

    /** At verbosity 0 this silences the program too. */
    Log(int verbosity) {
        this.verbosity = verbosity;
        if (verbosity <= 0) {
            System.setOut(new PrintStream(new Discard()));
            System.setErr(new PrintStream(new Discard()));
        }
    }

    static void error(SetupException wrong) {
        ERR.println("error: " + wrong.getMessage() + "\n  help: " + wrong.help);
    }

    void notice(String text) {
        if (verbosity >= 1) {
            OUT.println(text);
        }
    }

    void result(Status status) {
        if (verbosity >= 3) {
            OUT.println("Result: " + status);
        }
    }

    /**
     * Prints a stack trace once for each exception class and line, since a fuzzer repeats a crash
     * thousands of times a second.
     */
    synchronized void crash(Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        // The JIT drops the trace of an exception that is thrown often.
        if (verbosity >= 2
                && trace.length > 0
                && crashesShown.add(thrown.getClass().getName() + trace[0])) {
            thrown.printStackTrace(ERR);
        }
    }

    private static final class Discard extends OutputStream {
        @Override
        public void write(int value) {}

        @Override
        public void write(byte[] bytes, int offset, int length) {}
    }
}
