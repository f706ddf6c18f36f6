package jmlfuzz.rac;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Decoder;

/** Judges encoded inputs by way of the generated callers, which hold OpenJML's entry checks. */
final class Callers {
    /** The one method of a generated caller. */
    static final String METHOD = "call";

    /** Any other verdict is how many calls, each repetition among them, precede the invalid one. */
    private static final int VALID = -1;

    private static final int UNKNOWN = -2;

    private final ClassLoader loader;
    private final Map<Integer, String> classNames = new HashMap<>();
    private final Map<Integer, Method> loaded = new HashMap<>();

    Callers(Request setup, ClassLoader loader) {
        this.loader = loader;
        for (int left = setup.integer(); left > 0; left--) {
            classNames.put(setup.integer(), setup.text());
        }
    }

    int judge(byte[] input) {
        Decoder decoder = new Decoder(input, loader);
        try {
            return judgeCalls(decoder, input.length);
        } catch (ReflectiveOperationException | RuntimeException | Error undecodableOrUnloadable) {
            return UNKNOWN;
        }
    }

    private int judgeCalls(Decoder decoder, int end) throws ReflectiveOperationException {
        CallCursor cursor = new CallCursor(decoder);
        cursor.start(end);
        for (int attempts = 0; cursor.next(); attempts++) {
            if (cursor.isHeldValue()) {
                cursor.hold();
                continue;
            }
            Method caller = caller(cursor.signature());
            Class<?>[] types = caller.getParameterTypes();
            Object[] operands = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                operands[i] = read(decoder, types[i]);
            }
            if (decoder.takeOperandMissing()) {
                // With no receiver there is no call, and so none that is invalid.
                cursor.finish(null, false);
                continue;
            }
            boolean isLast = cursor.isLast();
            CallBarrier.reset(!isLast);
            try {
                cursor.finish(caller.invoke(null, operands), true);
            } catch (InvocationTargetException ended) {
                Throwable thrown = ended.getCause();
                if (!CallBarrier.wasReached()) {
                    return rejects(thrown) ? attempts : UNKNOWN;
                } else if (!isLast && !(thrown instanceof Exception)) {
                    // An error may be the doing of the checks, and the real call may get further.
                    return UNKNOWN;
                }
                cursor.finish(null, false);
            }
        }
        return VALID;
    }

    /** An exception before the barrier means that the precondition is undefined. */
    private static boolean rejects(Throwable thrown) {
        return thrown instanceof Exception
                || thrown.getClass().getName().contains(".JmlAssertionError$Precondition");
    }

    private Method caller(int signature) throws ReflectiveOperationException {
        Method known = loaded.get(signature);
        if (known != null) {
            return known;
        }
        for (Method method : loader.loadClass(classNames.get(signature)).getMethods()) {
            if (method.getName().equals(METHOD)) {
                loaded.put(signature, method);
                return method;
            }
        }
        throw new NoSuchMethodException(METHOD);
    }

    private static Object read(Decoder decoder, Class<?> type) {
        return switch (type.isPrimitive() ? type.getName() : "") {
            case "boolean" -> decoder.readBoolean();
            case "byte" -> decoder.readByte();
            case "short" -> decoder.readShort();
            case "char" -> decoder.readChar();
            case "int" -> decoder.readInt();
            case "long" -> decoder.readLong();
            case "float" -> decoder.readFloat();
            case "double" -> decoder.readDouble();
            default -> decoder.readReference(type);
        };
    }
}
