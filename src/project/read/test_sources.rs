//! The test sources that a run needs: those with a fuzz test or with JML, and those that can help to
//! build arguments. These have a *generator*, which is a static method that returns a type of the
//! program's, or a *fake*, which is a class that implements one. They join the program, with the
//! other test files that they name.
//!
//! Compiling all tests would take longer than the rest of the build, so the files are picked by their
//! words alone. That is no parse: a file that is picked in vain only costs time.

use super::sources;
use crate::java::frameworks::TEST_ONE_INPUT;
use crate::java::{CompileError, SourceFile};
use crate::note::{BuildNote, Note};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

const FUZZ_TEST: &str = "FuzzTest";

/// A static method with such a result mostly gives a parameterised test its rows.
const NOT_GENERATED: [&str; 11] = [
    "Collection",
    "Iterable",
    "Iterator",
    "List",
    "Map",
    "Object",
    "Optional",
    "Set",
    "Stream",
    "String",
    "Test",
];

/// A comment that starts as JML does, and has none of these, is mostly an annotation that has been
/// commented out.
const JML_WORDS: [&str; 6] = ["requires", "ensures", "signals", "assert", "invariant", "relates"];

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    All,
    /// Only the file of the class that `--driver` names.
    Driver(&'a str),
}

/// The test files that a run uses.
#[derive(Default)]
pub struct TestSources {
    /// Each file, with the other test files that it names.
    needs: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl TestSources {
    pub fn pick(main: &[PathBuf], tests: &[PathBuf], wanted: Wanted<'_>) -> Self {
        if tests.is_empty() {
            return Self::default();
        }
        let main: Vec<_> = main.iter().map(|path| text_of(path)).collect();
        let types = MainTypes::of(&main);
        let read: BTreeMap<_, _> = tests.iter().map(|path| (path, text_of(path))).collect();
        // A project may have its own annotation, on which Jazzer's stands.
        let composed =
            read.iter().filter(|(_, it)| it.contains("@interface") && it.contains(FUZZ_TEST));
        let marks: Vec<_> =
            composed.map(|(path, _)| class_of(path)).chain([FUZZ_TEST, TEST_ONE_INPUT]).collect();
        let is_wanted = |path: &&PathBuf| match (wanted, tokens(&read[*path])) {
            (Wanted::Driver(name), _) => name.split(['.', '#']).any(|it| it == class_of(path)),
            (Wanted::All, words) => {
                types.are_built_by(&words)
                    || words.iter().any(|word| marks.contains(word))
                    || has_jml(&read[*path])
            }
        };
        let mut waiting: Vec<_> = tests.iter().filter(is_wanted).collect();
        let mut needs = BTreeMap::new();
        while let Some(path) = waiting.pop() {
            if !needs.contains_key(path) {
                let words: HashSet<_> = tokens(&read[path]).into_iter().collect();
                let named = tests.iter().filter(|other| words.contains(class_of(other)));
                waiting.extend(named.clone());
                needs.insert(path.clone(), named.cloned().collect());
            }
        }
        Self { needs }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.needs.keys()
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.needs.contains_key(path)
    }

    /// The paths without the test files that javac has refused, and without those that need them.
    /// None if no error lies in a test file.
    pub fn without_refused<'p>(
        &self,
        paths: &[&'p PathBuf],
        files: &[SourceFile],
        errors: &[CompileError],
    ) -> Option<(Vec<&'p PathBuf>, Note)> {
        let placed = errors.iter().filter_map(|error| Some((&files[error.file?], error)));
        let in_tests = placed.filter(|(file, _)| self.holds(&file.path));
        let (file, first) = in_tests.clone().next()?;
        let mut refused: BTreeSet<_> = in_tests.map(|(file, _)| &file.path).collect();
        while let Some((user, _)) = self.needs.iter().find(|(user, needs)| {
            !refused.contains(user) && needs.iter().any(|needed| refused.contains(needed))
        }) {
            refused.insert(user);
        }
        let rest: Vec<_> = paths.iter().copied().filter(|path| !refused.contains(path)).collect();
        let cause = BuildNote::TestsNotCompiled {
            files: paths.len() - rest.len(),
            error: first.message.lines().next().unwrap_or_default().to_owned(),
        };
        Some((rest, Note::new(cause, Some(file.at_offset(first.offset)))))
    }
}

/// The Java files in a folder of tests, except those that jmlfuzz has written.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_test = |path: &PathBuf| sources::is_java(path) && !super::exported::is_exported(path);
    sources::files_in(folder).filter(is_test)
}

