//! The table of makers. A new argument type is one more entry at its end.
//! The agent's `Makers` is generated from it.
//!
//! Stored inputs hold a maker's number and its parts, so neither may ever change. Where a type has
//! several makers, the first is the one that shrinking prefers.

use super::Part::{
    self, Argument, ArgumentClass, Choice, DayOfMonth, Elements, FileName, MadeBy, Object, Text,
    TextEntries,
};
use super::rows::{collection, int, makers, map, mutable, value};
use super::{Entry, Need, Notation};
use crate::java::Primitive;

const INT: Part = Part::Any(Primitive::Int);
const LONG: Part = Part::Any(Primitive::Long);
const DOUBLE: Part = Part::Any(Primitive::Double);
const BYTES: Part = Part::Array(Primitive::Byte);

/// The years 1 to 9999, which every format and database holds.
const YEAR: Part = int(1, 9999);
const FIRST_SECOND: i64 = -62_135_596_800;
const LAST_SECOND: i64 = 253_402_300_799;
const EPOCH_SECOND: Part = Part::Ranged(Primitive::Long, FIRST_SECOND, LAST_SECOND);
const EPOCH_MILLISECOND: Part =
    Part::Ranged(Primitive::Long, 1000 * FIRST_SECOND, 1000 * LAST_SECOND);
const MONTH: Part = int(1, 12);
const HOUR: Part = int(0, 23);
const MINUTE_OR_SECOND: Part = int(0, 59);
const NANOSECOND: Part = int(0, 999_999_999);
const OFFSET_SECONDS: Part = int(-18 * 3600, 18 * 3600);

/// Arithmetic on numbers with more digits takes time that no step counts.
const SCALE: Part = int(-8, 40);
const SHIFT: Part = int(0, 256);

const DATE: Part = Object("java.time.LocalDate");
const TIME: Part = Object("java.time.LocalTime");
const DATE_TIME: Part = Object("java.time.LocalDateTime");
const OFFSET: Part = Object("java.time.ZoneOffset");
const ZONE: Part = Object("java.time.ZoneId");
const INPUT: Part = Object("java.io.InputStream");
const OUTPUT: Part = Object("java.io.OutputStream");
const WRITER: Part = Object("java.io.Writer");

const LOCALES: Part = Part::Constant("java.util.Locale", &["ROOT", "US", "GERMANY", "JAPAN"]);
const CHARSETS: Part = Part::Constant(
    "java.nio.charset.StandardCharsets",
    &["UTF_8", "US_ASCII", "ISO_8859_1", "UTF_16"],
);

/// They have two, none, three and no defined number of decimals.
const CURRENCIES: Part = Choice(&["\"USD\"", "\"EUR\"", "\"JPY\"", "\"KWD\"", "\"XAU\""]);
const PATTERNS: Part =
    Choice(&["\",\"", "\"\\\\s+\"", "\"[a-z]+\"", "\"(\\\\d+)-(\\\\d+)\"", "\".*\""]);

/// Between them, these have parameters and results of every kind of generic type.
const METHODS: Part = Choice(&[
    "java.lang.Object.class.getMethod(\"toString\")",
    "java.util.List.class.getMethod(\"addAll\", java.util.Collection.class)",
    "java.util.List.class.getMethod(\"sort\", java.util.Comparator.class)",
    "java.util.List.class.getMethod(\"toArray\", java.lang.Object[].class)",
    "java.util.Map.class.getMethod(\"putAll\", java.util.Map.class)",
    "java.util.Map.class.getMethod(\"entrySet\")",
    "java.util.Collections.class.getMethod(\"max\", java.util.Collection.class)",
    "java.lang.Integer.class.getMethod(\"parseInt\", java.lang.String.class)",
]);
const CONSTRUCTORS: Part = Choice(&[
    "java.lang.Object.class.getConstructor()",
    "java.lang.StringBuilder.class.getConstructor(java.lang.String.class)",
    "java.util.ArrayList.class.getConstructor(java.util.Collection.class)",
]);
const GENERIC_CLASSES: Part =
    Choice(&["java.util.List.class", "java.lang.Enum.class", "java.util.Map.class"]);
