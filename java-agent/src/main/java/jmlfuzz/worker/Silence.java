package jmlfuzz.worker;

import java.io.OutputStream;
import java.io.PrintStream;

/** Swallows the program's output, and skips encoding it for the usual calls. */
final class Silence extends PrintStream {
    Silence() {
        super(OutputStream.nullOutputStream());
    }

    @Override
    public void print(String text) {}

    @Override
    public void println(String text) {}

    @Override
    public void println() {}
}
