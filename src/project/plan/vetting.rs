//! Which members of library classes an input may use.
//!
//! An input must do the same each time, and leave nothing behind. So it does not read the clock or
//! the machine's settings, and does not open, start or wait for anything.

use crate::java::{Class, ClassKind, Method, Variable, is_of_jdk};

/// The JDK's objects come from these packages and their subpackages. A name that ends without a dot
/// is one class. The rest of the JDK is mostly about windows, sockets and the JVM itself.
const HARMLESS: [&str; 17] = [
    "java.awt.Color",
    "java.awt.Dimension",
    "java.awt.Point",
    "java.awt.Rectangle",
    "java.awt.geom.",
    "java.io.",
    "java.lang.",
    "java.math.",
    "java.net.Inet",
    "java.nio.",
    "java.security.",
    "java.sql.",
    "java.text.",
    "java.time.",
    "java.util.",
    "javax.crypto.",
    "javax.xml.namespace.",
];

/// An object of the JDK that extends one of these holds a thread, a file or the JVM's own state, or
/// starts from the clock.
const UNSAFE: [&str; 23] = [
    "java.io.Console",
    "java.io.File",
    "java.io.FileDescriptor",
    "java.lang.AutoCloseable",
    "java.lang.ClassLoader",
    "java.lang.Module",
    "java.lang.ModuleLayer",
    "java.lang.ProcessBuilder",
    "java.lang.ProcessHandle",
    "java.lang.Runtime",
    "java.lang.SecurityManager",
    "java.lang.Thread",
    "java.lang.ThreadGroup",
    "java.lang.ref.Cleaner",
    "java.security.Provider",
    "java.sql.DriverManager",
    "java.util.Random",
    "java.util.ServiceLoader",
    "java.util.Timer",
    "java.util.concurrent.Executor",
    "java.util.logging.Handler",
    "java.util.logging.Logger",
    "java.util.prefs.Preferences",
];

/// A method whose name starts with one of these asks the clock, the machine or the network.
const UNSTEADY: [&str; 14] = [
    "connect",
    "current",
    "dateNow",
    "default",
    "getAll",
    "getByName",
    "getCurrent",
    "getDefault",
    "getLocal",
    "load",
    "now",
    "open",
    "random",
    "system",
];

/// A method whose name starts with one of these changes no state, or none that is worth it.
const OBSERVERS: [&str; 22] = [
    "as",
    "clone",
    "compareTo",
    "contains",
    "element",
    "entry",
    "equals",
    "forEach",
    "get",
    "has",
    "index",
    "is",
    "iterator",
    "key",
    "last",
    "peek",
    "print",
    "size",
    "spliterator",
    "stream",
    "to",
    "values",
];

pub fn is_harmless_package(binary_name: &str) -> bool {
    HARMLESS.iter().any(|start| binary_name.starts_with(start))
}

/// Whether an input may make objects of a library class, or take its constants.
pub fn may_build(class: &Class) -> bool {
    let mut names = class.supertypes.iter().chain([&class.binary_name]);
    !is_of_jdk(&class.binary_name)
        || (is_harmless_package(&class.binary_name) && !names.any(|name| UNSAFE.contains(&&**name)))
}

/// Whether an input may call a library's method to make an object, or to bring one into a state.
pub fn may_call(class: &Class, method: &Method) -> bool {
    let is_of_jdk = is_of_jdk(&class.binary_name);
    // Such a factory takes the machine's locale, or such a constructor a seed from the clock.
    let takes_defaults = method.parameters.is_empty()
        && is_of_jdk
        && (method.name.ends_with("Instance") || class.binary_name.contains("Random"));
    // A constructor of an address looks a name up.
    let may_resolve = method.is_constructor() && class.binary_name.starts_with("java.net.");
    may_use_through(method)
        && may_build(class)
        && !(takes_defaults || may_resolve)
        && !method.modifiers.has("@Deprecated")
        && !UNSTEADY.iter().any(|word| starts_with_word(&method.name, word))
}

/// Whether an input may call a library's method on an object of the program's.
pub fn may_use_through(method: &Method) -> bool {
    method.modifiers.has("public")
        && !method.throws.iter().any(|it| it.ends_with("InterruptedException"))
}

/// Whether a library's instance method may be worth calling for its effect on an object. A lock or a
/// future may wait for ever, and a thread is not to be started.
pub fn may_change_state(class: &Class, method: &Method) -> bool {
    let name = &*class.binary_name;
    let may_wait = ["java.lang.Object", "java.lang.Thread", "java.lang.Throwable"].contains(&name)
        || (name.starts_with("java.util.concurrent.") && !is_container(class));
    may_use_through(method)
        && !may_wait
        && !method.modifiers.has("@Deprecated")
        && !OBSERVERS.iter().any(|word| starts_with_word(&method.name, word))
}

fn is_container(class: &Class) -> bool {
    class.binary_name.contains(".atomic.")
        || class.supertypes.iter().any(|it| it == "java.util.Collection" || it == "java.util.Map")
}

/// Whether the name of a parameter, or else of its method, says that it is the size of something.
pub fn names_size(method: &Method, parameter: &Variable) -> bool {
    let names = format!("{} {}", method.name, parameter.name).to_lowercase();
    ["capacity", "expected", "size"].iter().any(|word| names.contains(word))
}

/// Whether an `int` that a library's method takes may be the size of something that it allocates.
/// No step budget covers that.
pub fn may_allocate(method: &Method) -> bool {
    let words = ["allocate", "Capacity", "create", "Size", "new"];
    !method.is_static() || words.iter().any(|word| method.name.contains(word))
}

/// Whether any lambda is a lawful value of an interface of the JDK. That is not so for a
/// `Comparator` or a `TemporalAdjuster`, whose documentation has laws.
pub fn is_function_of_jdk(binary_name: &str) -> bool {
    const OTHERS: [&str; 7] = [
        "java.io.FileFilter",
        "java.io.FilenameFilter",
        "java.lang.Runnable",
        "java.nio.file.DirectoryStream$Filter",
        "java.nio.file.PathMatcher",
        "java.time.temporal.TemporalQuery",
        "java.util.concurrent.Callable",
    ];
    binary_name.starts_with("java.util.function.") || OTHERS.contains(&binary_name)
}

/// Whether an interface is there to be implemented by lambdas.
pub fn is_function(class: &Class) -> bool {
    if is_of_jdk(&class.binary_name) {
        is_function_of_jdk(&class.binary_name)
    } else {
        class.kind == ClassKind::Interface && class.modifiers.has("@FunctionalInterface")
    }
}

/// `get` starts `get` and `getAll`, but not `getaway`.
pub fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}
