package jmlfuzz.runtime;

import java.util.Arrays;

/** A list of longs that is reused from run to run. */
public final class Words {
    private long[] words = new long[16];
    private int size;

    public void add(long word) {
        if (size == words.length) {
            words = Arrays.copyOf(words, 2 * size);
        }
        words[size++] = word;
    }

    public long get(int index) {
        return words[index];
    }

    public int size() {
        return size;
    }

    public void removeLast() {
        size--;
    }

    public void clear() {
        size = 0;
    }
}
