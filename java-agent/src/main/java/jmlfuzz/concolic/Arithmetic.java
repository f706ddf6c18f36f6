package jmlfuzz.concolic;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Orders;
import jmlfuzz.generated.worker.Sort;
import org.objectweb.asm.Opcodes;

/** The terms of the JVM's arithmetic, and of the functions on numbers that programs call. */
final class Arithmetic implements Opcodes {
    private static final Operation[] BY_FOURS = {
        Operation.ADD,
        Operation.SUBTRACT,
        Operation.MULTIPLY,
        Operation.DIVIDE,
        Operation.REMAINDER,
        Operation.NEGATE
    };
    private static final Operation[] BY_TWOS = {
        Operation.SHIFT_LEFT,
        Operation.SHIFT_RIGHT,
        Operation.SHIFT_RIGHT_UNSIGNED,
        Operation.AND,
        Operation.OR,
        Operation.XOR
    };

    /** The functions of {@code Math} that are operations of the same name. */
    private static final Map<String, Operation> OF_DOUBLES = new HashMap<>();

    static {
        for (Operation operation : Operation.values()) {
            if (operation.compareTo(Operation.SQRT) >= 0) {
                OF_DOUBLES.put(operation.name().toLowerCase(Locale.ROOT), operation);
            }
        }
    }

    private Arithmetic() {}

    static Term of(Call instruction) {
        int opcode = instruction.step().opcode;
        Term first = instruction.any(0);
        if (opcode >= LCMP) {
            return first.compare(instruction.any(1), opcode == FCMPG || opcode == DCMPG ? 1 : -1);
        } else if (opcode >= I2B) {
            return first.cast("BCS".charAt(opcode - I2B));
        } else if (opcode >= I2L) {
            return first.to(instruction.step().sort);
        }
        return apply(
                opcode < ISHL ? BY_FOURS[(opcode - IADD) / 4] : BY_TWOS[(opcode - ISHL) / 2],
                instruction);
    }

    /**
     * For a method of {@code Math}, of a box, or of the agent. Null if it is not known. The name is
     * enough to go by, since a term that disagrees with the real result is dropped.
     */
    static Term ofFunction(Call call) {
        Term a = call.any(0);
        Operation known = OF_DOUBLES.get(call.name());
        if (known != null) {
            return apply(known, call);
        }
        return switch (call.name()) {
            case "valueOf", "of", "wrapped", "exactly", "saturated", "finite" -> a;
            case "booleanValue",
                    "charValue",
                    "byteValue",
                    "shortValue",
                    "intValue",
                    "longValue",
                    "floatValue",
                    "doubleValue",
                    "toInt",
                    "toIntExact",
                    "toDouble",
                    "toFloat" ->
                    a.cast(call.resultType());
            case "toByte", "toShort", "toChar" -> a.cast(call.name().charAt(2));
            case "negate", "negateExact" -> a.apply(Operation.NEGATE);
            case "abs", "absExact" ->
                    a.is(Orders.LESS, a.like(0)).choose(a.apply(Operation.NEGATE), a);
            case "signum" -> a.compare(a.like(0), 0).to(call.step().sort);
            case "isZero" -> a.is(Orders.EQUAL, a.like(0));
            case "isNaN" -> a.is(Orders.UNORDERED, a);
            case "isFinite" -> a.apply(Operation.SUBTRACT, a).is(Orders.EQUAL, a.like(0));
            case "isDigit" -> a.isWithin('0', '9');
            case "round" ->
                    a.to(Sort.DOUBLE)
                            .apply(Operation.ADD, Term.of(0.5))
                            .apply(Operation.FLOOR)
                            .to(call.step().sort);
            case "toRadians" -> a.apply(Operation.MULTIPLY, Term.of(Math.toRadians(1)));
            case "toDegrees" -> a.apply(Operation.MULTIPLY, Term.of(Math.toDegrees(1)));
            default -> call.count() == 1 ? ofBits(call, a) : ofTwo(call, a, call.any(1));
        };
    }

