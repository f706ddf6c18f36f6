package jmlfuzz.worker.loading;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Gives each class of a dependency the same counters in all workers, whichever loads it first. It
 * is a hash table in a file that they all map. It has no lock, since a worker may be killed at any
 * time. The Rust process creates the file.
 */
final class CounterRegistry {
    static final int NONE = -1;

    /** A slot holds a hash of the name, above the offset of the class's first counter. */
    private static final int OFFSET_BITS = 20;

    private static final long OFFSET_MASK = (1L << OFFSET_BITS) - 1;

    /** The first word is the number of counters that are taken, and the slots follow. */
    private static final int TAKEN = 0;

    private static final VarHandle WORDS =
            MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final ByteBuffer file;
    private final int slots;
    private final int capacity;

    CounterRegistry(ByteBuffer file, int capacity) {
        this.file = file;
        this.capacity = capacity;
        slots = file.capacity() / Long.BYTES - 1;
    }

    /** The offset that a class has, or else the one that it would get now. */
    int expected(String name) {
        long key = key(name);
        for (int tried = 0; tried < slots; tried++) {
            long slot = word(position(key, tried));
            if (slot == 0) {
                break;
            } else if ((slot & ~OFFSET_MASK) == key) {
                return (int) (slot & OFFSET_MASK);
            }
        }
        return (int) word(TAKEN);
    }

    /** The offset of a class's counters. They are taken now, unless a worker has done so before. */
    int claim(String name, int count) {
        long key = key(name);
        long own = NONE;
        for (int tried = 0; tried < slots; tried++) {
            int position = position(key, tried);
            if (word(position) == 0) {
                own = own == NONE ? take(count) : own;
                if (own == NONE) {
                    return NONE;
                }
                boolean isFirst = WORDS.compareAndSet(file, position, 0L, key | own);
                if (isFirst) {
                    return (int) own;
                }
            }
            if ((word(position) & ~OFFSET_MASK) == key) {
                int known = (int) (word(position) & OFFSET_MASK);
                // A jar may have been replaced since another worker read it.
                return known + count <= word(TAKEN) ? known : NONE;
            }
        }
        return NONE;
    }

    private long take(int count) {
        for (long taken = word(TAKEN); taken + count <= capacity; taken = word(TAKEN)) {
            if (WORDS.compareAndSet(file, TAKEN, taken, taken + count)) {
                return taken;
            }
        }
        return NONE;
    }

    private long word(int position) {
        return (long) WORDS.getVolatile(file, position);
    }

    private int position(long key, int tried) {
        return Long.BYTES * (1 + (int) (((key >>> OFFSET_BITS) + tried) % slots));
    }

    /** Never 0. Among thousands of names, two might well share a {@code hashCode}. */
    private static long key(String name) {
        long hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = (Long.rotateLeft(hash, 23) + name.charAt(i)) * 0x9E3779B97F4A7C15L;
        }
        return (hash | Long.MIN_VALUE) & ~OFFSET_MASK;
    }
}
