package jmlfuzz.concolic;

import java.nio.ByteBuffer;
import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.runtime.provider.Provider;

/** Stands in for the integers, booleans, texts and arrays that a {@link Provider} hands out. */
final class ProviderModels {
    /** The bytes that were left when the latest call started. */
    private static int front;

    private static int end;

    private ProviderModels() {}

    static void start(Provider provider) {
        ByteBuffer left = provider.unconsumed();
        front = left.position();
        end = left.limit();
    }

    static Term result(Call call, Provider provider, long value) {
        ByteBuffer left = provider.unconsumed();
        char type = call.resultType();
        if (left.limit() == end || type == 'F' || type == 'D') {
            return null;
        }
        Term raw = Elements.number(left.array(), left.limit(), end - left.limit(), false, 'J');
        if (type == 'Z') {
            return raw.apply(Operation.AND, 1).to(Sort.INT);
        } else if (call.count() == 1) {
            return raw.cast(type);
        }
        long least = call.value(1);
        long most = call.value(2);
        Term signed = raw.cast(type == 'C' ? 'I' : type).to(Sort.LONG);
        Term wrapped = raw.apply(Operation.REMAINDER, most - least + 1).apply(Operation.ADD, least);
        return signed.isWithin(least, most).choose(signed, wrapped).cast(type);
    }

    static void gave(Call call, Provider provider, Object made) {
        byte[] bytes = provider.unconsumed().array();
        if (made instanceof String || made instanceof byte[]) {
            Elements.derive(call.step(), bytes, front, made, false);
        } else if (Elements.holdsNumbers(made)) {
            char type = Elements.typeOf(made);
            int width = Term.bytesOf(type);
            for (int i = 0; i < Elements.size(made) && Path.hasRoom(); i++) {
                Heap.put(made, i, Elements.number(bytes, front + i * width, width, false, type));
            }
        }
    }
}
