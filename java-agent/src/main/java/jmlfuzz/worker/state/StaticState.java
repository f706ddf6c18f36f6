package jmlfuzz.worker.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts the program's static state back as its initialisers left it, so that an input does the same
 * here as in a fresh JVM. A new class loader for each input would take milliseconds, and the JIT's
 * work with it.
 */
public final class StaticState {
    /**
     * Most state is constant, or is written only by another unit. A run pays only for what its unit
     * has written.
     */
    private static final Map<Integer, Set<Cell>> WRITTEN_BY_UNIT = new HashMap<>();

    /** A larger array or collection is mostly a constant table, and slow to look through. */
    private static final int LARGE_CELL_STEPS = 2048;

    private static final List<Class<?>> INITIALISED = new ArrayList<>();

    /** Set while a fuzz test has its turn. Its state is its author's business. */
    public static boolean isSuspended;

    private static Set<Cell> written = new LinkedHashSet<>();
    private static Snapshot snapshot = new Snapshot();
    private static volatile boolean hasCells;

    private StaticState() {}

    /** Called by each class that {@link InitialiserHook} has changed. */
    public static synchronized void initialised(Class<?> type) {
        INITIALISED.add(type);
        snapshot.addStatics(type);
        hasCells = !snapshot.cells.isEmpty();
    }

    /** Makes the state as it is now the one to put back, since a set-up will not run again. */
    public static synchronized void keep() {
        List<Class<?>> types = List.copyOf(INITIALISED);
        forget();
        types.forEach(StaticState::initialised);
    }

    /** For when the classes are loaded anew. */
    public static synchronized void forget() {
        snapshot = new Snapshot();
        INITIALISED.clear();
        WRITTEN_BY_UNIT.values().forEach(Set::clear);
        hasCells = false;
    }

    /** What is found changed from here on was written by this unit. */
    public static void blame(int unit) {
        written = WRITTEN_BY_UNIT.computeIfAbsent(unit, unknown -> new LinkedHashSet<>());
    }

    public static boolean exists() {
        return hasCells && !isSuspended;
    }

    public static boolean isWritten() {
        return !isSuspended && !written.isEmpty();
    }

    /** Whether there is state that only a new class loader can reset. */
    public static synchronized boolean isPartial() {
        return snapshot.isPartial && !isSuspended;
    }

    /** Restores what the unit has been seen to write. Gives the steps that this is worth. */
    public static synchronized long restoreWritten() {
        long steps = 0;
        for (Cell cell : written) {
            restore(cell);
            steps += cell.steps();
        }
        return steps;
    }

    /**
     * Looks at all state but large tables, restores what has changed, and remembers that the unit
     * writes it. Gives the steps that this is worth.
     */
    public static long restoreSmall() {
        return restoreChanged(LARGE_CELL_STEPS);
    }

    /** Like {@link #restoreSmall}, for all state. */
    public static long restoreAll() {
        return restoreChanged(Integer.MAX_VALUE);
    }

    private static synchronized long restoreChanged(int mostStepsPerCell) {
        long steps = 0;
        // By index, since a key's hashCode may initialise a class and so add cells.
        for (int i = 0; i < snapshot.cells.size(); i++) {
            Cell cell = snapshot.cells.get(i);
            if (cell.steps() <= mostStepsPerCell || written.contains(cell)) {
                if (hasChanged(cell)) {
                    written.add(cell);
                    restore(cell);
                }
                steps += cell.steps();
            }
        }
        return steps;
    }

    private static boolean hasChanged(Cell cell) {
        try {
            return cell.hasChanged();
        } catch (IllegalAccessException | RuntimeException | Error changedByAnotherThread) {
            return true;
        }
    }

    private static void restore(Cell cell) {
        try {
            cell.restore();
        } catch (IllegalAccessException | RuntimeException | Error fromTheProgramsKeys) {
            snapshot.isPartial = true;
        }
    }
}
