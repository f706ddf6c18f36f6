package jmlfuzz.concolic;

import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jmlfuzz.runtime.provider.Provider;

/** Stands in for what hands out bytes: streams, readers, buffers, and a fuzz test's provider. */
final class StreamModels {
    private static final String CURSOR = "<cursor>";

    /** Stands for the file of a driver, whatever name or path it is opened by. */
    static final Object INPUT_FILE = new Object();

    /** A place in a sequence. The streams that wrap each other share one. */
    private static final class Cursor {
        final Object sequence;
        int position;
        int mark;

        Cursor(Object sequence, int position) {
            this.sequence = sequence;
            this.position = position;
        }

        int advance(int count) {
            position += Math.max(count, 0);
            return position - Math.max(count, 0);
        }
    }

    private StreamModels() {}

    /** From now on, the stream gives the elements of the sequence. */
    static void open(Object stream, Object sequence, int position) {
        if (Heap.knows(sequence) && Elements.holdsNumbers(sequence)) {
            Heap.put(stream, CURSOR, new Cursor(sequence, position));
        }
    }

    private static Cursor cursorOf(Object stream) {
        return (Cursor) Heap.attached(stream, CURSOR);
    }

    static void start(Call call) {
        Object receiver = call.object(0);
        if (receiver instanceof Provider provider) {
            ProviderModels.start(provider);
        } else if (receiver instanceof ByteBuffer buffer
                && buffer.hasArray()
                && call.name().equals("get")
                && call.object(1) instanceof byte[] into) {
            Elements.copy(
                    call.step(),
                    buffer.array(),
                    buffer.arrayOffset() + buffer.position(),
                    into,
                    call.intOr(2, 0),
                    call.intOr(3, into.length));
        } else if (cursorOf(receiver) != null) {
            Cursor cursor = cursorOf(receiver);
            switch (call.name()) {
                case "readFully" ->
                        fill(call, cursor, call.intOr(3, Elements.size(call.object(1))));
                case "mark" -> cursor.mark = cursor.position;
                case "reset" -> cursor.position = cursor.mark;
                case "skipNBytes" -> cursor.advance((int) call.value(1));
                default -> {}
            }
        }
    }

    static Term result(Call call, long value) {
        Object receiver = call.object(0);
        Cursor cursor = cursorOf(receiver);
        if (receiver instanceof Provider provider) {
            return ProviderModels.result(call, provider, value);
        } else if (receiver instanceof ByteBuffer buffer) {
            return buffer.hasArray() && Heap.knows(buffer.array()) ? get(call, buffer) : null;
        } else if (cursor == null) {
            return null;
        } else if (call.name().startsWith("skip")) {
            cursor.advance((int) value);
        } else if (call.name().startsWith("read") && Elements.holdsNumbers(call.object(1))) {
            fill(call, cursor, (int) value);
        } else if (call.name().startsWith("read") && call.count() == 1) {
            return read(call, cursor);
        }
        return null;
    }

    /** Tells whether the call was one of those that this class knows. */
    static boolean gave(Call call, Object made) {
        String owner = call.step().owner;
        Cursor file = cursorOf(INPUT_FILE);
        if (call.name().equals("<init>")
                && !(made instanceof InputStream || made instanceof Reader)) {
            return false;
        } else if (owner.equals("java/nio/file/Files") || owner.startsWith("java/io/File")) {
            if (file != null && (call.name().equals("<init>") || !owner.startsWith("java/io/"))) {
                open(made, file.sequence, 0);
                Elements.derive(call.step(), file.sequence, 0, made, true);
                return true;
            }
        } else if (call.name().equals("<init>")) {
            Heap.put(made, CURSOR, cursorOf(call.object(1)));
            open(made, call.object(1), call.intOr(2, 0));
            return true;
        }
        Object receiver = call.object(0);
        Cursor cursor = cursorOf(receiver);
        if (receiver instanceof Provider provider) {
            ProviderModels.gave(call, provider, made);
        } else if (cursor != null && call.name().startsWith("read")) {
            Elements.derive(
                    call.step(),
                    cursor.sequence,
                    cursor.position,
                    made,
                    call.name().equals("readAllBytes"));
            cursor.advance(Elements.size(made) + (call.name().equals("readLine") ? 1 : 0));
        }
        return cursor != null || receiver instanceof Provider;
    }

    private static void fill(Call call, Cursor cursor, int count) {
        Elements.copy(
                call.step(),
                cursor.sequence,
                cursor.advance(count),
                call.object(1),
                call.intOr(2, 0),
                count);
    }

    private static Term read(Call call, Cursor cursor) {
        char type = call.resultType();
        int count =
                switch (call.name()) {
                    case "read", "readUnsignedByte" -> 1;
                    case "readUnsignedShort" -> 2;
                    default -> Term.bytesOf(type);
                };
        int start = cursor.advance(count);
        return Elements.typeOf(cursor.sequence) == 'C'
                ? Heap.get(cursor.sequence, start)
                : Elements.number(cursor.sequence, start, count, true, type);
    }

    private static Term get(Call call, ByteBuffer buffer) {
        if (!call.name().startsWith("get")) {
            return null;
        }
        int count = Term.bytesOf(call.resultType());
        int start = buffer.arrayOffset() + call.intOr(1, buffer.position() - count);
        return Elements.number(
                buffer.array(),
                start,
                count,
                buffer.order() == ByteOrder.BIG_ENDIAN,
                call.resultType());
    }
}