const HEIRS_OF_GENERIC_CLASSES: Part = Choice(&[
    "java.util.Properties.class",
    "java.util.ArrayList.class",
    "java.util.HashMap.class",
    "java.time.DayOfWeek.class",
]);

const PATH: Part = MadeBy(Maker::Path);
const METHOD: Part = MadeBy(Maker::Method);

/// The names that the lambdas in the table give their parameters, and that no variable may have.
pub const LAMBDA_PARAMETERS: &[&str] = &["anything", "callersTask", "callersPool"];

/// For these, the table only adds to the subclasses, factories and constants that the program and
/// the JDK have.
pub const INCOMPLETE: &[&str] = &[
    "java.lang.reflect.Type",
    "java.time.chrono.ChronoLocalDate",
    "java.time.chrono.ChronoLocalDateTime",
    "java.time.chrono.ChronoPeriod",
    "java.time.chrono.ChronoZonedDateTime",
    "java.time.temporal.Temporal",
    "java.time.temporal.TemporalAccessor",
    "java.time.temporal.TemporalAdjuster",
    "java.time.temporal.TemporalAmount",
];

/// For a type whose first maker has this number or a later one, such as `Executor`, the program's own
/// implementations are used too.
pub const FIRST_SERVICE: u8 = Maker::Path as u8;

/// The makers of these choose the type arguments themselves.
pub const OF_UNKNOWN_ARGUMENTS: &[&str] = &[
    "java.lang.reflect.Constructor",
    "java.lang.reflect.TypeVariable",
    "java.time.chrono.ChronoLocalDateTime",
    "java.time.chrono.ChronoZonedDateTime",
];

/// No call changes these, and yet each operand needs one that the table has made.
pub const MADE_ANEW: &[&str] = &[
    "java.io.File",
    "java.lang.Object",
    "java.net.URI",
    "java.net.URL",
    "java.nio.file.Path",
    "java.util.stream.DoubleStream",
    "java.util.stream.IntStream",
    "java.util.stream.LongStream",
    "java.util.stream.Stream",
];

/// Values that need no maker, with the types that they are used for. They come before any maker.
pub const STAND_INS: &[(&[&str], Part, Need)] = &[
    (&["java.lang.Object", "java.lang.Number"], INT, Need::Nothing),
    (&["java.lang.Object", "java.lang.CharSequence"], Text, Need::Nothing),
    (&["java.lang.Number"], LONG, Need::Nothing),
    (&["java.lang.Number"], DOUBLE, Need::Nothing),
    // Values of one type only, since those of two could not be compared.
    (&["java.lang.Comparable", "java.io.Serializable"], Argument(0), Need::PlainSubtype),
    (&["java.util.Locale"], LOCALES, Need::Nothing),
    (&["java.nio.charset.Charset"], CHARSETS, Need::Nothing),
];

