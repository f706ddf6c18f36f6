package jmlfuzz.concolic;

import java.lang.reflect.Array;
import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Sort;
import org.objectweb.asm.Opcodes;

/** The terms of the elements of <em>sequences</em>: arrays, strings and string builders. */
final class Elements implements Opcodes {
    /** An index into a longer table is kept at its value. */
    private static final int LONGEST_TABLE = 256;

    private static final int LAST_ASCII = 127;

    private Elements() {}

    /** -1 for what is no sequence. */
    static int size(Object sequence) {
        if (sequence instanceof String
                || sequence instanceof StringBuilder
                || sequence instanceof StringBuffer) {
            return ((CharSequence) sequence).length();
        }
        return sequence != null && sequence.getClass().isArray() ? Array.getLength(sequence) : -1;
    }

    /** The descriptor of the elements, which starts with {@code L} or {@code [} for objects. */
    static char typeOf(Object sequence) {
        return sequence.getClass().isArray() ? sequence.getClass().getName().charAt(1) : 'C';
    }

    static boolean holdsNumbers(Object sequence) {
        return size(sequence) >= 0 && !(sequence instanceof Object[]);
    }

    static long valueAt(Object sequence, int index) {
        return sequence instanceof CharSequence text
                ? text.charAt(index)
                : Heap.valueOf(Array.get(sequence, index));
    }

    /** The term of an element, or its value as a constant. */
    static Term any(Object sequence, int index) {
        long value = valueAt(sequence, index);
        Term term = Heap.get(sequence, index);
        return Term.orConstant(
                term == null ? null : term.seenAs(value), Term.sortOf(typeOf(sequence)), value);
    }

    static Term anyLength(Object sequence) {
        Term length = Heap.length(sequence);
        return Term.orConstant(
                length == null ? null : length.seenAs(size(sequence)), Sort.INT, size(sequence));
    }

    /** Before a load or a store, whose operands are the sequence, an index and perhaps a value. */
    static void access(Call access) {
        Object sequence = access.object(0);
        int size = size(sequence);
        if (size < 0) {
            return;
        }
        int index = (int) access.value(1);
        Decisions.index(access.step(), access.term(1), index, Heap.length(sequence), size);
        boolean isStore = access.count() > 2;
        if (isStore || !isTable(sequence)) {
            Decisions.pin(access.step(), access.term(1), index);
        }
        if (isStore && access.sort(2) != null) {
            Heap.put(sequence, index, access.term(2));
        }
    }

    static Term load(Call load) {
        Object sequence = load.object(0);
        if (load.term(1) == null || !isTable(sequence)) {
            return Heap.get(sequence, (int) load.value(1));
        }
        Term[] operands = new Term[1 + size(sequence)];
        operands[0] = load.term(1);
        for (int i = 1; i < operands.length; i++) {
            operands[i] = any(sequence, i - 1);
        }
        return new Term(Operation.SELECT, operands[1].sort, operands);
    }

    private static boolean isTable(Object sequence) {
        return holdsNumbers(sequence) && size(sequence) <= LONGEST_TABLE;
    }

    /** Between bytes and characters, only ASCII is taken to stay as it is. */
    static void copy(Step step, Object from, int start, Object to, int place, int count) {
        if (!holdsNumbers(from) || !holdsNumbers(to) || !(Heap.knows(from) || Heap.knows(to))) {
            return;
        }
        // The two may be one array.
        Term[] terms = new Term[Math.max(0, Math.min(count, size(from) - Math.max(start, 0)))];
        for (int i = 0; i < terms.length && start >= 0; i++) {
            terms[i] = Heap.get(from, start + i);
        }
        for (int i = 0; i < terms.length; i++) {
            if (terms[i] != null && typeOf(from) != typeOf(to) && Path.hasRoom()) {
                Decisions.assume(step, terms[i].isWithin(0, LAST_ASCII));
            }
            Heap.put(to, place + i, terms[i]);
        }
    }

    /** Gives a new sequence the terms of another, from some index on. */
    static void derive(Step step, Object from, int start, Object made, boolean reachesTheEnd) {
        if (from == made) {
            return;
        }
        copy(step, from, start, made, 0, size(made));
        if (reachesTheEnd && Heap.length(from) != null && start + size(made) == size(from)) {
            Heap.noteLength(made, Heap.length(from).apply(Operation.SUBTRACT, start));
        }
    }

    /** The number that some bytes of an array make up. Null if they are not all there. */
    static Term number(Object bytes, int start, int count, boolean isBigEndian, char type) {
        if (start < 0 || start + count > size(bytes)) {
            return null;
        }
        Sort sort = Term.bytesOf(type) == Long.BYTES ? Sort.LONG : Sort.INT;
        Term bits = Term.constant(sort, 0);
        for (int i = 0; i < count; i++) {
            Term octet = any(bytes, start + (isBigEndian ? i : count - 1 - i));
            bits =
                    bits.apply(Operation.SHIFT_LEFT, Byte.SIZE)
                            .apply(Operation.OR, octet.apply(Operation.AND, 0xff).to(sort));
        }
        return type == 'F' || type == 'D' ? bits.reinterpret(Term.sortOf(type)) : bits.cast(type);
    }
}
