//! The objects of the JDK that inputs can hold. The agent's `Recipes` makes them.

/// In the order of their numbers, which saved inputs hold: a new one goes at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Maker {
    ArrayList,
    LinkedList,
    ArrayDeque,
    Vector,
    PriorityQueue,
    HashSet,
    LinkedHashSet,
    TreeSet,
    Iterator,
    Stream,
    HashMap,
    LinkedHashMap,
    TreeMap,
    ConcurrentHashMap,
    Entry,
    EmptyOptional,
    Optional,
    NaturalOrder,
    ReverseOrder,
    Object,
    StringBuilder,
    Random,
    Uuid,
    BigInteger,
    HugeInteger,
    BigDecimal,
    HugeDecimal,
    LocalDate,
    LocalTime,
    LocalDateTime,
    Instant,
    Duration,
    Period,
    Year,
    YearMonth,
    ZoneOffset,
    ZoneWithSummerTime,
    ZonedDateTime,
    OffsetDateTime,
    ByteInput,
    DataInput,
    StringReader,
    ByteReader,
    BufferedReader,
    ByteOutput,
    StringWriter,
    ByteBuffer,
    BufferedInput,
    DataOutput,
    PrintStream,
    PrintWriter,
    BufferedWriter,
    Scanner,
    Stack,
    BitSet,
    Date,
    MonthDay,
    OffsetTime,
    Clock,
    TurkishLocale,
    EmptyOptionalInt,
    OptionalInt,
    EmptyOptionalLong,
    OptionalLong,
    EmptyOptionalDouble,
    OptionalDouble,
    RuntimeException,
    IoException,
}

impl Maker {
    /// Its one part is an array of its entries.
    pub(super) fn is_map(self) -> bool {
        (Self::HashMap..=Self::ConcurrentHashMap).contains(&self)
    }

    pub(super) fn is_mutable(self) -> bool {
        (self <= Self::ConcurrentHashMap && self != Self::Stream)
            || matches!(self, Self::StringBuilder | Self::Random)
            || (Self::ByteInput..=Self::Date).contains(&self)
    }

    /// The Java that makes it, with `{}` for each part in turn.
    pub(super) fn template(self) -> &'static str {
        match self {
            Self::ArrayList => "new java.util.ArrayList<>({})",
            Self::LinkedList => "new java.util.LinkedList<>({})",
            Self::ArrayDeque => "new java.util.ArrayDeque<>({})",
            Self::Vector => "new java.util.Vector<>({})",
            Self::PriorityQueue => "new java.util.PriorityQueue<>({})",
            Self::HashSet => "new java.util.HashSet<>({})",
            Self::LinkedHashSet => "new java.util.LinkedHashSet<>({})",
            Self::TreeSet => "new java.util.TreeSet<>({})",
            Self::Iterator => "new java.util.ArrayList<>({}).iterator()",
            Self::Stream => "new java.util.ArrayList<>({}).stream()",
            Self::HashMap => "new java.util.HashMap<>({})",
            Self::LinkedHashMap => "new java.util.LinkedHashMap<>({})",
            Self::TreeMap => "new java.util.TreeMap<>({})",
            Self::ConcurrentHashMap => "new java.util.concurrent.ConcurrentHashMap<>({})",
            Self::Entry => "java.util.Map.entry({}, {})",
            Self::EmptyOptional => "java.util.Optional.empty()",
            Self::Optional => "java.util.Optional.of({})",
            Self::NaturalOrder => "java.util.Comparator.naturalOrder()",
            Self::ReverseOrder => "java.util.Comparator.reverseOrder()",
            Self::Object => "new java.lang.Object()",
            Self::StringBuilder => "new java.lang.StringBuilder({})",
            Self::Random => "new java.util.Random({})",
            Self::Uuid => "new java.util.UUID({}, {})",
            Self::BigInteger => "java.math.BigInteger.valueOf({})",
            Self::HugeInteger => {
                "java.math.BigInteger.valueOf({}).shiftLeft({}).add(java.math.BigInteger.valueOf({}))"
            }
            Self::BigDecimal => "java.math.BigDecimal.valueOf({}, {})",
            Self::HugeDecimal => "new java.math.BigDecimal({}, {})",
            Self::LocalDate => "java.time.LocalDate.of({}, {}, {})",
            Self::LocalTime => "java.time.LocalTime.of({}, {}, {}, {})",
            Self::LocalDateTime => "java.time.LocalDateTime.of({}, {})",
            Self::Instant => "java.time.Instant.ofEpochSecond({}, {})",
            Self::Duration => "java.time.Duration.ofSeconds({}, {})",
            Self::Period => "java.time.Period.of({}, {}, {})",
            Self::Year => "java.time.Year.of({})",
            Self::YearMonth => "java.time.YearMonth.of({}, {})",
            Self::ZoneOffset => "java.time.ZoneOffset.ofTotalSeconds({})",
            Self::ZoneWithSummerTime => "java.time.ZoneId.of(\"America/New_York\")",
            Self::ZonedDateTime => "java.time.ZonedDateTime.of({}, {})",
            Self::OffsetDateTime => "java.time.OffsetDateTime.of({}, {})",
            Self::ByteInput => "new java.io.ByteArrayInputStream({})",
            Self::DataInput => "new java.io.DataInputStream({})",
            Self::StringReader => "new java.io.StringReader({})",
            Self::ByteReader => {
                "new java.io.InputStreamReader({}, java.nio.charset.StandardCharsets.UTF_8)"
            }
            Self::BufferedReader => "new java.io.BufferedReader({})",
            Self::ByteOutput => "new java.io.ByteArrayOutputStream()",
            Self::StringWriter => "new java.io.StringWriter()",
            Self::ByteBuffer => "java.nio.ByteBuffer.wrap({})",
            Self::BufferedInput => "new java.io.BufferedInputStream({})",
            Self::DataOutput => "new java.io.DataOutputStream({})",
            Self::PrintStream => "new java.io.PrintStream({})",
            Self::PrintWriter => "new java.io.PrintWriter({})",
            Self::BufferedWriter => "new java.io.BufferedWriter({})",
            Self::Scanner => "new java.util.Scanner({})",
            Self::Stack => {
                "new java.util.ArrayList<>({}).stream().collect(java.util.stream.Collectors.toCollection(java.util.Stack::new))"
            }
            Self::BitSet => "java.util.BitSet.valueOf({})",
            Self::Date => "new java.util.Date({})",
            Self::MonthDay => "java.time.MonthDay.from({})",
            Self::OffsetTime => "java.time.OffsetTime.of({}, {})",
            Self::Clock => "java.time.Clock.fixed({}, {})",
            Self::TurkishLocale => "java.util.Locale.forLanguageTag(\"tr\")",
            Self::EmptyOptionalInt => "java.util.OptionalInt.empty()",
            Self::OptionalInt => "java.util.OptionalInt.of({})",
            Self::EmptyOptionalLong => "java.util.OptionalLong.empty()",
            Self::OptionalLong => "java.util.OptionalLong.of({})",
            Self::EmptyOptionalDouble => "java.util.OptionalDouble.empty()",
            Self::OptionalDouble => "java.util.OptionalDouble.of({})",
            Self::RuntimeException => "new java.lang.RuntimeException({})",
            Self::IoException => "new java.io.IOException({})",
        }
    }
}