/// Names are mostly ASCII, so the encoding hardly matters here.
fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn has_jml(text: &str) -> bool {
    [("//@", "\n"), ("/*@", "*/")].into_iter().any(|(start, end)| {
        let mut comments = text.split(start).skip(1).filter_map(|rest| rest.split(end).next());
        comments.any(|comment| JML_WORDS.iter().any(|word| comment.contains(word)))
    })
}

fn class_of(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The words of a text, and each other character but white space. Comments are left out.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word_part = |each: char| each.is_alphanumeric() || "_$".contains(each);
    let mut all = Vec::new();
    while let Some(first) = text.chars().next() {
        let through = |start: usize, end: &str| {
            text[start..].find(end).map_or(text.len(), |at| start + at + end.len())
        };
        let (length, is_token) = match first {
            '/' if text.starts_with("//") => (through(2, "\n"), false),
            '/' if text.starts_with("/*") => (through(2, "*/"), false),
            // A string may hold `/*`. One with an escaped quote only spoils the rest of its line.
            '"' => (through(1, "\"").min(through(1, "\n")), false),
            _ if is_word_part(first) => {
                (text.find(|each| !is_word_part(each)).unwrap_or(text.len()), true)
            }
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        all.extend(is_token.then_some(&text[..length]));
        text = &text[length..];
    }
    all
}

/// The simple names of types in the main sources.
struct MainTypes<'a> {
    /// The classes and interfaces that they declare.
    declared: HashSet<&'a str>,
    /// Each word with a capital, which includes the types of libraries that they use.
    used: HashSet<&'a str>,
}

impl<'a> MainTypes<'a> {
    fn of(texts: &'a [String]) -> Self {
        let (mut declared, mut used) = (HashSet::new(), HashSet::new());
        for tokens in texts.iter().map(|text| tokens(text)) {
            let heads = tokens.windows(2).filter(|two| matches!(two[0], "class" | "interface"));
            declared.extend(heads.map(|two| two[1]));
            used.extend(tokens.into_iter().filter(|word| word.starts_with(char::is_uppercase)));
        }
        used.retain(|name| declared.contains(name) || !NOT_GENERATED.contains(name));
        Self { declared, used }
    }

    fn are_built_by(&self, tokens: &[&str]) -> bool {
        let declarations = tokens.split(|token| matches!(*token, ";" | "{" | "}"));
        let mut visible = declarations.filter(|words| !words.contains(&"private"));
        visible.any(|words| self.is_generator(words) || self.is_fake(words))
    }

    fn is_generator(&self, words: &[&str]) -> bool {
        let after_static = words.iter().skip_while(|word| **word != "static");
        let head: Vec<_> = outside_angles(after_static).take_while(|word| *word != "(").collect();
        words.contains(&"(")
            && !head.contains(&"=")
            && matches!(head[..], [.., result, _name] if self.used.contains(result))
    }

    fn is_fake(&self, words: &[&str]) -> bool {
        let mut supertypes = outside_angles(words.iter())
            .skip_while(|word| !matches!(*word, "extends" | "implements"));
        supertypes.any(|name| self.declared.contains(name))
    }
}

/// Leaves out type parameters and type arguments.
fn outside_angles<'w>(words: impl Iterator<Item = &'w &'w str>) -> impl Iterator<Item = &'w str> {
    let mut depth = 0;
    words.copied().filter(move |&word| {
        depth += i32::from(word == "<") - i32::from(word == ">");
        depth == 0 && word != ">"
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_with_a_generator_or_a_fake_are_picked() {
        let main = ["interface Store { List<Order> at(Clock c, String s); class Order {} }".into()];
        let is_picked = |text: &str| MainTypes::of(&main).are_built_by(&tokens(text));
        for text in [
            "class A { static Order any() {} }",
            "class A { @B(1) public static <T extends C> Store.Order<List<T>> any(T t) {} }",
            "class A { String all = \"/*\"; static Clock fixed() {} }",
            "class A<T> extends B implements C, Store {}",
            "class A { record B(int c) implements Store {} }",
        ] {
            assert!(is_picked(text), "{text}");
        }
        for text in [
            "import static a.Order.any; class A { Order any() {} }",
            "class A { private static Order any() {} private class B implements Store {} }",
            "class A { static Order one = new Order(); static void check(Order order) {} }",
            "class A { static List<Order> rows() {} static Order[] all() {} static B b() {} }",
            "class A<T extends Store> extends B<Order> { /* static Order any() {} */ }",
        ] {
            assert!(!is_picked(text), "{text}");
        }
    }
}
