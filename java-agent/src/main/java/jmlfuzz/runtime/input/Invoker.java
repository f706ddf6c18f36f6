package jmlfuzz.runtime.input;

import java.lang.reflect.Field;
import java.util.List;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.contract.CheckedCall;

/** Calls one method or constructor without reflection. A subclass is generated for each. */
public abstract class Invoker {
    /** The name of the field for the result. */
    public static final String RESULT = "result";

    protected Invoker() {}

    /** Reads the receiver and the arguments of the next call, and keeps them. */
    public abstract void read(Decoder decoder);

    /** Makes the call. Gives its result if that is an object, and else null. */
    public abstract Object call() throws Throwable;

    /** Evaluates the precondition. Null if there is no contract. */
    public CheckedCall enter() {
        return null;
    }

    /** Checks a return that the method did not check itself, because it carries no checks. */
    public void returned(CheckedCall frame) {}

    /** Checks an exception that the method could not catch, such as one from {@code super(...)}. */
    public void threw(CheckedCall frame, Throwable thrown) {}

    /**
     * The receiver and the arguments just read, and after them the result of the latest call unless
     * the method has none. A generated class has just these fields, in this order.
     */
    public final Object[] values() {
        List<Field> fields = Fields.of(getClass());
        Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = Fields.read(fields.get(i), this);
        }
        return values;
    }

    public final boolean hasResult() {
        List<Field> fields = Fields.of(getClass());
        return !fields.isEmpty() && fields.get(fields.size() - 1).getName().equals(RESULT);
    }

    /** The receiver just read. Null if the call has none. */
    public Object receiver() {
        return null;
    }

    /** An argument just read. This and {@link #answer} are only there for a method with laws. */
    public Object argument(int index) {
        return null;
    }

    /** Lets a generated {@link #argument} do without a jump, which would need a stack map. */
    protected static Object choose(Object first, Object second, int index) {
        return index == 0 ? first : second;
    }

    /** The result of the latest call, if that is a boolean. */
    public boolean answer() {
        return false;
    }

    /** Evaluates what a two-run clause asks of this call and a second, before either is made. */
    public void given(CheckedCall frame, int clause, Invoker second) {}

    /** Checks a two-run clause, once both calls have returned. */
    public void relate(CheckedCall frame, int clause, Invoker second) {}
}
