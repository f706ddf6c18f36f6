package jmlfuzz.worker;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.runtime.Comparisons;
import jmlfuzz.runtime.Words;

/** The operands that one run compared, from the moment that this is made. */
final class Trace {
    final Words integers = new Words();
    final Words floats = new Words();
    final List<String> strings = new ArrayList<>();

    Trace() {
        Comparisons.startTracing();
    }

    /** Makes room in the log, which the first calls of a sequence would fill before its last. */
    void restart() {
        stop();
        Comparisons.startTracing();
    }

    void stop() {
        Comparisons.stopTracing();
        append(integers, Comparisons.INTEGERS);
        append(floats, Comparisons.FLOATS);
        strings.addAll(Comparisons.STRINGS);
    }

    private static void append(Words all, Words more) {
        for (int i = 0; i < more.size(); i++) {
            all.add(more.get(i));
        }
    }
}
