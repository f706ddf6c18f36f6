package jmlfuzz.runtime.stated;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.chrono.ChronoLocalDate;
import java.time.chrono.ChronoZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.contract.Computed;

/**
 * What the constraints of annotations ask of a value, where no short Java expression says it. No
 * value here is null. One of a type that a constraint is not made for gets no verdict.
 */
public final class Constraints {
    private Constraints() {}

    public static int size(Object value) {
        if (value instanceof CharSequence text) {
            return text.length();
        } else if (value instanceof Collection<?> collection) {
            return collection.size();
        } else if (value instanceof Map<?, ?> map) {
            return map.size();
        } else if (value.getClass().isArray()) {
            return Array.getLength(value);
        }
        throw Computed.UNKNOWN;
    }

    public static int utf8Length(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    public static List<Object> listOf(Object iterable) {
        List<Object> elements = new ArrayList<>();
        for (Object element : (Iterable<?>) iterable) {
            if (Budget.instance()) {
                throw Abort.INSTANCE;
            }
            elements.add(element);
        }
        return elements;
    }

    /**
     * By how much a number, or the text of one, exceeds a bound. The sign is exact. NaN if the
     * value is no number.
     */
    public static double excess(Object value, String bound) {
        if (isFloating(value) && !Double.isFinite(((Number) value).doubleValue())) {
            return ((Number) value).doubleValue();
        }
        BigDecimal number = decimal(value);
        if (number == null) {
            return Double.NaN;
        }
        BigDecimal limit = new BigDecimal(bound);
        // Subtracting 1E999999999 exactly would take gigabytes.
        double gap = Math.abs(number.doubleValue() - limit.doubleValue());
        int sign = number.compareTo(limit);
        return sign == 0 ? 0 : sign * (gap > 0 ? gap : Double.MIN_VALUE);
    }

    /** Whether a number has at most so many digits before and after its point. */
    public static boolean hasDigits(Object value, int integer, int fraction) {
        BigDecimal number = decimal(value);
        if (number == null) {
            return false;
        } else if (value instanceof Number && !(value instanceof BigDecimal)) {
            number = new BigDecimal(value.toString()).stripTrailingZeros();
        }
        return (long) number.precision() - number.scale() <= integer && number.scale() <= fraction;
    }

    /** Negative for a time in the past, and positive for one in the future. */
    public static int comparedToNow(Object time) {
        if (time instanceof Date date) {
            return Long.compare(date.getTime(), System.currentTimeMillis());
        } else if (time instanceof Calendar calendar) {
            return comparedToNow(calendar.getTime());
        } else if (time instanceof Instant instant) {
            return instant.compareTo(Instant.now());
        } else if (time instanceof OffsetDateTime moment) {
            return comparedToNow(moment.toInstant());
        } else if (time instanceof ChronoZonedDateTime<?> moment) {
            return comparedToNow(moment.toInstant());
        } else if (time instanceof ChronoLocalDate date) {
            return Long.compare(date.toEpochDay(), LocalDate.now().toEpochDay());
        } else if (time instanceof LocalDateTime moment) {
            return moment.compareTo(LocalDateTime.now());
        } else if (time instanceof LocalTime ofDay) {
            return ofDay.compareTo(LocalTime.now());
        } else if (time instanceof OffsetTime ofDay) {
            return ofDay.compareTo(OffsetTime.now());
        } else if (time instanceof MonthDay day) {
            return day.compareTo(MonthDay.now());
        } else if (time instanceof YearMonth month) {
            return month.compareTo(YearMonth.now());
        } else if (time instanceof Year year) {
            return year.compareTo(Year.now());
        }
        throw Computed.UNKNOWN;
    }

    private static boolean isFloating(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    /** Null if the value is no finite number. */
    private static BigDecimal decimal(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        } else if (!(value instanceof Number || value instanceof CharSequence)) {
            throw Computed.UNKNOWN;
        }
        try {
            return isFloating(value)
                    ? BigDecimal.valueOf(((Number) value).doubleValue())
                    : new BigDecimal(value.toString());
        } catch (NumberFormatException noNumber) {
            return null;
        }
    }
}
