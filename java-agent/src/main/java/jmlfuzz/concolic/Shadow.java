package jmlfuzz.concolic;

import java.util.Arrays;
import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.runtime.contract.Checks;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Follows one call of a method. For each slot it has the real value, and a term if that value comes
 * from the input. Probes tell it of each instruction before that runs, or after it gave a value.
 */
public final class Shadow implements Opcodes {
    /** For the calls that are not followed. */
    private static final Shadow IDLE = new Shadow(null, 0);

    /**
     * For each instruction from {@code dup} to {@code swap}: the new words, by their old depths.
     */
    private static final int[][] SHUFFLES = {
        {1, 1}, {1, 2, 1}, {1, 3, 2, 1}, {2, 1, 2, 1}, {2, 1, 3, 2, 1}, {2, 1, 4, 3, 2, 1}, {1, 2}
    };

    private static volatile Code[] methods = new Code[256];
    private static int methodCount;

    /** The frame whose call is under way. */
    static Shadow calling;

    final Term[] terms;
    final long[] values;
    final Object[] objects;

    private final Step[] steps;
    private Shadow caller;

    /** The call that this frame has started, until a method with a shadow takes it up. */
    private Step call;

    private Term returned;
    Diamond.Merge merge;

    /**
     * @param parameters the slot of each, with the receiver first
     */
    private record Code(
            String name, String descriptor, int[] parameters, int slots, Step[] steps) {}

    private Shadow(Step[] steps, int slots) {
        this.steps = steps;
        terms = new Term[slots];
        values = new long[slots];
        objects = new Object[slots];
    }

    /** Gives the number by which the method is to {@link #enter}. */
    static synchronized int register(MethodNode method, Step[] steps) {
        Type[] arguments = Type.getArgumentTypes(method.desc);
        int first = (method.access & ACC_STATIC) == 0 ? 1 : 0;
        int[] parameters = new int[first + arguments.length];
        int slot = first;
        for (int i = 0; i < arguments.length; i++) {
            parameters[first + i] = slot;
            slot += arguments[i].getSize();
        }
        Code[] all =
                methodCount < methods.length ? methods : Arrays.copyOf(methods, 2 * methodCount);
        int slots = method.maxLocals + method.maxStack;
        all[methodCount] = new Code(method.name, method.desc, parameters, slots, steps);
        methods = all;
        return methodCount++;
    }

    public static Shadow enter(int method) {
        if (!Checks.onFuzzThread() || Checks.initialising() || !Path.goesOn()) {
            return IDLE;
        }
        Code code = methods[method];
        Shadow frame = new Shadow(code.steps, code.slots);
        if (calling != null && calling.call != null) {
            frame.takeArguments(code, calling);
        }
        return frame;
    }

    /** The JDK may be between the two, and call something else than the caller has named. */
    private void takeArguments(Code code, Shadow from) {
        int[] arguments = from.call.operands;
        int[] parameters = code.parameters;
        int captured = 0;
        if (code.name.startsWith("lambda$") && from.call.opcode == INVOKEINTERFACE) {
            captured = parameters.length - (arguments.length - 1);
            Term[] held = Heap.captured(from.objects[arguments[0]]);
            if (captured != (held == null ? 0 : held.length)) {
                return;
            }
            for (int i = 0; i < captured; i++) {
                terms[parameters[i]] = held[i];
            }
        } else if (!code.name.equals(from.call.name)
                || !code.descriptor.equals(from.call.descriptor)
                || parameters.length != arguments.length) {
            return;
        }
        for (int i = captured; i < parameters.length; i++) {
            int argument = arguments[arguments.length - parameters.length + i];
            terms[parameters[i]] = from.terms[argument];
            values[parameters[i]] = from.values[argument];
        }
        caller = from;
        from.call = null;
    }

    static boolean actsBefore(Step step) {
        int opcode = step.opcode;
        return (opcode >= IALOAD
                        && opcode <= SWAP
                        && opcode != ASTORE
                        && opcode != POP2
                        && opcode != POP)
                || (opcode >= IDIV && opcode <= LREM && step.sort.compareTo(Sort.LONG) <= 0)
                || opcode == IINC
                || (opcode >= IFEQ && opcode <= IF_ACMPNE)
                || (opcode >= TABLESWITCH
                        && opcode <= ANEWARRAY
                        && opcode != NEW
                        && opcode != GETSTATIC
                        && opcode != GETFIELD)
                || opcode >= IFNULL;
    }

    public static void before(Shadow frame, int step) {
        if (frame != IDLE && Path.goesOn()) {
            frame.act(frame.steps[step]);
        }
    }

    public static void after(int value, Shadow frame, int step) {
        after((long) value, frame, step);
    }

    public static void after(float value, Shadow frame, int step) {
        after((double) value, frame, step);
    }

    public static void after(double value, Shadow frame, int step) {
        after(Double.doubleToLongBits(value), frame, step);
    }