    private static Term ofBits(Call call, Term a) {
        int bytes = call.step().owner.endsWith("Long") ? Long.BYTES : Integer.BYTES;
        return switch (call.name()) {
            case "doubleToLongBits",
                    "doubleToRawLongBits",
                    "longBitsToDouble",
                    "floatToIntBits",
                    "floatToRawIntBits",
                    "intBitsToFloat" ->
                    a.reinterpret(call.step().sort);
            case "toUnsignedInt", "toUnsignedLong" -> {
                int bits = Byte.SIZE * Term.bytesOf(call.step().descriptor.charAt(1));
                yield a.to(call.step().sort).apply(Operation.AND, (1L << bits) - 1);
            }
            case "hashCode" ->
                    a.sort == Sort.LONG
                            ? a.apply(
                                            Operation.XOR,
                                            a.apply(Operation.SHIFT_RIGHT_UNSIGNED, Integer.SIZE))
                                    .to(Sort.INT)
                            : a;
            case "bitCount" -> gather(a, 1, Byte.SIZE * bytes, 0).to(Sort.INT);
            case "reverse" -> gather(a, 1, Byte.SIZE * bytes, 1);
            case "reverseBytes" -> gather(a, Byte.SIZE, bytes, Byte.SIZE);
            default -> null;
        };
    }

    /** Cuts a number into pieces, and adds them up from the lowest, with a shift before each. */
    private static Term gather(Term number, int width, int pieces, int shift) {
        Term sum = number.like(0);
        for (int i = 0; i < pieces; i++) {
            Term piece =
                    number.apply(Operation.SHIFT_RIGHT_UNSIGNED, (long) i * width)
                            .apply(Operation.AND, (1L << width) - 1);
            sum =
                    sum.apply(Operation.SHIFT_LEFT, shift)
                            .apply(shift == 0 ? Operation.ADD : Operation.OR, piece);
        }
        return sum;
    }

    private static Term ofTwo(Call call, Term a, Term second) {
        Term b = second.to(a.sort);
        return switch (call.name()) {
            case "add", "addExact", "sum" -> a.apply(Operation.ADD, b);
            case "subtract", "subtractExact" -> a.apply(Operation.SUBTRACT, b);
            case "multiply", "multiplyExact" -> a.apply(Operation.MULTIPLY, b);
            case "divide" -> a.apply(Operation.DIVIDE, b);
            case "remainder" -> a.apply(Operation.REMAINDER, b);
            case "floorMod" -> floorMod(a, b).to(call.step().sort);
            case "floorDiv" ->
                    a.apply(Operation.SUBTRACT, floorMod(a, b)).apply(Operation.DIVIDE, b);
            case "min" -> a.is(Orders.GREATER, b).choose(b, a);
            case "max" -> a.is(Orders.LESS, b).choose(b, a);
            case "shiftLeft" -> a.apply(Operation.SHIFT_LEFT, second.to(Sort.INT));
            case "shiftRight" -> a.apply(Operation.SHIFT_RIGHT, second.to(Sort.INT));
            case "rotateLeft" -> rotateLeft(a, second);
            case "rotateRight" -> rotateLeft(a, second.apply(Operation.NEGATE));
            case "equals" -> a.is(Orders.EQUAL, b);
            case "isWithin" -> a.isWithin(call.value(1), call.value(2));
            case "compare", "compareTo", "compareLongs", "longArguments", "doubleArguments" ->
                    a.compare(b, 1);
            case "compareFloats", "compareDoubles" -> a.compare(b, (int) call.value(2));
            case "compareUnsigned" -> {
                long sign = a.sort == Sort.LONG ? Long.MIN_VALUE : Integer.MIN_VALUE;
                yield a.apply(Operation.XOR, sign).compare(b.apply(Operation.XOR, sign), 0);
            }
            default -> null;
        };
    }

    private static Term floorMod(Term a, Term b) {
        Term rest = a.apply(Operation.REMAINDER, b);
        Term signsDiffer = rest.apply(Operation.XOR, b).is(Orders.LESS, a.like(0));
        Term isInexact = rest.is(Orders.LESS | Orders.GREATER, a.like(0));
        return signsDiffer
                .apply(Operation.AND, isInexact)
                .choose(rest.apply(Operation.ADD, b), rest);
    }

    private static Term rotateLeft(Term a, Term distance) {
        Term wrapped = a.apply(Operation.SHIFT_RIGHT_UNSIGNED, distance.apply(Operation.NEGATE));
        return a.apply(Operation.SHIFT_LEFT, distance).apply(Operation.OR, wrapped);
    }

    private static Term apply(Operation operation, Call call) {
        Term first = call.any(0);
        return call.count() == 1 ? first.apply(operation) : first.apply(operation, call.any(1));
    }
}
