package jmlfuzz.kelinci;

import java.util.function.IntBinaryOperator;

/**
 * The way from any copy of {@link Hooks} to the server's. A class loader of the program's may load
 * one of its own, which knows of no run. Only the JDK's types are the same for both.
 */
public final class Home implements IntBinaryOperator {
    static final int BLOCK = 0;
    static final int CHECKPOINT = 1;
    static final int INITIALISERS = 2;
    static final int EXIT = 3;

    /** Null in the server's own copy. */
    static IntBinaryOperator find() {
        try {
            Class<?> home = ClassLoader.getSystemClassLoader().loadClass(Home.class.getName());
            return home == Home.class
                    ? null
                    : (IntBinaryOperator) home.getConstructor().newInstance();
        } catch (ReflectiveOperationException noServerThere) {
            return null;
        }
    }

    @Override
    public int applyAsInt(int hook, int value) {
        if (hook == BLOCK) {
            Hooks.block(value);
        } else if (hook == CHECKPOINT) {
            Hooks.checkpoint();
        } else if (hook == INITIALISERS) {
            Hooks.addInitialisers(value);
        } else {
            Hooks.exit(value);
        }
        return 0;
    }
}
