//! The unchecked exceptions that the JDK's Javadoc allows the methods which programs implement.
//!
//! An implementation inherits that Javadoc, and not every JDK comes with its sources. The
//! `NullPointerException` for a null argument is left out, since it would excuse any other too.

const ARITHMETIC: &str = "java.lang.ArithmeticException";
const BAD_ARGUMENT: &str = "java.lang.IllegalArgumentException";
const BAD_CLASS: &str = "java.lang.ClassCastException";
const BAD_TIME: &str = "java.time.DateTimeException";
const NO_ELEMENT: &str = "java.util.NoSuchElementException";
const OUT_OF_BOUNDS: &str = "java.lang.IndexOutOfBoundsException";
const UNSUPPORTED: &str = "java.lang.UnsupportedOperationException";
const WRONG_STATE: &str = "java.lang.IllegalStateException";

/// A class, an exception, and how the names and descriptors of its methods start.
const DOCUMENTED: &[(&str, &str, &[&str])] = &[
    ("java.io.DataInput", OUT_OF_BOUNDS, &["readFully([BII"]),
    ("java.io.InputStream", BAD_ARGUMENT, &["readNBytes(I"]),
    ("java.io.InputStream", OUT_OF_BOUNDS, &["read([BII", "readNBytes([BII"]),
    ("java.io.OutputStream", OUT_OF_BOUNDS, &["write([BII"]),
    ("java.io.Reader", BAD_ARGUMENT, &["skip("]),
    ("java.io.Reader", OUT_OF_BOUNDS, &["read([CII"]),
    ("java.io.Writer", OUT_OF_BOUNDS, &["write([CII", "write(Ljava/lang/String;II"]),
    ("java.lang.Appendable", OUT_OF_BOUNDS, &["append(Ljava/lang/CharSequence;II"]),
    ("java.lang.CharSequence", OUT_OF_BOUNDS, &["charAt(", "subSequence("]),
    ("java.lang.Comparable", BAD_CLASS, &["compareTo("]),
    ("java.text.Format", BAD_ARGUMENT, &["format"]),
    ("java.time.Clock", BAD_TIME, &["instant(", "millis("]),
    ("java.time.InstantSource", BAD_TIME, &["instant(", "millis("]),
    ("java.time.chrono.ChronoLocalDate", ARITHMETIC, &["until("]),
    ("java.time.chrono.ChronoLocalDate", BAD_TIME, &["format(", "until("]),
    (
        "java.time.chrono.ChronoPeriod",
        ARITHMETIC,
        &["minus(", "multipliedBy(", "negated(", "normalized(", "plus("],
    ),
    (
        "java.time.chrono.Chronology",
        BAD_CLASS,
        &["date(Ljava/time/chrono/Era", "dateYearDay(L", "prolepticYear("],
    ),
    (
        "java.time.chrono.Chronology",
        BAD_TIME,
        &[
            "date",
            "epochSecond(",
            "eraOf(",
            "localDateTime(",
            "prolepticYear(",
            "range(",
            "resolveDate(",
            "zonedDateTime(",
        ],
    ),
    ("java.time.temporal.Temporal", ARITHMETIC, &["minus(", "plus(", "until(", "with("]),
    ("java.time.temporal.Temporal", BAD_TIME, &["minus(", "plus(", "until(", "with("]),
    ("java.time.temporal.TemporalAccessor", ARITHMETIC, &["get(", "getLong(", "query("]),
    ("java.time.temporal.TemporalAccessor", BAD_TIME, &["get(", "getLong(", "query(", "range("]),
    ("java.time.temporal.TemporalAdjuster", ARITHMETIC, &["adjustInto("]),
    ("java.time.temporal.TemporalAdjuster", BAD_TIME, &["adjustInto("]),
    ("java.time.temporal.TemporalAmount", ARITHMETIC, &["addTo(", "subtractFrom("]),
    ("java.time.temporal.TemporalAmount", BAD_TIME, &["addTo(", "get(", "subtractFrom("]),
    ("java.time.temporal.TemporalField", ARITHMETIC, &["adjustInto(", "getFrom(", "resolve("]),
    (
        "java.time.temporal.TemporalField",
        BAD_TIME,
        &["adjustInto(", "getFrom(", "rangeRefinedBy(", "resolve("],
    ),
    ("java.time.temporal.TemporalQuery", ARITHMETIC, &["queryFrom("]),
    ("java.time.temporal.TemporalQuery", BAD_TIME, &["queryFrom("]),
    ("java.time.temporal.TemporalUnit", ARITHMETIC, &["between("]),
    ("java.time.temporal.TemporalUnit", BAD_TIME, &["addTo(", "between("]),
    ("java.util.Collection", "java.lang.ArrayStoreException", &["toArray([", "toArray(L"]),
    ("java.util.Collection", BAD_ARGUMENT, &["add"]),
    (
        "java.util.Collection",
        BAD_CLASS,
        &["add", "contains", "remove(", "removeAll(", "retainAll("],
    ),
    ("java.util.Collection", UNSUPPORTED, &["add", "clear(", "remove", "retainAll("]),
    ("java.util.Collection", WRONG_STATE, &["add"]),
    ("java.util.Comparator", BAD_CLASS, &["compare("]),
    ("java.util.Deque", NO_ELEMENT, &["getFirst(", "getLast(", "removeFirst(", "removeLast("]),
    ("java.util.Deque", NO_ELEMENT, &["pop("]),
    ("java.util.Deque", WRONG_STATE, &["addFirst(", "addLast(", "push("]),
    ("java.util.Enumeration", NO_ELEMENT, &["nextElement("]),
    ("java.util.Iterator", NO_ELEMENT, &["next("]),
    ("java.util.Iterator", UNSUPPORTED, &["remove("]),
    ("java.util.Iterator", WRONG_STATE, &["remove("]),
    ("java.util.List", BAD_ARGUMENT, &["add", "set(", "sort("]),
    ("java.util.List", BAD_CLASS, &["add", "indexOf(", "lastIndexOf(", "set(", "sort("]),
    ("java.util.List", NO_ELEMENT, &["getFirst(", "getLast(", "removeFirst(", "removeLast("]),
    ("java.util.List", OUT_OF_BOUNDS, &["add(I", "addAll(I", "get(", "remove(I", "set("]),
    ("java.util.List", OUT_OF_BOUNDS, &["listIterator(I", "subList("]),
    ("java.util.List", UNSUPPORTED, &["add", "remove", "replaceAll(", "set(", "sort("]),
    ("java.util.ListIterator", NO_ELEMENT, &["previous("]),
    ("java.util.ListIterator", UNSUPPORTED, &["add(", "set("]),
    ("java.util.ListIterator", WRONG_STATE, &["set("]),
    ("java.util.Map", BAD_ARGUMENT, &["compute", "merge(", "put", "replace"]),
    (
        "java.util.Map",
        BAD_CLASS,
        &["compute", "contains", "get", "merge(", "put", "remove(", "replace"],
    ),
    ("java.util.Map", UNSUPPORTED, &["clear(", "compute", "merge(", "put", "remove(", "replace"]),
    ("java.util.Map$Entry", BAD_ARGUMENT, &["setValue("]),
    ("java.util.Map$Entry", UNSUPPORTED, &["setValue("]),
    ("java.util.Map$Entry", WRONG_STATE, &["getKey(", "getValue(", "setValue("]),
    ("java.util.NavigableMap", BAD_ARGUMENT, &["headMap(", "subMap(", "tailMap("]),
    (
        "java.util.NavigableMap",
        BAD_CLASS,
        &["ceiling", "floor", "headMap(", "higher", "lower", "subMap(", "tailMap("],
    ),
    ("java.util.NavigableSet", BAD_ARGUMENT, &["headSet(", "subSet(", "tailSet("]),
    (
        "java.util.NavigableSet",
        BAD_CLASS,
        &["ceiling(", "floor(", "headSet(", "higher(", "lower(", "subSet(", "tailSet("],
    ),
    ("java.util.PrimitiveIterator$OfDouble", NO_ELEMENT, &["nextDouble("]),
    ("java.util.PrimitiveIterator$OfInt", NO_ELEMENT, &["nextInt("]),
    ("java.util.PrimitiveIterator$OfLong", NO_ELEMENT, &["nextLong("]),
    ("java.util.Queue", BAD_ARGUMENT, &["offer("]),
    ("java.util.Queue", BAD_CLASS, &["offer("]),
    ("java.util.Queue", NO_ELEMENT, &["element(", "remove()"]),
    ("java.util.Queue", WRONG_STATE, &["add("]),
    ("java.util.Random", BAD_ARGUMENT, &["doubles(", "ints(", "longs(", "nextInt(I"]),
    ("java.util.SortedMap", BAD_ARGUMENT, &["headMap(", "subMap(", "tailMap("]),
    ("java.util.SortedMap", BAD_CLASS, &["headMap(", "subMap(", "tailMap("]),
    ("java.util.SortedMap", NO_ELEMENT, &["firstKey(", "lastKey("]),
    ("java.util.SortedSet", BAD_ARGUMENT, &["headSet(", "subSet(", "tailSet("]),
    ("java.util.SortedSet", BAD_CLASS, &["headSet(", "subSet(", "tailSet("]),
    ("java.util.SortedSet", NO_ELEMENT, &["first(", "last("]),
    ("java.util.Spliterator", WRONG_STATE, &["getComparator("]),
    (
        "java.util.concurrent.Executor",
        "java.util.concurrent.RejectedExecutionException",
        &["execute("],
    ),
    ("java.util.concurrent.Future", "java.util.concurrent.CancellationException", &["get("]),
];

pub fn documented(class: &str, name: &str, descriptor: &str) -> Vec<&'static str> {
    let method = format!("{name}{descriptor}");
    let of_class = DOCUMENTED.iter().filter(|(owner, ..)| *owner == class);
    let fitting =
        of_class.filter(|(.., starts)| starts.iter().any(|each| method.starts_with(each)));
    fitting.map(|&(_, exception, _)| exception).collect()
}