makers! {
    ArrayList = 0
        for ["java.util.ArrayList", "java.util.List", "java.util.Collection", "java.lang.Iterable"]
        => collection("new java.util.ArrayList<>({})").taking_null();
    LinkedList = 1
        for ["java.util.LinkedList", "java.util.List", "java.util.Queue", "java.util.Deque"]
        => collection("new java.util.LinkedList<>({})").taking_null();
    ArrayDeque = 2 for ["java.util.ArrayDeque"] => collection("new java.util.ArrayDeque<>({})");
    Vector = 3 for ["java.util.Vector"] => collection("new java.util.Vector<>({})").taking_null();
    PriorityQueue = 4 for ["java.util.PriorityQueue"]
        => collection("new java.util.PriorityQueue<>({})").needing(Need::Order);
    HashSet = 5 for ["java.util.HashSet", "java.util.Set"]
        => collection("new java.util.HashSet<>({})").taking_null().needing(Need::StableHash);
    LinkedHashSet = 6
        for ["java.util.LinkedHashSet", "java.util.HashSet", "java.util.Set",
             "java.util.Collection", "java.lang.Iterable"]
        => collection("new java.util.LinkedHashSet<>({})").taking_null();
    TreeSet = 7
        for ["java.util.TreeSet", "java.util.NavigableSet", "java.util.SortedSet",
             "java.lang.Iterable"]
        => collection("new java.util.TreeSet<>({})").needing(Need::Order);
    Iterator = 8 for ["java.util.Iterator"]
        => mutable("new java.util.ArrayList<>({}).iterator()", &[Elements]).taking_null()
            .printed(Notation::View { empty: None });
    Stream = 9 for ["java.util.stream.Stream"]
        => value("new java.util.ArrayList<>({}).stream()", &[Elements]).taking_null()
            .printed(Notation::View { empty: None });
    HashMap = 10 for ["java.util.HashMap", "java.util.Map"]
        => map("new java.util.HashMap<>({})").taking_null().needing(Need::StableHash);
    LinkedHashMap = 11 for ["java.util.LinkedHashMap", "java.util.HashMap", "java.util.Map"]
        => map("new java.util.LinkedHashMap<>({})").taking_null();
    TreeMap = 12 for ["java.util.TreeMap", "java.util.NavigableMap", "java.util.SortedMap"]
        => map("new java.util.TreeMap<>({})").needing(Need::Order);
    ConcurrentHashMap = 13
        for ["java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.ConcurrentMap"]
        => map("new java.util.concurrent.ConcurrentHashMap<>({})");
    MapEntry = 14 for ["java.util.Map$Entry"]
        => value("new java.util.AbstractMap.SimpleImmutableEntry<>({}, {})", &[Argument(0), Argument(1)])
            .taking_null();
    EmptyOptional = 15 for ["java.util.Optional"] => value("java.util.Optional.empty()", &[]);
    Optional = 16 for ["java.util.Optional"] => value("java.util.Optional.of({})", &[Argument(0)]);
    NaturalOrder = 17 for ["java.util.Comparator"]
        => value("java.util.Comparator.naturalOrder()", &[]).needing(Need::Order);
    ReverseOrder = 18 for ["java.util.Comparator"]
        => value("java.util.Comparator.reverseOrder()", &[]).needing(Need::Order);
    Object = 19 for ["java.lang.Object"] => value("new java.lang.Object()", &[]);
    StringBuilder = 20
        for ["java.lang.StringBuilder", "java.lang.Appendable", "java.lang.CharSequence"]
        => mutable("new java.lang.StringBuilder({})", &[Text]);
    Random = 21 for ["java.util.Random"] => mutable("new java.util.Random({})", &[LONG]);
    Uuid = 22 for ["java.util.UUID"] => value("new java.util.UUID({}, {})", &[LONG, LONG]);
    BigInteger = 23 for ["java.math.BigInteger"]
        => value("java.math.BigInteger.valueOf({})", &[LONG]);
    HugeInteger = 24 for ["java.math.BigInteger"] => value(
        "java.math.BigInteger.valueOf({}).shiftLeft({}).add(java.math.BigInteger.valueOf({}))",
        &[LONG, SHIFT, LONG],
    );
    BigDecimal = 25 for ["java.math.BigDecimal"]
        => value("java.math.BigDecimal.valueOf({}, {})", &[LONG, SCALE]).printed(Notation::Decimal);
    HugeDecimal = 26 for ["java.math.BigDecimal"]
        => value("new java.math.BigDecimal({}, {})", &[MadeBy(Maker::HugeInteger), SCALE]);
    LocalDate = 27
        for ["java.time.LocalDate", "java.time.chrono.ChronoLocalDate",
             "java.time.temporal.Temporal", "java.time.temporal.TemporalAccessor",
             "java.time.temporal.TemporalAdjuster"]
        => value("java.time.LocalDate.of({}, {}, {})", &[YEAR, MONTH, DayOfMonth]);
    LocalTime = 28
        for ["java.time.LocalTime", "java.time.temporal.Temporal",
             "java.time.temporal.TemporalAccessor", "java.time.temporal.TemporalAdjuster"]
        => value(
        "java.time.LocalTime.of({}, {}, {}, {})",
        &[HOUR, MINUTE_OR_SECOND, MINUTE_OR_SECOND, NANOSECOND],
    ).printed(Notation::OptionalNanoseconds);
    LocalDateTime = 29
        for ["java.time.LocalDateTime", "java.time.chrono.ChronoLocalDateTime",
             "java.time.temporal.Temporal", "java.time.temporal.TemporalAccessor"]
        => value("java.time.LocalDateTime.of({}, {})", &[DATE, TIME]);
    Instant = 30
        for ["java.time.Instant", "java.time.temporal.Temporal",
             "java.time.temporal.TemporalAccessor"]
        => value("java.time.Instant.ofEpochSecond({}, {})", &[EPOCH_SECOND, NANOSECOND])
            .printed(Notation::OptionalNanoseconds);
    Duration = 31
        for ["java.time.Duration", "java.time.temporal.TemporalAmount"]
        => value("java.time.Duration.ofSeconds({}, {})", &[LONG, NANOSECOND])
            .printed(Notation::OptionalNanoseconds);
    Period = 32
        for ["java.time.Period", "java.time.chrono.ChronoPeriod",
             "java.time.temporal.TemporalAmount"]
        => value("java.time.Period.of({}, {}, {})", &[INT, INT, INT]);
    Year = 33
        for ["java.time.Year", "java.time.temporal.Temporal",
             "java.time.temporal.TemporalAccessor"]
        => value("java.time.Year.of({})", &[YEAR]);
    YearMonth = 34
        for ["java.time.YearMonth", "java.time.temporal.Temporal",
             "java.time.temporal.TemporalAccessor"]
        => value("java.time.YearMonth.of({}, {})", &[YEAR, MONTH]);
    ZoneOffset = 35
        for ["java.time.ZoneOffset", "java.time.ZoneId", "java.time.temporal.TemporalAccessor"]
        => value("java.time.ZoneOffset.ofTotalSeconds({})", &[OFFSET_SECONDS]);
    ZoneWithSummerTime = 36 for ["java.time.ZoneId"]
        => value("java.time.ZoneId.of(\"America/New_York\")", &[]);
    ZonedDateTime = 37
        for ["java.time.ZonedDateTime", "java.time.chrono.ChronoZonedDateTime",
             "java.time.temporal.Temporal", "java.time.temporal.TemporalAccessor"]
        => value("java.time.ZonedDateTime.of({}, {})", &[DATE_TIME, ZONE]);
    OffsetDateTime = 38
        for ["java.time.OffsetDateTime", "java.time.temporal.Temporal",
             "java.time.temporal.TemporalAccessor"]
        => value("java.time.OffsetDateTime.of({}, {})", &[DATE_TIME, OFFSET]);
    ByteInput = 39 for ["java.io.ByteArrayInputStream", "java.io.InputStream"]
        => mutable("new java.io.ByteArrayInputStream({})", &[BYTES]);
    DataInput = 40 for ["java.io.DataInputStream", "java.io.DataInput"]
        => mutable("new java.io.DataInputStream({})", &[INPUT]);
    StringReader = 41 for ["java.io.StringReader", "java.io.Reader", "java.lang.Readable"]
        => mutable("new java.io.StringReader({})", &[Text]);
    ByteReader = 42 for ["java.io.InputStreamReader", "java.io.Reader", "java.lang.Readable"]
        => mutable(
            "new java.io.InputStreamReader({}, java.nio.charset.StandardCharsets.UTF_8)",
            &[INPUT],
        );
    BufferedReader = 43 for ["java.io.BufferedReader"]
        => mutable("new java.io.BufferedReader({})", &[Object("java.io.Reader")]);
    ByteOutput = 44 for ["java.io.ByteArrayOutputStream", "java.io.OutputStream"]
        => mutable("new java.io.ByteArrayOutputStream()", &[]);
    StringWriter = 45 for ["java.io.StringWriter", "java.io.Writer"]
        => mutable("new java.io.StringWriter()", &[]);
    ByteBuffer = 46 for ["java.nio.ByteBuffer"]
        => mutable("java.nio.ByteBuffer.wrap({})", &[BYTES]);
    BufferedInput = 47 for ["java.io.BufferedInputStream"]
        => mutable("new java.io.BufferedInputStream({})", &[INPUT]);
    DataOutput = 48 for ["java.io.DataOutputStream", "java.io.DataOutput"]
        => mutable("new java.io.DataOutputStream({})", &[OUTPUT]);
    PrintStream = 49 for ["java.io.PrintStream"]
        => mutable("new java.io.PrintStream({})", &[OUTPUT]);
    PrintWriter = 50 for ["java.io.PrintWriter"]
        => mutable("new java.io.PrintWriter({})", &[WRITER]);
    BufferedWriter = 51 for ["java.io.BufferedWriter"]
        => mutable("new java.io.BufferedWriter({})", &[WRITER]);
    Scanner = 52 for ["java.util.Scanner"] => mutable("new java.util.Scanner({})", &[Text]);
    Stack = 53 for ["java.util.Stack"] => mutable(
        "new java.util.ArrayList<>({}).stream()\
         .collect(java.util.stream.Collectors.toCollection(java.util.Stack::new))",
        &[Elements],
    ).printed(Notation::View { empty: Some("new java.util.Stack<>()") });
    BitSet = 54 for ["java.util.BitSet"] => mutable("java.util.BitSet.valueOf({})", &[BYTES]);
    Date = 55 for ["java.util.Date"] => mutable("new java.util.Date({})", &[EPOCH_MILLISECOND]);
    MonthDay = 56
        for ["java.time.MonthDay", "java.time.temporal.TemporalAccessor"]
        => value("java.time.MonthDay.from({})", &[DATE]);
    OffsetTime = 57 for ["java.time.OffsetTime"]
        => value("java.time.OffsetTime.of({}, {})", &[TIME, OFFSET]);
    Clock = 58 for ["java.time.Clock"]
        => value("java.time.Clock.fixed({}, {})", &[Object("java.time.Instant"), ZONE]);
    // Turkish has a case mapping of its own, and no constant.
    TurkishLocale = 59 for ["java.util.Locale"]
        => value("java.util.Locale.forLanguageTag(\"tr\")", &[]);
    EmptyOptionalInt = 60 for ["java.util.OptionalInt"]
        => value("java.util.OptionalInt.empty()", &[]);
    OptionalInt = 61 for ["java.util.OptionalInt"] => value("java.util.OptionalInt.of({})", &[INT]);
    EmptyOptionalLong = 62 for ["java.util.OptionalLong"]
        => value("java.util.OptionalLong.empty()", &[]);
    OptionalLong = 63 for ["java.util.OptionalLong"]
        => value("java.util.OptionalLong.of({})", &[LONG]);
    EmptyOptionalDouble = 64 for ["java.util.OptionalDouble"]
        => value("java.util.OptionalDouble.empty()", &[]);
    OptionalDouble = 65 for ["java.util.OptionalDouble"]
        => value("java.util.OptionalDouble.of({})", &[DOUBLE]);
    RuntimeException = 66
        for ["java.lang.RuntimeException", "java.lang.Exception", "java.lang.Throwable"]
        => value("new java.lang.RuntimeException({})", &[Text]);
    IoException = 67 for ["java.io.IOException", "java.lang.Exception", "java.lang.Throwable"]
        => value("new java.io.IOException({})", &[Text]);
    Path = 68 for ["java.nio.file.Path"] => value("{folder}.resolve({})", &[FileName]);
    WrittenFile = 69 for ["java.nio.file.Path"]
        => value("java.nio.file.Files.write({}, {})", &[PATH, BYTES]);
    TextFile = 70 for ["java.nio.file.Path"] => value(
        "java.nio.file.Files.write({}, {}.getBytes(java.nio.charset.StandardCharsets.UTF_8))",
        &[PATH, Text],
    );
    Directory = 71 for ["java.nio.file.Path"]
        => value("java.nio.file.Files.createDirectories({})", &[PATH]);
    PathWithoutParent = 72 for ["java.nio.file.Path"] => value("{}.resolve({})", &[PATH, FileName]);
    PathInDirectory = 73 for ["java.nio.file.Path"]
        => value("{}.resolve({})", &[MadeBy(Maker::Directory), FileName]);
    DirectoryWithFile = 74 for ["java.nio.file.Path"] => value(
        "java.nio.file.Files.write({}, {}).getParent()",
        &[MadeBy(Maker::PathInDirectory), BYTES],
    );
    DirectoryWithDirectory = 75 for ["java.nio.file.Path"] => value(
        "java.nio.file.Files.createDirectories({}).getParent()",
        &[MadeBy(Maker::PathInDirectory)],
    );
    File = 76 for ["java.io.File"] => value("{}.toFile()", &[Object("java.nio.file.Path")]);
    // No host has a name under `invalid`.
    WebUri = 77 for ["java.net.URI"]
        => value("new java.net.URI(\"https\", \"host.invalid\", \"/\" + {}, null)", &[Text]);
    Uri = 78 for ["java.net.URI"] => value("java.net.URI.create({})", &[Text]);
    FileUrl = 79 for ["java.net.URL"] => value("{}.toUri().toURL()", &[Object("java.nio.file.Path")]);
    UsualPattern = 80 for ["java.util.regex.Pattern"]
        => value("java.util.regex.Pattern.compile({})", &[PATTERNS]);
    Pattern = 81 for ["java.util.regex.Pattern"] => value("java.util.regex.Pattern.compile({})", &[Text]);
    Currency = 82 for ["java.util.Currency"] => value("java.util.Currency.getInstance({})", &[CURRENCIES]);
    NoEnums = 83 for ["java.util.EnumSet"]
        => mutable("java.util.EnumSet.noneOf({})", &[ArgumentClass]).needing(Need::Enum);
    AllEnums = 84 for ["java.util.EnumSet"]
        => mutable("java.util.EnumSet.allOf({})", &[ArgumentClass]).needing(Need::Enum);
    SomeEnums = 85 for ["java.util.EnumSet"]
        => mutable("java.util.EnumSet.copyOf({})", &[Elements])
            .printed(Notation::View { empty: None }).needing(Need::Enum);
    EmptyEnumMap = 86 for ["java.util.EnumMap"]
        => mutable("new java.util.EnumMap<>({})", &[ArgumentClass]).needing(Need::Enum);
    EnumMap = 87 for ["java.util.EnumMap"] => mutable(
        "new java.util.EnumMap<>(java.util.Collections.singletonMap({}, {}))",
        &[Argument(0), Argument(1)],
    ).needing(Need::Enum);
    Properties = 88 for ["java.util.Properties"]
        => mutable("new java.util.Properties({})", &[TextEntries]).printed(Notation::Puts);
    AtomicBoolean = 89 for ["java.util.concurrent.atomic.AtomicBoolean"]
        => mutable("new java.util.concurrent.atomic.AtomicBoolean({})", &[Part::Any(Primitive::Boolean)]);
    AtomicInteger = 90 for ["java.util.concurrent.atomic.AtomicInteger"]
        => mutable("new java.util.concurrent.atomic.AtomicInteger({})", &[INT]);
    AtomicLong = 91 for ["java.util.concurrent.atomic.AtomicLong"]
        => mutable("new java.util.concurrent.atomic.AtomicLong({})", &[LONG]);
    AtomicReference = 92 for ["java.util.concurrent.atomic.AtomicReference"]
        => mutable("new java.util.concurrent.atomic.AtomicReference<>({})", &[Argument(0)]);
    Executor = 93 for ["java.util.concurrent.Executor"]
        => value("(java.util.concurrent.Executor) java.lang.Runnable::run", &[]);
    // It gets no thread, so it rejects each task, which the caller then runs.
    ExecutorService = 94
        for ["java.util.concurrent.ExecutorService", "java.util.concurrent.ThreadPoolExecutor"]
        => mutable(
            "new java.util.concurrent.ThreadPoolExecutor(0, 1, 1, \
             java.util.concurrent.TimeUnit.SECONDS, new java.util.concurrent.SynchronousQueue<>(), \
             callersTask -> null, (callersTask, callersPool) -> callersTask.run())",
            &[],
        );
    ThreadFactory = 95 for ["java.util.concurrent.ThreadFactory"]
        => value("java.util.concurrent.Executors.defaultThreadFactory()", &[]);
    CompletedFuture = 96
        for ["java.util.concurrent.CompletableFuture", "java.util.concurrent.CompletionStage",
             "java.util.concurrent.Future"]
        => mutable("java.util.concurrent.CompletableFuture.completedFuture({})", &[Argument(0)]);
    BlockingQueue = 97
        for ["java.util.concurrent.LinkedBlockingDeque", "java.util.concurrent.BlockingDeque",
             "java.util.concurrent.BlockingQueue"]
        => collection("new java.util.concurrent.LinkedBlockingDeque<>({})");
    AllEqual = 98 for ["java.util.Comparator"]
        => value("java.util.Comparator.comparingInt(anything -> 0)", &[]).needing(Need::NoOrder);
    ListIterator = 99 for ["java.util.ListIterator"]
        => mutable("new java.util.ArrayList<>({}).listIterator()", &[Elements])
            .printed(Notation::View { empty: None });
    Spliterator = 100 for ["java.util.Spliterator"]
        => mutable("new java.util.ArrayList<>({}).spliterator()", &[Elements])
            .printed(Notation::View { empty: None });
    Enumeration = 101 for ["java.util.Enumeration"]
        => mutable("java.util.Collections.enumeration({})", &[Elements])
            .printed(Notation::View { empty: None });
    IntStream = 102 for ["java.util.stream.IntStream"]
        => value("java.util.Arrays.stream({})", &[Part::Array(Primitive::Int)]);
    LongStream = 103 for ["java.util.stream.LongStream"]
        => value("java.util.Arrays.stream({})", &[Part::Array(Primitive::Long)]);
    DoubleStream = 104 for ["java.util.stream.DoubleStream"]
        => value("java.util.Arrays.stream({})", &[Part::Array(Primitive::Double)]);
    ReadableChannel = 105 for ["java.nio.channels.ReadableByteChannel"]
        => mutable("java.nio.channels.Channels.newChannel({})", &[INPUT]);
    WritableChannel = 106 for ["java.nio.channels.WritableByteChannel"]
        => mutable("java.nio.channels.Channels.newChannel({})", &[OUTPUT]);
    Calendar = 107 for ["java.util.GregorianCalendar", "java.util.Calendar"]
        => mutable("java.util.GregorianCalendar.from({})", &[Object("java.time.ZonedDateTime")]);
    TimeZone = 108 for ["java.util.TimeZone"] => mutable("java.util.TimeZone.getTimeZone({})", &[ZONE]);
    Method = 109
        for ["java.lang.reflect.Method", "java.lang.reflect.Executable", "java.lang.reflect.Member",
             "java.lang.reflect.AnnotatedElement"]
        => value("{}", &[METHODS]);
    Constructor = 110 for ["java.lang.reflect.Constructor", "java.lang.reflect.Executable"]
        => value("{}", &[CONSTRUCTORS]);
    Field = 111 for ["java.lang.reflect.Field", "java.lang.reflect.Member"]
        => value("java.lang.Integer.class.getField(\"MAX_VALUE\")", &[]);
    ParameterizedType = 112 for ["java.lang.reflect.ParameterizedType", "java.lang.reflect.Type"]
        => value("(java.lang.reflect.ParameterizedType) {}.getGenericSuperclass()", &[HEIRS_OF_GENERIC_CLASSES]);
    TypeVariable = 113 for ["java.lang.reflect.TypeVariable", "java.lang.reflect.Type"]
        => value("{}.getTypeParameters()[0]", &[GENERIC_CLASSES]);
    TypeOfResult = 114 for ["java.lang.reflect.Type"] => value("{}.getGenericReturnType()", &[METHOD]);
    TypeOfParameter = 115 for ["java.lang.reflect.Type"]
        => value("{}.getGenericParameterTypes()[0]", &[METHOD]);
    TypeArgument = 116 for ["java.lang.reflect.Type"] => value(
        "((java.lang.reflect.ParameterizedType) {}).getActualTypeArguments()[0]",
        &[MadeBy(Maker::TypeOfParameter)],
    );
    Closeable = 117 for ["java.io.Closeable", "java.io.Flushable", "java.lang.AutoCloseable"]
        => mutable("new java.io.StringWriter()", &[]);
    SecretKey = 118
        for ["javax.crypto.spec.SecretKeySpec", "javax.crypto.SecretKey", "java.security.Key"]
        => value("new javax.crypto.spec.SecretKeySpec(java.util.Arrays.copyOf({}, 16), \"AES\")", &[BYTES]);
}
