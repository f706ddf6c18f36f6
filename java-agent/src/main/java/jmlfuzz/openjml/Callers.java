package jmlfuzz.openjml;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.openjml.CallerSetup;
import jmlfuzz.generated.openjml.RacVerdict;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Decoder;

/**
 * Judges whether encoded inputs are valid, by making their calls through the generated callers.
 * OpenJML compiles the check of a precondition into the caller, so a reflective call has none.
 */
final class Callers {
    /** The name of a generated caller's only method. */
    static final String METHOD = "call";

    private final ClassLoader loader;
    private final Map<Integer, String> classNames = new HashMap<>();
    private final Map<Integer, Method> loaded = new HashMap<>();

    Callers(List<CallerSetup> callers, ClassLoader loader) {
        this.loader = loader;
        for (CallerSetup caller : callers) {
            classNames.put(caller.signature(), caller.className());
        }
    }

    int judge(byte[] input) {
        Decoder decoder = new Decoder(input, loader);
        try {
            return judgeCalls(decoder, input.length);
        } catch (ReflectiveOperationException | RuntimeException | Error undecodableOrUnloadable) {
            return RacVerdict.UNKNOWN;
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
                // An operand such as the receiver is missing. No call is made, so none is invalid.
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
                    return rejects(thrown) ? attempts : RacVerdict.UNKNOWN;
                } else if (!isLast && !(thrown instanceof Exception)) {
                    // The Error may come from OpenJML's checks, and a real call may get further.
                    return RacVerdict.UNKNOWN;
                }
                cursor.finish(null, false);
            }
        }
        return RacVerdict.VALID;
    }

    /**
     * Whether a throwable from before the barrier means that the call is invalid. OpenJML throws
     * its own error for a false precondition, and any Exception means an undefined one.
     */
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
