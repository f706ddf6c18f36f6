package jmlfuzz.concolic;

import java.util.Set;
import java.util.zip.CRC32;
import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.runtime.Slots;

/** Stands in for the methods of the JDK and of the agent, which have no shadows. */
final class Models {
    private static final Set<String> OF_NUMBERS =
            Set.of(
                    "Math",
                    "StrictMath",
                    "Number",
                    "Boolean",
                    "Byte",
                    "Short",
                    "Character",
                    "Integer",
                    "Long",
                    "Float",
                    "Double",
                    "Wide",
                    "Overflow",
                    "Comparisons");

    private static final String CHECKSUM = "<checksum>";
    private static final int CRC_POLYNOMIAL = 0xEDB88320;

    private Models() {}

    /** Before any call. A method without a result has its effect here. */
    static void start(Call call) {
        Object receiver = call.object(0);
        if (call.name().equals("<init>")) {
            // Its receiver cannot be passed yet, so the slot holds some older object.
            return;
        } else if (receiver instanceof Slots && call.name().equals("setWord")) {
            Heap.put(receiver, (int) call.value(1), call.term(2));
        } else if (receiver instanceof CRC32 crc && crc.getClass() == CRC32.class) {
            update(call, crc);
        } else if (isOfJdk(call) && Elements.size(receiver) >= 0) {
            SequenceModels.start(call);
        } else {
            StreamModels.start(call);
        }
    }

    /** The term of the number that a call has given. */
    static Term result(Call call, long value) {
        Object receiver = call.object(0);
        if (receiver instanceof RecordingDecoder decoder) {
            return decoder.justRead(call.resultType());
        } else if (receiver instanceof Slots && call.name().equals("word")) {
            return Heap.get(receiver, (int) call.value(1));
        } else if (receiver instanceof CRC32) {
            return Heap.get(receiver, CHECKSUM);
        } else if (isOfJdk(call) && Elements.size(receiver) >= 0) {
            return SequenceModels.result(call);
        } else if (isOfNumbers(call)) {
            return call.hasTerm() ? Arithmetic.ofFunction(call) : null;
        }
        return StreamModels.result(call, value);
    }

    /** After a call that has given an object, or a constructor. */
    static void gave(Call call, Object result) {
        if (call.step().owner.endsWith("/LambdaMetafactory")) {
            Term[] captured = new Term[call.count()];
            for (int i = 0; i < captured.length; i++) {
                captured[i] = call.sort(i) == null ? null : call.term(i);
            }
            Heap.noteCaptured(result, captured);
        } else if (Heap.isBox(result)) {
            if (isOfNumbers(call) && !call.name().equals("<init>")) {
                Term term = call.hasTerm() ? Arithmetic.ofFunction(call) : null;
                Heap.put(
                        result,
                        Heap.BOXED,
                        term == null ? null : term.seenAs(Heap.valueOf(result)));
            }
        } else if (!StreamModels.gave(call, result) && Elements.size(result) >= 0) {
            SequenceModels.gave(call, result);
        }
    }

    private static boolean isOfJdk(Call call) {
        return call.step().owner.startsWith("java/");
    }

    private static boolean isOfNumbers(Call call) {
        String owner = call.step().owner;
        return (owner.startsWith("java/lang/") || owner.startsWith("jmlfuzz/"))
                && call.count() > 0
                && OF_NUMBERS.contains(owner.substring(owner.lastIndexOf('/') + 1));
    }

    private static void update(Call call, CRC32 crc) {
        Term before = Heap.get(crc, CHECKSUM);
        Object bytes = call.object(1);
        if (!call.name().equals("update")
                || (before == null && !call.hasTerm() && !Heap.knows(bytes))) {
            return;
        }
        before = before == null ? null : before.seenAs(crc.getValue());
        Term state =
                Term.orConstant(before, Sort.LONG, crc.getValue())
                        .to(Sort.INT)
                        .apply(Operation.XOR, -1);
        if (bytes instanceof byte[] array) {
            int start = Math.max(0, call.intOr(2, 0));
            int end = Math.min(array.length, start + call.intOr(3, array.length));
            for (int i = start; i < end && Path.hasRoom(); i++) {
                state = crcStep(state, Elements.any(array, i));
            }
        } else if (call.sort(1) != null) {
            state = crcStep(state, call.any(1));
        }
        Term after = state.apply(Operation.XOR, -1).to(Sort.LONG).apply(Operation.AND, 0xffffffffL);
        Heap.put(crc, CHECKSUM, after);
    }

    private static Term crcStep(Term state, Term octet) {
        Term crc = state.apply(Operation.XOR, octet.apply(Operation.AND, 0xff));
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            Term feedback = crc.apply(Operation.AND, 1).choose(Term.of(CRC_POLYNOMIAL), Term.of(0));
            crc = crc.apply(Operation.SHIFT_RIGHT_UNSIGNED, 1).apply(Operation.XOR, feedback);
        }
        return crc;
    }
}
