package jmlfuzz.runtime.input;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Makes objects of the JDK from their parts. Each is made just as {@code src/input/maker.rs} prints
 * it, since even the capacity of a hash table shows in its order.
 */
final class Recipes {
    /** In the order of their numbers, which saved inputs hold. */
    private enum Maker {
        ARRAY_LIST,
        LINKED_LIST,
        ARRAY_DEQUE,
        VECTOR,
        PRIORITY_QUEUE,
        HASH_SET,
        LINKED_HASH_SET,
        TREE_SET,
        ITERATOR,
        STREAM,
        HASH_MAP,
        LINKED_HASH_MAP,
        TREE_MAP,
        CONCURRENT_HASH_MAP,
        ENTRY,
        EMPTY_OPTIONAL,
        OPTIONAL,
        NATURAL_ORDER,
        REVERSE_ORDER,
        OBJECT,
        STRING_BUILDER,
        RANDOM,
        UUID,
        BIG_INTEGER,
        HUGE_INTEGER,
        BIG_DECIMAL,
        HUGE_DECIMAL,
        LOCAL_DATE,
        LOCAL_TIME,
        LOCAL_DATE_TIME,
        INSTANT,
        DURATION,
        PERIOD,
        YEAR,
        YEAR_MONTH,
        ZONE_OFFSET,
        ZONE_WITH_SUMMER_TIME,
        ZONED_DATE_TIME,
        OFFSET_DATE_TIME,
        BYTE_INPUT,
        DATA_INPUT,
        STRING_READER,
        BYTE_READER,
        BUFFERED_READER,
        BYTE_OUTPUT,
        STRING_WRITER,
        BYTE_BUFFER,
        BUFFERED_INPUT,
        DATA_OUTPUT,
        PRINT_STREAM,
        PRINT_WRITER,
        BUFFERED_WRITER,
        SCANNER,
        STACK,
        BIT_SET,
        DATE,
        MONTH_DAY,
        OFFSET_TIME,
        CLOCK,
        TURKISH_LOCALE,
        EMPTY_OPTIONAL_INT,
        OPTIONAL_INT,
        EMPTY_OPTIONAL_LONG,
        OPTIONAL_LONG,
        EMPTY_OPTIONAL_DOUBLE,
        OPTIONAL_DOUBLE,
        RUNTIME_EXCEPTION,
        IO_EXCEPTION
    }

    private static final Maker[] MAKERS = Maker.values();

    private Recipes() {}

