package jmlfuzz.concolic;

import jmlfuzz.generated.worker.Sort;

/**
 * What a {@link Shadow} must know of one instruction. A <em>slot</em> is a local or a word of the
 * stack, which starts after the locals.
 */
final class Step {
    /** In the place of an opcode: the two arms of a {@link Diamond} meet here. */
    static final int JOIN = -1;

    static final int[] NO_COUNTERS = {};

    final int opcode;

    /** With slashes. */
    String className;

    int line;

    /** Tells the instruction from the others of its class. */
    long site;

    /** The slot of each value that it takes from the stack. */
    int[] operands = {};

    /** Null for an operand that is an object. */
    Sort[] sorts;

    /** The height of the stack before it, as a slot. */
    int top;

    /** The slot of the value that it gives; -1 if it gives none. */
    int result = -1;

    /** Null if it gives an object, or nothing. */
    Sort sort;

    /** The local that it loads or stores. */
    int local;

    /** The constant that it pushes or adds, if that is a number. */
    long number;

    /** The member that it calls or accesses. */
    String owner;

    String name;
    String descriptor;

    /** For a jump: its first coverage counter; -1 if it has none. */
    int counter = -1;

    /** For a switch: its keys, and the counters of the way to each, with the default's last. */
    int[] keys;

    int[][] edges;

    /** Null unless it is a jump over two arms that can be merged. */
    Diamond diamond;

    Step(int opcode) {
        this.opcode = opcode;
    }
}