    public static void after(long value, Shadow frame, int index) {
        if (frame != IDLE && Path.goesOn()) {
            Step step = frame.steps[index];
            Term term = frame.termOf(step, value);
            frame.terms[step.result] =
                    term == null || term.sort != step.sort ? null : term.seenAs(value);
            frame.values[step.result] = value;
        }
    }

    public static void after(Object value, Shadow frame, int index) {
        if (frame != IDLE && Path.goesOn()) {
            Step step = frame.steps[index];
            if (step.opcode == NEWARRAY || step.opcode == ANEWARRAY) {
                Heap.noteLength(value, frame.terms[step.operands[0]]);
            } else if (step.descriptor != null && frame.endCall() && value != null) {
                Models.gave(new Call(step, frame), value);
            }
            frame.terms[step.result] = null;
            frame.objects[step.result] = value;
        }
    }

    /** The term of a slot, which is a constant if the value does not come from the input. */
    Term any(int slot, Sort sort) {
        return Term.orConstant(terms[slot], sort, values[slot]);
    }

    Shadow copy() {
        Shadow copy = new Shadow(steps, terms.length);
        System.arraycopy(terms, 0, copy.terms, 0, terms.length);
        System.arraycopy(values, 0, copy.values, 0, values.length);
        return copy;
    }

    /** Takes a step of a {@link Diamond} that the run does not take, and so gives no value for. */
    void imagine(Step step) {
        if (step.result < 0) {
            act(step);
        } else if (step.opcode < ILOAD) {
            terms[step.result] = Term.constant(step.sort, step.number);
        } else if (step.opcode < ALOAD) {
            terms[step.result] = any(step.local, step.sort);
        } else {
            terms[step.result] = Arithmetic.of(new Call(step, this));
        }
    }

    private void act(Step step) {
        int opcode = step.opcode;
        if (opcode == Step.JOIN) {
            merge = merge == null || merge.finish(step, this) ? null : merge;
        } else if (opcode >= ISTORE && opcode < ASTORE) {
            terms[step.local] = terms[step.operands[0]];
            values[step.local] = values[step.operands[0]];
        } else if (opcode == IINC) {
            Term counter = terms[step.local];
            terms[step.local] = counter == null ? null : counter.apply(Operation.ADD, step.number);
            values[step.local] = (int) (values[step.local] + step.number);
        } else if (opcode >= DUP && opcode <= SWAP) {
            shuffle(SHUFFLES[opcode - DUP], step.top);
        } else if (opcode >= IRETURN && opcode <= RETURN) {
            if (caller != null) {
                caller.returned = opcode < ARETURN ? terms[step.operands[0]] : null;
            }
        } else if (step.descriptor != null) {
            calling = this;
            call = step;
            returned = null;
            Models.start(new Call(step, this));
        } else if (opcode == PUTFIELD || opcode == PUTSTATIC) {
            int last = step.operands[step.operands.length - 1];
            Heap.put(
                    opcode == PUTFIELD ? objects[step.operands[0]] : Heap.STATICS,
                    step.name,
                    terms[last]);
        } else if (opcode <= SASTORE) {
            Elements.access(new Call(step, this));
        } else {
            Decisions.take(new Call(step, this));
        }
    }

    private void shuffle(int[] depths, int top) {
        int taken = 0;
        for (int depth : depths) {
            taken = Math.max(taken, depth);
        }
        Term[] oldTerms = Arrays.copyOfRange(terms, top - taken, top);
        long[] oldValues = Arrays.copyOfRange(values, top - taken, top);
        Object[] oldObjects = Arrays.copyOfRange(objects, top - taken, top);
        for (int i = 0; i < depths.length; i++) {
            terms[top - taken + i] = oldTerms[taken - depths[i]];
            values[top - taken + i] = oldValues[taken - depths[i]];
            objects[top - taken + i] = oldObjects[taken - depths[i]];
        }
    }

    private Term termOf(Step step, long value) {
        int opcode = step.opcode;
        if (opcode < ILOAD || opcode == INSTANCEOF) {
            return null;
        } else if (opcode < ALOAD) {
            values[step.local] = value;
            return terms[step.local];
        } else if (opcode == GETFIELD || opcode == GETSTATIC) {
            return Heap.get(
                    opcode == GETFIELD ? objects[step.operands[0]] : Heap.STATICS, step.name);
        }
        Call operation = new Call(step, this);
        if (opcode <= SALOAD) {
            return Elements.load(operation);
        } else if (opcode == ARRAYLENGTH) {
            return Heap.length(operation.object(0));
        } else if (step.descriptor != null) {
            return endCall() ? Models.result(operation, value) : returned;
        }
        return operation.hasTerm() ? Arithmetic.of(operation) : null;
    }

    /** Tells whether the method that was called has no shadow, so that a model must stand in. */
    private boolean endCall() {
        boolean isUnfollowed = call != null;
        call = null;
        return isUnfollowed;
    }
}