    static Object make(int maker, Object[] parts) {
        Object first = parts.length > 0 ? parts[0] : null;
        return switch (MAKERS[maker]) {
            case ARRAY_LIST -> new ArrayList<>(list(first));
            case LINKED_LIST -> new LinkedList<>(list(first));
            case ARRAY_DEQUE -> new ArrayDeque<>(list(first));
            case VECTOR -> new Vector<>(list(first));
            case PRIORITY_QUEUE -> new PriorityQueue<>(list(first));
            case HASH_SET -> isEmpty(first) ? new HashSet<>() : new HashSet<>(list(first));
            case LINKED_HASH_SET -> new LinkedHashSet<>(list(first));
            case TREE_SET -> new TreeSet<>(list(first));
            case ITERATOR -> new ArrayList<>(list(first)).iterator();
            case STREAM -> new ArrayList<>(list(first)).stream();
            case HASH_MAP ->
                    isSingle(first) ? new HashMap<>(single(first)) : fill(new HashMap<>(), first);
            case LINKED_HASH_MAP -> fill(new LinkedHashMap<>(), first);
            case TREE_MAP -> fill(new TreeMap<>(), first);
            case CONCURRENT_HASH_MAP ->
                    isSingle(first)
                            ? new ConcurrentHashMap<>(single(first))
                            : fill(new ConcurrentHashMap<>(), first);
            case ENTRY -> Map.entry(first, parts[1]);
            case EMPTY_OPTIONAL -> Optional.empty();
            case OPTIONAL -> Optional.of(first);
            case NATURAL_ORDER -> Comparator.naturalOrder();
            case REVERSE_ORDER -> Comparator.reverseOrder();
            case OBJECT -> new Object();
            case STRING_BUILDER -> new StringBuilder((String) first);
            case RANDOM -> new Random((long) first);
            case UUID -> new UUID((long) first, (long) parts[1]);
            case BIG_INTEGER -> BigInteger.valueOf((long) first);
            case HUGE_INTEGER ->
                    BigInteger.valueOf((long) first)
                            .shiftLeft((int) parts[1])
                            .add(BigInteger.valueOf((long) parts[2]));
            case BIG_DECIMAL -> BigDecimal.valueOf((long) first, (int) parts[1]);
            case HUGE_DECIMAL -> new BigDecimal((BigInteger) first, (int) parts[1]);
            case LOCAL_DATE -> date((int) first, (int) parts[1], (int) parts[2]);
            case LOCAL_TIME ->
                    LocalTime.of((int) first, (int) parts[1], (int) parts[2], (int) parts[3]);
            case LOCAL_DATE_TIME -> LocalDateTime.of((LocalDate) first, (LocalTime) parts[1]);
            case INSTANT -> Instant.ofEpochSecond((long) first, (int) parts[1]);
            case DURATION -> Duration.ofSeconds((long) first, (int) parts[1]);
            case PERIOD -> Period.of((int) first, (int) parts[1], (int) parts[2]);
            case YEAR -> Year.of((int) first);
            case YEAR_MONTH -> YearMonth.of((int) first, (int) parts[1]);
            case ZONE_OFFSET -> ZoneOffset.ofTotalSeconds((int) first);
            case ZONE_WITH_SUMMER_TIME -> ZoneId.of("America/New_York");
            case ZONED_DATE_TIME -> ZonedDateTime.of((LocalDateTime) first, (ZoneId) parts[1]);
            case OFFSET_DATE_TIME ->
                    OffsetDateTime.of((LocalDateTime) first, (ZoneOffset) parts[1]);
            case BYTE_INPUT -> new ByteArrayInputStream((byte[]) first);
            case DATA_INPUT -> new DataInputStream((InputStream) first);
            case STRING_READER -> new StringReader((String) first);
            case BYTE_READER -> new InputStreamReader((InputStream) first, StandardCharsets.UTF_8);
            case BUFFERED_READER -> new BufferedReader((Reader) first);
            case BYTE_OUTPUT -> new ByteArrayOutputStream();
            case STRING_WRITER -> new StringWriter();
            case BYTE_BUFFER -> ByteBuffer.wrap((byte[]) first);
            case BUFFERED_INPUT -> new BufferedInputStream((InputStream) first);
            case DATA_OUTPUT -> new DataOutputStream((OutputStream) first);
            case PRINT_STREAM -> new PrintStream((OutputStream) first);
            case PRINT_WRITER -> new PrintWriter((Writer) first);
            case BUFFERED_WRITER -> new BufferedWriter((Writer) first);
            case SCANNER -> new Scanner((String) first);
            case STACK -> list(first).stream().collect(Collectors.toCollection(Stack::new));
            case BIT_SET -> BitSet.valueOf((byte[]) first);
            case DATE -> new Date((long) first);
            case MONTH_DAY -> MonthDay.from((LocalDate) first);
            case OFFSET_TIME -> OffsetTime.of((LocalTime) first, (ZoneOffset) parts[1]);
            case CLOCK -> Clock.fixed((Instant) first, (ZoneId) parts[1]);
            case TURKISH_LOCALE -> Locale.forLanguageTag("tr");
            case EMPTY_OPTIONAL_INT -> OptionalInt.empty();
            case OPTIONAL_INT -> OptionalInt.of((int) first);
            case EMPTY_OPTIONAL_LONG -> OptionalLong.empty();
            case OPTIONAL_LONG -> OptionalLong.of((long) first);
            case EMPTY_OPTIONAL_DOUBLE -> OptionalDouble.empty();
            case OPTIONAL_DOUBLE -> OptionalDouble.of((double) first);
            case RUNTIME_EXCEPTION -> new RuntimeException((String) first);
            case IO_EXCEPTION -> new IOException((String) first);
        };
    }

    private static List<Object> list(Object elements) {
        return Arrays.asList((Object[]) elements);
    }

    private static boolean isEmpty(Object elements) {
        return ((Object[]) elements).length == 0;
    }

    private static boolean isSingle(Object entries) {
        return ((Object[]) entries).length == 1;
    }

    private static Map<Object, Object> single(Object entries) {
        return Map.ofEntries((Map.Entry<?, ?>) ((Object[]) entries)[0]);
    }

    private static Map<Object, Object> fill(Map<Object, Object> map, Object entries) {
        for (Object element : (Object[]) entries) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) element;
            map.put(entry.getKey(), entry.getValue());
        }
        return map;
    }

    /** A day past the end of its month stands for the last one. */
    private static LocalDate date(int year, int month, int day) {
        return YearMonth.of(year, month)
                .atDay(Math.min(day, YearMonth.of(year, month).lengthOfMonth()));
    }
}
