package jmlfuzz.runtime.observe;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.BitSet;
import java.util.Date;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import jmlfuzz.runtime.frame.Contents;
import jmlfuzz.runtime.input.ClassNames;

/** The JDK's values that hold no object of the program. */
final class Leaves {
    private Leaves() {}

    static boolean isBoxed(Object value) {
        return value instanceof String || Gap.isLiteral(value);
    }

    /** Whether its {@code toString} tells all of it. */
    static boolean hasText(Object value) {
        return ClassNames.isOfJdk(value.getClass())
                && (value instanceof Number
                        || value instanceof CharSequence
                        || value instanceof TemporalAccessor
                        || value instanceof TemporalAmount
                        || value instanceof ZoneId
                        || value instanceof Date
                        || value instanceof UUID
                        || value instanceof Locale
                        || value instanceof URI
                        || value instanceof File
                        || value instanceof Path
                        || value instanceof Charset
                        || value instanceof Pattern
                        || value instanceof BitSet
                        || value instanceof AtomicBoolean
                        || value instanceof StringWriter
                        || value instanceof ByteArrayOutputStream
                        || value instanceof OptionalInt
                        || value instanceof OptionalLong
                        || value instanceof OptionalDouble);
    }

    /** For two arrays of one primitive type. */
    static Gap inPrimitives(Object old, Object now) {
        if (Objects.deepEquals(old, now)) {
            return null;
        }
        Gap gap = Gap.unlessEqual(".length", Array.getLength(old), Array.getLength(now));
        for (int i = 0; gap == null; i++) {
            if (Contents.differsAt(old, now, i)) {
                gap = new Gap("[" + i + "]", Array.get(old, i), Array.get(now, i));
            }
        }
        return gap;
    }
}
