package jmlfuzz.concolic;

import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Orders;
import jmlfuzz.generated.worker.Sort;

/** How a number was computed from the input. */
final class Term {
    private static final Term[] NONE = {};

    /** The size of all terms of this run, which {@link Path} keeps within a limit. */
    static int weight;

    final Operation operation;
    final Sort sort;
    final Term[] operands;

    /** Whether {@link #value} is known. A part of a model may never be a value of the run. */
    boolean isSeen;

    long value;

    /** Its place in the reply, once it has one. */
    int index = -1;

    Term(Operation operation, Sort sort, Term... operands) {
        this.operation = operation;
        this.sort = sort;
        this.operands = operands;
        weight += 1 + operands.length / 4;
    }

    static Term constant(Sort sort, long value) {
        return new Term(Operation.CONSTANT, sort, NONE).seenAs(value);
    }

    static Term of(int value) {
        return constant(Sort.INT, value);
    }

    static Term of(double value) {
        return constant(Sort.DOUBLE, Double.doubleToLongBits(value));
    }

    static Term orConstant(Term term, Sort sort, long value) {
        return term != null && term.sort == sort ? term : constant(sort, value);
    }

    /** The scalar at an offset of the batch, whose type has a descriptor such as {@code I}. */
    static Term input(int offset, char type) {
        return new Term(Operation.INPUT, sortOf(type), of(offset), of(type));
    }

    static Sort sortOf(char descriptor) {
        return switch (descriptor) {
            case 'J' -> Sort.LONG;
            case 'F' -> Sort.FLOAT;
            case 'D' -> Sort.DOUBLE;
            default -> Sort.INT;
        };
    }

    static int bytesOf(char descriptor) {
        return 1 << "BZCSIFJD".indexOf(descriptor) / 2;
    }

    /** This term if it can have the value, and else null. */
    Term seenAs(long real) {
        if (!isSeen) {
            isSeen = true;
            value = real;
        }
        return value == real ? this : null;
    }

    Term apply(Operation unary) {
        return new Term(unary, sort, this);
    }

    Term apply(Operation binary, Term right) {
        return new Term(binary, sort, this, right);
    }

    Term apply(Operation binary, long right) {
        return apply(binary, isShift(binary) ? of((int) right) : like(right));
    }

    /** A constant of this term's sort. */
    Term like(long number) {
        boolean isFloating = sort == Sort.FLOAT || sort == Sort.DOUBLE;
        return constant(sort, isFloating ? Double.doubleToLongBits(number) : number);
    }

    Term to(Sort other) {
        return other == sort ? this : new Term(Operation.CONVERT, other, this);
    }

    /** A cast to the type with a descriptor. */
    Term cast(char type) {
        Term wide = to(sortOf(type));
        if (type == 'B' || type == 'S') {
            int unused = Integer.SIZE - Byte.SIZE * bytesOf(type);
            return wide.apply(Operation.SHIFT_LEFT, unused).apply(Operation.SHIFT_RIGHT, unused);
        }
        return type == 'C' ? wide.apply(Operation.AND, Character.MAX_VALUE) : wide;
    }

    Term reinterpret(Sort other) {
        return new Term(Operation.REINTERPRET, other, this);
    }

    Term is(int orders, Term other) {
        return new Term(Operation.TEST, Sort.INT, this, other, of(orders));
    }

    Term compare(Term other, int ifUnordered) {
        return new Term(Operation.COMPARE, Sort.INT, this, other, of(ifUnordered));
    }

    Term choose(Term ifTrue, Term ifFalse) {
        return new Term(Operation.CHOOSE, ifTrue.sort, this, ifTrue, ifFalse);
    }

    Term isWithin(long least, long most) {
        return is(Orders.EQUAL | Orders.GREATER, like(least))
                .apply(Operation.AND, is(Orders.LESS | Orders.EQUAL, like(most)));
    }

    private static boolean isShift(Operation operation) {
        return operation == Operation.SHIFT_LEFT
                || operation == Operation.SHIFT_RIGHT
                || operation == Operation.SHIFT_RIGHT_UNSIGNED;
    }
}
