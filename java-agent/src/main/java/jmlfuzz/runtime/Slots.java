package jmlfuzz.runtime;

import java.util.Arrays;

/** The numbered places in which the checkers of one call keep what they need again later. */
public abstract class Slots {
    private long[] words = new long[8];
    private Object[] objects = new Object[8];

    /** For a spec case, whether it applies; for a saved value, 0 or why there is none. */
    private byte[] states = new byte[8];

    protected Slots() {}

    public final void reserve(int slots) {
        if (slots > states.length) {
            words = Arrays.copyOf(words, slots);
            objects = Arrays.copyOf(objects, slots);
            states = Arrays.copyOf(states, slots);
        }
    }

    public final int state(int slot) {
        return states[slot];
    }

    public final void setState(int slot, long state) {
        states[slot] = (byte) state;
    }

    public final long word(int slot) {
        return words[slot];
    }

    public final void setWord(int slot, long value) {
        words[slot] = value;
    }

    public final Object object(int slot) {
        return objects[slot];
    }

    public final void setObject(int slot, Object value) {
        objects[slot] = value;
    }
}
