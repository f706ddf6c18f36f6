package jmlfuzz.concolic;

import java.io.InputStream;
import java.io.Reader;
import java.util.Arrays;
import jmlfuzz.generated.Encoding;
import jmlfuzz.generated.worker.Operation;
import jmlfuzz.generated.worker.Sort;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.input.Decoder;

/** A decoder that gives each value of the input a term, which names its place in the batch. */
public final class RecordingDecoder extends Decoder {
    /** Later elements stay concrete, which leaves most of a path's room to the run itself. */
    private static final int MOST_ELEMENTS = 4096;

    private Object latestSequence;

    private RecordingDecoder(ClassLoader loader) {
        super(Shared.BATCH, loader);
    }

    /**
     * With a public constructor, verifying its caller would load this class in every worker. The
     * JIT could then no longer take the decoder's methods for final.
     */
    public static Decoder of(ClassLoader loader) {
        return new RecordingDecoder(loader);
    }

    @Override
    public Object readReference(Class<?> type) {
        int start = position();
        int tag = Shared.BATCH[start];
        Object value = super.readReference(type);
        if (tag == Encoding.TAG_FILE) {
            byte[] content =
                    Arrays.copyOfRange(Shared.BATCH, start + 1 + Integer.BYTES, position());
            describe(content);
            StreamModels.open(StreamModels.INPUT_FILE, content, 0);
        } else if (tag == Encoding.TAG_MADE && value != null) {
            if (value instanceof InputStream || value instanceof Reader) {
                StreamModels.open(value, latestSequence, 0);
            }
        } else if (tag >= Encoding.TAG_BOOLEAN && value != null) {
            Term number = justRead("ZBSCIJFD".charAt(tag - Encoding.TAG_BOOLEAN));
            Heap.put(value, Heap.BOXED, number.seenAs(Heap.valueOf(value)));
        } else if (tag != Encoding.TAG_RESULT
                && Elements.holdsNumbers(value)
                && !(value instanceof String && tag != Encoding.TAG_STRING)) {
            describe(value);
        }
        return value;
    }

    Term justRead(char type) {
        return Term.input(position() - Term.bytesOf(type), type);
    }

    /** The sequence has just been read. Its length stands before its elements. */
    private void describe(Object sequence) {
        char type = Elements.typeOf(sequence);
        int size = Elements.size(sequence);
        int first = position() - size * Term.bytesOf(type);
        Term length =
                new Term(Operation.LENGTH, Sort.INT, Term.of(first - Integer.BYTES), Term.of(type));
        Heap.noteLength(sequence, length.seenAs(size));
        for (int i = 0; i < Math.min(size, MOST_ELEMENTS) && Path.hasRoom(); i++) {
            Term element = Term.input(first + i * Term.bytesOf(type), type);
            Heap.put(sequence, i, element.seenAs(Elements.valueAt(sequence, i)));
        }
        latestSequence = sequence;
    }
}
