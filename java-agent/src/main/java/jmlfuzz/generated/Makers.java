// Generated from src/input/jdk/table.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated;

import jmlfuzz.runtime.input.InputFolder;
import jmlfuzz.runtime.input.Parts;

/** Makes an object of the JDK from its parts, just as findings and tests print it. */
public final class Makers {
    private Makers() {}

    @SuppressWarnings({"rawtypes", "unchecked"})
    public static Object make(int maker, Object[] parts) throws Exception {
        return switch (maker) {
            case 0 -> // ArrayList
                    Parts.count(parts) == 0 ? new java.util.ArrayList<>() : new java.util.ArrayList<>(Parts.elements(parts));
            case 1 -> // LinkedList
                    Parts.count(parts) == 0 ? new java.util.LinkedList<>() : new java.util.LinkedList<>(Parts.elements(parts));
            case 2 -> // ArrayDeque
                    Parts.count(parts) == 0 ? new java.util.ArrayDeque<>() : new java.util.ArrayDeque<>(Parts.elements(parts));
            case 3 -> // Vector
                    Parts.count(parts) == 0 ? new java.util.Vector<>() : new java.util.Vector<>(Parts.elements(parts));
            case 4 -> // PriorityQueue
                    Parts.count(parts) == 0 ? new java.util.PriorityQueue<>() : new java.util.PriorityQueue<>(Parts.elements(parts));
            case 5 -> // HashSet
                    Parts.count(parts) == 0 ? new java.util.HashSet<>() : new java.util.HashSet<>(Parts.elements(parts));
            case 6 -> // LinkedHashSet
                    Parts.count(parts) == 0 ? new java.util.LinkedHashSet<>() : new java.util.LinkedHashSet<>(Parts.elements(parts));
            case 7 -> // TreeSet
                    Parts.count(parts) == 0 ? new java.util.TreeSet<>() : new java.util.TreeSet<>(Parts.elements(parts));
            case 8 -> // Iterator
                    new java.util.ArrayList<>(Parts.elements(parts)).iterator();
            case 9 -> // Stream
                    new java.util.ArrayList<>(Parts.elements(parts)).stream();
            case 10 -> // HashMap
                    Parts.count(parts) == 1 ? new java.util.HashMap<>(Parts.onlyEntry(parts)) : Parts.putAll(new java.util.HashMap<>(), parts);
            case 11 -> // LinkedHashMap
                    Parts.count(parts) == 1 ? new java.util.LinkedHashMap<>(Parts.onlyEntry(parts)) : Parts.putAll(new java.util.LinkedHashMap<>(), parts);
            case 12 -> // TreeMap
                    Parts.count(parts) == 1 ? new java.util.TreeMap<>(Parts.onlyEntry(parts)) : Parts.putAll(new java.util.TreeMap<>(), parts);
            case 13 -> // ConcurrentHashMap
                    Parts.count(parts) == 1 ? new java.util.concurrent.ConcurrentHashMap<>(Parts.onlyEntry(parts)) : Parts.putAll(new java.util.concurrent.ConcurrentHashMap<>(), parts);
            case 14 -> // MapEntry
                    new java.util.AbstractMap.SimpleImmutableEntry<>(parts[0], parts[1]);
            case 15 -> // EmptyOptional
                    java.util.Optional.empty();
            case 16 -> // Optional
                    java.util.Optional.of(parts[0]);
            case 17 -> // NaturalOrder
                    java.util.Comparator.naturalOrder();
            case 18 -> // ReverseOrder
                    java.util.Comparator.reverseOrder();
            case 19 -> // Object
                    new java.lang.Object();
            case 20 -> // StringBuilder
                    new java.lang.StringBuilder(((String) parts[0]));
            case 21 -> // Random
                    new java.util.Random(((long) parts[0]));
            case 22 -> // Uuid
                    new java.util.UUID(((long) parts[0]), ((long) parts[1]));
            case 23 -> // BigInteger
                    java.math.BigInteger.valueOf(((long) parts[0]));
            case 24 -> // HugeInteger
                    java.math.BigInteger.valueOf(((long) parts[0])).shiftLeft(((int) parts[1])).add(java.math.BigInteger.valueOf(((long) parts[2])));
            case 25 -> // BigDecimal
                    java.math.BigDecimal.valueOf(((long) parts[0]), ((int) parts[1]));
            case 26 -> // HugeDecimal
                    new java.math.BigDecimal(((java.math.BigInteger) parts[0]), ((int) parts[1]));
            case 27 -> // LocalDate
                    java.time.LocalDate.of(((int) parts[0]), ((int) parts[1]), Parts.dayOfMonth(parts));
            case 28 -> // LocalTime
                    java.time.LocalTime.of(((int) parts[0]), ((int) parts[1]), ((int) parts[2]), ((int) parts[3]));
            case 29 -> // LocalDateTime
                    java.time.LocalDateTime.of(((java.time.LocalDate) parts[0]), ((java.time.LocalTime) parts[1]));
            case 30 -> // Instant
                    java.time.Instant.ofEpochSecond(((long) parts[0]), ((int) parts[1]));
            case 31 -> // Duration
                    java.time.Duration.ofSeconds(((long) parts[0]), ((int) parts[1]));
            case 32 -> // Period
                    java.time.Period.of(((int) parts[0]), ((int) parts[1]), ((int) parts[2]));
            case 33 -> // Year
                    java.time.Year.of(((int) parts[0]));
            case 34 -> // YearMonth
                    java.time.YearMonth.of(((int) parts[0]), ((int) parts[1]));
            case 35 -> // ZoneOffset
                    java.time.ZoneOffset.ofTotalSeconds(((int) parts[0]));
            case 36 -> // ZoneWithSummerTime
                    java.time.ZoneId.of("America/New_York");
            case 37 -> // ZonedDateTime
                    java.time.ZonedDateTime.of(((java.time.LocalDateTime) parts[0]), ((java.time.ZoneId) parts[1]));
            case 38 -> // OffsetDateTime
                    java.time.OffsetDateTime.of(((java.time.LocalDateTime) parts[0]), ((java.time.ZoneOffset) parts[1]));
            case 39 -> // ByteInput
                    new java.io.ByteArrayInputStream(((byte[]) parts[0]));
            case 40 -> // DataInput
                    new java.io.DataInputStream(((java.io.InputStream) parts[0]));
            case 41 -> // StringReader
                    new java.io.StringReader(((String) parts[0]));
            case 42 -> // ByteReader
                    new java.io.InputStreamReader(((java.io.InputStream) parts[0]), java.nio.charset.StandardCharsets.UTF_8);
            case 43 -> // BufferedReader
                    new java.io.BufferedReader(((java.io.Reader) parts[0]));
            case 44 -> // ByteOutput
                    new java.io.ByteArrayOutputStream();
            case 45 -> // StringWriter
                    new java.io.StringWriter();
            case 46 -> // ByteBuffer
                    java.nio.ByteBuffer.wrap(((byte[]) parts[0]));
            case 47 -> // BufferedInput
                    new java.io.BufferedInputStream(((java.io.InputStream) parts[0]));
            case 48 -> // DataOutput
                    new java.io.DataOutputStream(((java.io.OutputStream) parts[0]));
            case 49 -> // PrintStream
                    new java.io.PrintStream(((java.io.OutputStream) parts[0]));
            case 50 -> // PrintWriter
                    new java.io.PrintWriter(((java.io.Writer) parts[0]));
            case 51 -> // BufferedWriter
                    new java.io.BufferedWriter(((java.io.Writer) parts[0]));
            case 52 -> // Scanner
                    new java.util.Scanner(((String) parts[0]));
            case 53 -> // Stack
                    new java.util.ArrayList<>(Parts.elements(parts)).stream().collect(java.util.stream.Collectors.toCollection(java.util.Stack::new));
            case 54 -> // BitSet
                    java.util.BitSet.valueOf(((byte[]) parts[0]));
            case 55 -> // Date
                    new java.util.Date(((long) parts[0]));
            case 56 -> // MonthDay
                    java.time.MonthDay.from(((java.time.LocalDate) parts[0]));
            case 57 -> // OffsetTime
                    java.time.OffsetTime.of(((java.time.LocalTime) parts[0]), ((java.time.ZoneOffset) parts[1]));
            case 58 -> // Clock
                    java.time.Clock.fixed(((java.time.Instant) parts[0]), ((java.time.ZoneId) parts[1]));
            case 59 -> // TurkishLocale
                    java.util.Locale.forLanguageTag("tr");
            case 60 -> // EmptyOptionalInt
                    java.util.OptionalInt.empty();
            case 61 -> // OptionalInt
                    java.util.OptionalInt.of(((int) parts[0]));
            case 62 -> // EmptyOptionalLong
                    java.util.OptionalLong.empty();
            case 63 -> // OptionalLong
                    java.util.OptionalLong.of(((long) parts[0]));
            case 64 -> // EmptyOptionalDouble
                    java.util.OptionalDouble.empty();
            case 65 -> // OptionalDouble
                    java.util.OptionalDouble.of(((double) parts[0]));
            case 66 -> // RuntimeException
                    new java.lang.RuntimeException(((String) parts[0]));
            case 67 -> // IoException
                    new java.io.IOException(((String) parts[0]));
            case 68 -> // Path
                    InputFolder.get().resolve(Parts.fileName(parts[0]));
            case 69 -> // WrittenFile
                    java.nio.file.Files.write(((java.nio.file.Path) parts[0]), ((byte[]) parts[1]));
            case 70 -> // TextFile
                    java.nio.file.Files.write(((java.nio.file.Path) parts[0]), ((String) parts[1]).getBytes(java.nio.charset.StandardCharsets.UTF_8));
            case 71 -> // Directory
                    java.nio.file.Files.createDirectories(((java.nio.file.Path) parts[0]));
            case 72 -> // PathWithoutParent
                    ((java.nio.file.Path) parts[0]).resolve(Parts.fileName(parts[1]));
            case 73 -> // PathInDirectory
                    ((java.nio.file.Path) parts[0]).resolve(Parts.fileName(parts[1]));
            case 74 -> // DirectoryWithFile
                    java.nio.file.Files.write(((java.nio.file.Path) parts[0]), ((byte[]) parts[1])).getParent();
            case 75 -> // DirectoryWithDirectory
                    java.nio.file.Files.createDirectories(((java.nio.file.Path) parts[0])).getParent();
            case 76 -> // File
                    ((java.nio.file.Path) parts[0]).toFile();
            case 77 -> // WebUri
                    new java.net.URI("https", "host.invalid", "/" + ((String) parts[0]), null);
            case 78 -> // Uri
                    java.net.URI.create(((String) parts[0]));
            case 79 -> // FileUrl
                    ((java.nio.file.Path) parts[0]).toUri().toURL();
            case 80 -> // UsualPattern
                    java.util.regex.Pattern.compile((switch ((int) parts[0]) { case 1 -> "\\s+"; case 2 -> "[a-z]+"; case 3 -> "(\\d+)-(\\d+)"; case 4 -> ".*"; default -> ","; }));
            case 81 -> // Pattern
                    java.util.regex.Pattern.compile(((String) parts[0]));
            case 82 -> // Currency
                    java.util.Currency.getInstance((switch ((int) parts[0]) { case 1 -> "EUR"; case 2 -> "JPY"; case 3 -> "KWD"; case 4 -> "XAU"; default -> "USD"; }));
            case 83 -> // NoEnums
                    java.util.EnumSet.noneOf(((Class) parts[0]));
            case 84 -> // AllEnums
                    java.util.EnumSet.allOf(((Class) parts[0]));
            case 85 -> // SomeEnums
                    java.util.EnumSet.copyOf((java.util.List) Parts.elements(parts));
            case 86 -> // EmptyEnumMap
                    new java.util.EnumMap(((Class) parts[0]));
            case 87 -> // EnumMap
                    new java.util.EnumMap(java.util.Collections.singletonMap(parts[0], parts[1]));
            case 88 -> // Properties
                    Parts.putAll(new java.util.Properties(), parts);
            case 89 -> // AtomicBoolean
                    new java.util.concurrent.atomic.AtomicBoolean(((boolean) parts[0]));
            case 90 -> // AtomicInteger
                    new java.util.concurrent.atomic.AtomicInteger(((int) parts[0]));
            case 91 -> // AtomicLong
                    new java.util.concurrent.atomic.AtomicLong(((long) parts[0]));
            case 92 -> // AtomicReference
                    new java.util.concurrent.atomic.AtomicReference<>(parts[0]);
            case 93 -> // Executor
                    (java.util.concurrent.Executor) java.lang.Runnable::run;
            case 94 -> // ExecutorService
                    new java.util.concurrent.ThreadPoolExecutor(0, 1, 1, java.util.concurrent.TimeUnit.SECONDS, new java.util.concurrent.SynchronousQueue<>(), callersTask -> null, (callersTask, callersPool) -> callersTask.run());
            case 95 -> // ThreadFactory
                    java.util.concurrent.Executors.defaultThreadFactory();
            case 96 -> // CompletedFuture
                    java.util.concurrent.CompletableFuture.completedFuture(parts[0]);
            case 97 -> // BlockingQueue
                    Parts.count(parts) == 0 ? new java.util.concurrent.LinkedBlockingDeque<>() : new java.util.concurrent.LinkedBlockingDeque<>(Parts.elements(parts));
            case 98 -> // AllEqual
                    java.util.Comparator.comparingInt(anything -> 0);
            case 99 -> // ListIterator
                    new java.util.ArrayList<>(Parts.elements(parts)).listIterator();
            case 100 -> // Spliterator
                    new java.util.ArrayList<>(Parts.elements(parts)).spliterator();
            case 101 -> // Enumeration
                    java.util.Collections.enumeration(Parts.elements(parts));
            case 102 -> // IntStream
                    java.util.Arrays.stream(((int[]) parts[0]));
            case 103 -> // LongStream
                    java.util.Arrays.stream(((long[]) parts[0]));
            case 104 -> // DoubleStream
                    java.util.Arrays.stream(((double[]) parts[0]));
            case 105 -> // ReadableChannel
                    java.nio.channels.Channels.newChannel(((java.io.InputStream) parts[0]));
            case 106 -> // WritableChannel
                    java.nio.channels.Channels.newChannel(((java.io.OutputStream) parts[0]));
            case 107 -> // Calendar
                    java.util.GregorianCalendar.from(((java.time.ZonedDateTime) parts[0]));
            case 108 -> // TimeZone
                    java.util.TimeZone.getTimeZone(((java.time.ZoneId) parts[0]));
            case 109 -> // Method
                    (switch ((int) parts[0]) { case 1 -> java.util.List.class.getMethod("addAll", java.util.Collection.class); case 2 -> java.util.List.class.getMethod("sort", java.util.Comparator.class); case 3 -> java.util.List.class.getMethod("toArray", java.lang.Object[].class); case 4 -> java.util.Map.class.getMethod("putAll", java.util.Map.class); case 5 -> java.util.Map.class.getMethod("entrySet"); case 6 -> java.util.Collections.class.getMethod("max", java.util.Collection.class); case 7 -> java.lang.Integer.class.getMethod("parseInt", java.lang.String.class); default -> java.lang.Object.class.getMethod("toString"); });
            case 110 -> // Constructor
                    (switch ((int) parts[0]) { case 1 -> java.lang.StringBuilder.class.getConstructor(java.lang.String.class); case 2 -> java.util.ArrayList.class.getConstructor(java.util.Collection.class); default -> java.lang.Object.class.getConstructor(); });
            case 111 -> // Field
                    java.lang.Integer.class.getField("MAX_VALUE");
            case 112 -> // ParameterizedType
                    (java.lang.reflect.ParameterizedType) (switch ((int) parts[0]) { case 1 -> java.util.ArrayList.class; case 2 -> java.util.HashMap.class; case 3 -> java.time.DayOfWeek.class; default -> java.util.Properties.class; }).getGenericSuperclass();
            case 113 -> // TypeVariable
                    (switch ((int) parts[0]) { case 1 -> java.lang.Enum.class; case 2 -> java.util.Map.class; default -> java.util.List.class; }).getTypeParameters()[0];
            case 114 -> // TypeOfResult
                    ((java.lang.reflect.Method) parts[0]).getGenericReturnType();
            case 115 -> // TypeOfParameter
                    ((java.lang.reflect.Method) parts[0]).getGenericParameterTypes()[0];
            case 116 -> // TypeArgument
                    ((java.lang.reflect.ParameterizedType) ((java.lang.reflect.Type) parts[0])).getActualTypeArguments()[0];
            case 117 -> // Closeable
                    new java.io.StringWriter();
            case 118 -> // SecretKey
                    new javax.crypto.spec.SecretKeySpec(java.util.Arrays.copyOf(((byte[]) parts[0]), 16), "AES");
            default -> throw new IllegalStateException("unknown maker " + maker);
        };
    }
}
