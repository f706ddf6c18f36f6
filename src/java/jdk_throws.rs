//! The unchecked exceptions that the JDK's Javadoc allows the methods which programs implement.
//!
//! An implementation inherits that Javadoc, and not every JDK comes with its sources.

const NO_ELEMENT: &str = "java.util.NoSuchElementException";
const OUT_OF_BOUNDS: &str = "java.lang.IndexOutOfBoundsException";
const UNSUPPORTED: &str = "java.lang.UnsupportedOperationException";
const WRONG_STATE: &str = "java.lang.IllegalStateException";

/// A class, an exception, and how the names and descriptors of its methods start.
const DOCUMENTED: &[(&str, &str, &[&str])] = &[
    ("java.io.InputStream", OUT_OF_BOUNDS, &["read([BII", "readNBytes([BII"]),
    ("java.io.OutputStream", OUT_OF_BOUNDS, &["write([BII"]),
    ("java.io.Reader", OUT_OF_BOUNDS, &["read([CII"]),
    ("java.io.Writer", OUT_OF_BOUNDS, &["write([CII", "write(Ljava/lang/String;II"]),
    ("java.lang.Appendable", OUT_OF_BOUNDS, &["append(Ljava/lang/CharSequence;II"]),
    ("java.lang.CharSequence", OUT_OF_BOUNDS, &["charAt(", "subSequence("]),
    ("java.util.Collection", UNSUPPORTED, &["add", "clear(", "remove", "retainAll("]),
    ("java.util.Deque", NO_ELEMENT, &["getFirst(", "getLast(", "removeFirst(", "removeLast("]),
    ("java.util.Deque", NO_ELEMENT, &["pop("]),
    ("java.util.Deque", WRONG_STATE, &["addFirst(", "addLast(", "push("]),
    ("java.util.Enumeration", NO_ELEMENT, &["nextElement("]),
    ("java.util.Iterator", NO_ELEMENT, &["next("]),
    ("java.util.Iterator", UNSUPPORTED, &["remove("]),
    ("java.util.Iterator", WRONG_STATE, &["remove("]),
    ("java.util.List", OUT_OF_BOUNDS, &["add(I", "addAll(I", "get(", "remove(I", "set("]),
    ("java.util.List", OUT_OF_BOUNDS, &["listIterator(I", "subList("]),
    ("java.util.List", UNSUPPORTED, &["add", "remove", "replaceAll(", "set(", "sort("]),
    ("java.util.ListIterator", NO_ELEMENT, &["previous("]),
    ("java.util.ListIterator", UNSUPPORTED, &["add(", "set("]),
    ("java.util.ListIterator", WRONG_STATE, &["set("]),
    ("java.util.Map", UNSUPPORTED, &["clear(", "compute", "merge(", "put", "remove(", "replace"]),
    ("java.util.Map$Entry", UNSUPPORTED, &["setValue("]),
    ("java.util.Queue", NO_ELEMENT, &["element(", "remove()"]),
    ("java.util.Queue", WRONG_STATE, &["add("]),
];

pub fn documented(class: &str, name: &str, descriptor: &str) -> Vec<&'static str> {
    let method = format!("{name}{descriptor}");
    let of_class = DOCUMENTED.iter().filter(|(owner, ..)| *owner == class);
    let fitting =
        of_class.filter(|(.., starts)| starts.iter().any(|each| method.starts_with(each)));
    fitting.map(|&(_, exception, _)| exception).collect()
}
