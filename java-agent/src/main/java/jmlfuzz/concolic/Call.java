package jmlfuzz.concolic;

import jmlfuzz.generated.worker.Sort;
import jmlfuzz.runtime.values.Wide;

/** An instruction or a call with its operands. A receiver is the first of those. */
record Call(Step step, Shadow frame) {
    String name() {
        return step.name;
    }

    int count() {
        return step.operands.length;
    }

    /** Null for an object. */
    Sort sort(int operand) {
        return step.sorts[operand];
    }

    /** Null for a number, and for an operand that the call does not have. */
    Object object(int operand) {
        return operand < count() && sort(operand) == null
                ? frame.objects[step.operands[operand]]
                : null;
    }

    long value(int operand) {
        return frame.values[step.operands[operand]];
    }

    /** The value of an optional int. */
    int intOr(int operand, int otherwise) {
        return operand < count() && sort(operand) == Sort.INT ? (int) value(operand) : otherwise;
    }

    /** Null unless the operand comes from the input. A box stands for its number. */
    Term term(int operand) {
        return sort(operand) == null
                ? Heap.get(object(operand), Heap.BOXED)
                : frame.terms[step.operands[operand]];
    }

    /** Like {@link #term}, with a constant in the place of null. */
    Term any(int operand) {
        if (sort(operand) != null) {
            return frame.any(step.operands[operand], sort(operand));
        }
        Object box = object(operand);
        Sort sort =
                box instanceof Double ? Sort.DOUBLE : box instanceof Float ? Sort.FLOAT : Sort.INT;
        sort = box instanceof Long || box instanceof Wide ? Sort.LONG : sort;
        return Term.orConstant(term(operand), sort, Heap.valueOf(box));
    }

    boolean hasTerm() {
        for (int operand = 0; operand < count(); operand++) {
            if (term(operand) != null) {
                return true;
            }
        }
        return false;
    }

    /** The first character of the descriptor of the result. */
    char resultType() {
        return step.descriptor.charAt(step.descriptor.indexOf(')') + 1);
    }
}
