package jmlfuzz.kelinci;

import java.util.function.IntBinaryOperator;

/**
 * Forwards calls from a second copy of {@link Hooks} to the server's copy. One of the program's
 * class loaders may load such a copy, whose static fields know of no run. The two copies share only
 * the JDK's types, so the calls go through {@link IntBinaryOperator}.
 */
public final class Home implements IntBinaryOperator {
    static final int BLOCK = 0;
    static final int CHECKPOINT = 1;
    static final int INITIALISERS = 2;
    static final int EXIT = 3;

    /**
     * An instance from the server's class loader. Null if this copy is the server's, or there is
     * none.
     */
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
