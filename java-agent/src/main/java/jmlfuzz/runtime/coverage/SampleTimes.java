package jmlfuzz.runtime.coverage;

import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQuery;
import java.util.ArrayList;
import java.util.List;
import jmlfuzz.runtime.input.ClassNames;

/**
 * Texts that a {@code DateTimeFormatter} accepts: it is asked to write some. A sample has only the
 * JDK's fields, since a field of the program's would run the program's code.
 */
final class SampleTimes implements TemporalAccessor {
    /** The epoch, a leap day, and the last moment of a year with 53 weeks. */
    private static final List<ZonedDateTime> TIMES =
            List.of(
                    ZonedDateTime.of(1970, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC),
                    ZonedDateTime.of(2000, 2, 29, 12, 30, 0, 0, ZoneOffset.ofHours(2)),
                    ZonedDateTime.of(2020, 12, 31, 23, 59, 59, 999_000_000, ZoneOffset.UTC));

    private final ZonedDateTime time;

    private SampleTimes(ZonedDateTime time) {
        this.time = time;
    }

    static List<String> writtenBy(DateTimeFormatter formatter) {
        List<String> texts = new ArrayList<>();
        if (formatter.getChronology() != null && !isOfJdk(formatter.getChronology())) {
            return texts;
        }
        try {
            for (ZonedDateTime time : TIMES) {
                texts.add(formatter.format(new SampleTimes(time)));
            }
            return texts;
        } catch (RuntimeException unwritable) {
            return texts;
        }
    }

    @Override
    public boolean isSupported(TemporalField field) {
        return isOfJdk(field) && time.isSupported(field);
    }

    @Override
    public long getLong(TemporalField field) {
        if (!isOfJdk(field)) {
            throw new DateTimeException("a sample has only the fields of the JDK");
        }
        return time.getLong(field);
    }

    @Override
    public <R> R query(TemporalQuery<R> query) {
        return time.query(query);
    }

    private static boolean isOfJdk(Object object) {
        return ClassNames.isOfJdk(object.getClass());
    }
}
