//! The table of makers. A new argument type is one more entry at its end.
//! The agent's `Makers` is generated from it.
//!
//! Stored inputs hold a maker's number and its parts, so neither may ever change. Where a type has
//! several makers, the first is the one that shrinking prefers.

use super::Part::{self, Argument, Bytes, DayOfMonth, Elements, Entries, MadeBy, Object, Text};
use super::{Entry, Need, Notation};
use crate::java::Primitive;

const INT: Part = Part::Any(Primitive::Int);
const LONG: Part = Part::Any(Primitive::Long);
const DOUBLE: Part = Part::Any(Primitive::Double);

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

/// Takes rows of `Name = number for [types] => entry;`.
macro_rules! makers {
    ($($name:ident = $number:literal for [$($ty:literal),+] => $entry:expr;)+) => {
        /// A way to build an object of the JDK. Its discriminant is its number in the encoding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Maker {
            $($name = $number,)+
        }

        impl Maker {
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            pub fn entry(self) -> &'static Entry {
                match self {
                    $(Self::$name => &const { Entry { types: &[$($ty),+], ..$entry } },)+
                }
            }
        }
    };
}

makers! {
    ArrayList = 0
        for ["java.util.ArrayList", "java.util.List", "java.util.Collection", "java.lang.Iterable"]
        => collection("new java.util.ArrayList<>({})");
    LinkedList = 1
        for ["java.util.LinkedList", "java.util.List", "java.util.Queue", "java.util.Deque"]
        => collection("new java.util.LinkedList<>({})");
    ArrayDeque = 2 for ["java.util.ArrayDeque"] => collection("new java.util.ArrayDeque<>({})");
    Vector = 3 for ["java.util.Vector"] => collection("new java.util.Vector<>({})");
    PriorityQueue = 4 for ["java.util.PriorityQueue"]
        => collection("new java.util.PriorityQueue<>({})").needing(Need::Order);
    HashSet = 5 for ["java.util.HashSet", "java.util.Set"]
        => collection("new java.util.HashSet<>({})").needing(Need::StableHash);
    LinkedHashSet = 6
        for ["java.util.LinkedHashSet", "java.util.HashSet", "java.util.Set",
             "java.util.Collection", "java.lang.Iterable"]
        => collection("new java.util.LinkedHashSet<>({})");
    TreeSet = 7 for ["java.util.TreeSet", "java.util.NavigableSet", "java.util.SortedSet"]
        => collection("new java.util.TreeSet<>({})").needing(Need::Order);
    Iterator = 8 for ["java.util.Iterator"]
        => mutable("new java.util.ArrayList<>({}).iterator()", &[Elements])
            .printed(Notation::View { empty: None });
    Stream = 9 for ["java.util.stream.Stream"]
        => value("new java.util.ArrayList<>({}).stream()", &[Elements])
            .printed(Notation::View { empty: None });
    HashMap = 10 for ["java.util.HashMap", "java.util.Map"]
        => map("new java.util.HashMap<>({})").needing(Need::StableHash);
    LinkedHashMap = 11 for ["java.util.LinkedHashMap", "java.util.HashMap", "java.util.Map"]
        => map("new java.util.LinkedHashMap<>({})");
    TreeMap = 12 for ["java.util.TreeMap", "java.util.NavigableMap", "java.util.SortedMap"]
        => map("new java.util.TreeMap<>({})").needing(Need::Order);
    ConcurrentHashMap = 13
        for ["java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.ConcurrentMap"]
        => map("new java.util.concurrent.ConcurrentHashMap<>({})");
    MapEntry = 14 for ["java.util.Map$Entry"]
        => value("java.util.Map.entry({}, {})", &[Argument(0), Argument(1)])
            .printed(Notation::InJava8("new java.util.AbstractMap.SimpleImmutableEntry<>({}, {})"));
    EmptyOptional = 15 for ["java.util.Optional"] => value("java.util.Optional.empty()", &[]);
    Optional = 16 for ["java.util.Optional"] => value("java.util.Optional.of({})", &[Argument(0)]);
    NaturalOrder = 17 for ["java.util.Comparator"]
        => value("java.util.Comparator.naturalOrder()", &[]).needing(Need::Plain);
    ReverseOrder = 18 for ["java.util.Comparator"]
        => value("java.util.Comparator.reverseOrder()", &[]).needing(Need::Plain);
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
    LocalDate = 27 for ["java.time.LocalDate"]
        => value("java.time.LocalDate.of({}, {}, {})", &[YEAR, MONTH, DayOfMonth]);
    LocalTime = 28 for ["java.time.LocalTime"] => value(
        "java.time.LocalTime.of({}, {}, {}, {})",
        &[HOUR, MINUTE_OR_SECOND, MINUTE_OR_SECOND, NANOSECOND],
    ).printed(Notation::OptionalNanoseconds);
    LocalDateTime = 29 for ["java.time.LocalDateTime"]
        => value("java.time.LocalDateTime.of({}, {})", &[DATE, TIME]);
    Instant = 30 for ["java.time.Instant"]
        => value("java.time.Instant.ofEpochSecond({}, {})", &[EPOCH_SECOND, NANOSECOND])
            .printed(Notation::OptionalNanoseconds);
    Duration = 31 for ["java.time.Duration"]
        => value("java.time.Duration.ofSeconds({}, {})", &[LONG, NANOSECOND])
            .printed(Notation::OptionalNanoseconds);
    Period = 32 for ["java.time.Period"]
        => value("java.time.Period.of({}, {}, {})", &[INT, INT, INT]);
    Year = 33 for ["java.time.Year"] => value("java.time.Year.of({})", &[YEAR]);
    YearMonth = 34 for ["java.time.YearMonth"]
        => value("java.time.YearMonth.of({}, {})", &[YEAR, MONTH]);
    ZoneOffset = 35 for ["java.time.ZoneOffset", "java.time.ZoneId"]
        => value("java.time.ZoneOffset.ofTotalSeconds({})", &[OFFSET_SECONDS]);
    ZoneWithSummerTime = 36 for ["java.time.ZoneId"]
        => value("java.time.ZoneId.of(\"America/New_York\")", &[]);
    ZonedDateTime = 37 for ["java.time.ZonedDateTime"]
        => value("java.time.ZonedDateTime.of({}, {})", &[DATE_TIME, ZONE]);
    OffsetDateTime = 38 for ["java.time.OffsetDateTime"]
        => value("java.time.OffsetDateTime.of({}, {})", &[DATE_TIME, OFFSET]);
    ByteInput = 39 for ["java.io.ByteArrayInputStream", "java.io.InputStream"]
        => mutable("new java.io.ByteArrayInputStream({})", &[Bytes]);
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
        => mutable("java.nio.ByteBuffer.wrap({})", &[Bytes]);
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
    BitSet = 54 for ["java.util.BitSet"] => mutable("java.util.BitSet.valueOf({})", &[Bytes]);
    Date = 55 for ["java.util.Date"] => mutable("new java.util.Date({})", &[EPOCH_MILLISECOND]);
    MonthDay = 56 for ["java.time.MonthDay"] => value("java.time.MonthDay.from({})", &[DATE]);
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
}

const fn int(least: i64, most: i64) -> Part {
    Part::Ranged(Primitive::Int, least, most)
}

/// An object that no call changes.
const fn value(java: &'static str, parts: &'static [Part]) -> Entry {
    let (notation, need) = (Notation::Plain, Need::Nothing);
    Entry { types: &[], java, parts, notation, need, is_mutable: false }
}

const fn mutable(java: &'static str, parts: &'static [Part]) -> Entry {
    Entry { is_mutable: true, ..value(java, parts) }
}

const fn collection(java: &'static str) -> Entry {
    mutable(java, &[Elements]).printed(Notation::Collection)
}

const fn map(java: &'static str) -> Entry {
    mutable(java, &[Entries]).printed(Notation::Map)
}

impl Entry {
    const fn needing(self, need: Need) -> Self {
        Self { need, ..self }
    }

    const fn printed(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }
}
