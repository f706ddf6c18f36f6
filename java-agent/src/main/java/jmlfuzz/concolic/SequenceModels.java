package jmlfuzz.concolic;

import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Orders;
import jmlfuzz.generated.worker.Sort;

/** Stands in for the JDK's methods on strings, string builders and arrays. */
final class SequenceModels {
    private static final int HASH_FACTOR = 31;

    private SequenceModels() {}

    /** Before a call whose first operand is a sequence. */
    static void start(Call call) {
        Object first = call.object(0);
        switch (call.name()) {
            case "charAt", "setCharAt" -> Elements.access(call);
            case "arraycopy" ->
                    Elements.copy(
                            call.step(),
                            first,
                            call.intOr(1, 0),
                            call.object(2),
                            call.intOr(3, 0),
                            call.intOr(4, 0));
            case "getChars" -> {
                int start = call.intOr(1, 0);
                Elements.copy(
                        call.step(),
                        first,
                        start,
                        call.object(3),
                        call.intOr(4, 0),
                        call.intOr(2, 0) - start);
            }
            case "append" -> {
                if (call.step().descriptor.startsWith("(C)")) {
                    Heap.put(first, Elements.size(first), call.term(1));
                } else if (call.count() == 2) {
                    Object tail = call.object(1);
                    Elements.copy(
                            call.step(), tail, 0, first, Elements.size(first), Elements.size(tail));
                }
                Heap.noteLength(first, null);
            }
            default -> {}
        }
    }

    static Term result(Call call) {
        Object first = call.object(0);
        Object second = call.object(1);
        if (call.name().equals("charAt")) {
            return Elements.load(call);
        } else if (!(Heap.knows(first) || Heap.knows(second)) || !Elements.holdsNumbers(first)) {
            return null;
        }
        return switch (call.name()) {
            case "length" -> Heap.length(first);
            case "isEmpty" -> Elements.anyLength(first).is(Orders.EQUAL, Term.of(0));
            case "hashCode" -> hash(first);
            case "equals", "contentEquals", "isEqual" -> matches(first, 0, second, Orders.EQUAL);
            case "startsWith" ->
                    matches(first, call.intOr(2, 0), second, Orders.EQUAL | Orders.GREATER);
            case "endsWith" ->
                    matches(
                            first,
                            Math.max(0, Elements.size(first) - Elements.size(second)),
                            second,
                            Orders.EQUAL | Orders.GREATER);
            default -> null;
        };
    }

    /** After a call that has given a sequence. */
    static void gave(Call call, Object made) {
        Step step = call.step();
        Object first = call.object(0);
        switch (call.name()) {
            case "clone", "toString", "toCharArray", "getBytes", "intern", "array" ->
                    Elements.derive(step, first, 0, made, true);
            case "copyOf" -> Elements.derive(step, first, 0, made, false);
            case "substring", "subSequence", "copyOfRange", "valueOf", "copyValueOf" -> {
                if (step.descriptor.startsWith("(C)")) {
                    Heap.put(made, 0, call.term(0));
                }
                Elements.derive(step, first, call.intOr(1, 0), made, call.count() < 3);
            }
            case "<init>" ->
                    Elements.derive(step, call.object(1), call.intOr(2, 0), made, call.count() < 4);
            case "trim", "strip" -> {
                if (first instanceof String whole && made instanceof String part) {
                    Elements.derive(step, whole, whole.indexOf(part), part, false);
                }
            }
            case "concat", "makeConcatWithConstants" -> join(call, made);
            default -> {}
        }
    }

    /** Finds the parts in the whole, so that the constants between them need not be known. */
    private static void join(Call call, Object made) {
        int from = 0;
        for (int i = 0; i < call.count() && made instanceof String whole; i++) {
            if (call.object(i) instanceof String part && whole.indexOf(part, from) >= 0) {
                from = whole.indexOf(part, from);
                Elements.copy(call.step(), part, 0, whole, from, part.length());
                from += part.length();
            }
        }
    }

    /** The hash of a string, or what {@code Arrays.hashCode} gives for small integers. */
    private static Term hash(Object sequence) {
        Term hash = Term.of(sequence instanceof String ? 0 : 1);
        for (int i = 0; i < Elements.size(sequence) && Path.hasRoom(); i++) {
            hash =
                    hash.apply(Operation.MULTIPLY, HASH_FACTOR)
                            .apply(Operation.ADD, Elements.any(sequence, i).to(Sort.INT));
        }
        return hash;
    }

    /**
     * Whether a part stands at an index, and the lengths compare in some way. Only the elements
     * that are there can be compared, so an input that is too short is first made longer.
     */
    private static Term matches(Object whole, int start, Object part, int orders) {
        if (!Elements.holdsNumbers(part) || start < 0) {
            return null;
        }
        Term all =
                Elements.anyLength(whole)
                        .is(orders, Elements.anyLength(part).apply(Operation.ADD, start));
        int count = Math.min(Elements.size(whole) - start, Elements.size(part));
        for (int i = 0; i < count && Path.hasRoom(); i++) {
            all =
                    all.apply(
                            Operation.AND,
                            Elements.any(whole, start + i).is(Orders.EQUAL, Elements.any(part, i)));
        }
        return all;
    }
}
