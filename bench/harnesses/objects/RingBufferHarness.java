import java.lang.invoke.VarHandle;

/** The contract of {@code RingBuffer}. A run makes as many calls as its bytes last for. */
public final class RingBufferHarness extends Harness {
    private static final VarHandle ITEMS = field(RingBuffer.class, "items", int[].class);
    private static final VarHandle HEAD = intField(RingBuffer.class, "head");
    private static final VarHandle SIZE = intField(RingBuffer.class, "size");

    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        int capacity = bytes.nextInt();
        Tally.count(1 <= capacity && capacity <= 64);
        if (1 <= capacity && capacity <= 64) {
            Tally.countCalls(1);
            RingBuffer buffer = new RingBuffer(capacity);
            ensure(((int[]) ITEMS.get(buffer)).length == capacity && size(buffer) == 0);
            while (bytes.hasMore()) {
                call(buffer, bytes);
            }
        }
    }

    private static void call(RingBuffer buffer, Bytes bytes) {
        int[] items = (int[]) ITEMS.get(buffer);
        int size = size(buffer);
        int method = bytes.nextByte() % 3;
        int argument = method == 1 ? 0 : bytes.nextInt();
        if (method == 0) {
            boolean isAdded = buffer.offer(argument);
            ensure(isAdded == size < items.length && size(buffer) == (isAdded ? size + 1 : size));
            ensure(!isAdded || items[(head(buffer) + size) % items.length] == argument);
        } else if (method == 1 && size > 0) {
            int first = items[head(buffer)];
            ensure(buffer.take() == first && size(buffer) == size - 1);
        } else if (method == 2 && 0 <= argument && argument < size) {
            ensure(buffer.get(argument) == items[(head(buffer) + argument) % items.length]);
        } else {
            return;
        }
        Tally.countCalls(1);
        ensure(0 <= head(buffer) && head(buffer) < items.length);
        ensure(0 <= size(buffer) && size(buffer) <= items.length);
    }

    private static int head(RingBuffer buffer) {
        return (int) HEAD.get(buffer);
    }

    private static int size(RingBuffer buffer) {
        return (int) SIZE.get(buffer);
    }
}
