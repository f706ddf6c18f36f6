//! The programs that are measured. Each has a harness for Jazzer and Zest in `bench/harnesses`.

use std::path::PathBuf;

use crate::common::in_project;

#[derive(Clone, Copy)]
pub struct Subject {
    pub name: &'static str,
    /// Such as `LeapYear`, whose harness is then `LeapYearHarness`.
    pub class: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The `correct` or the `buggy` version of an example.
    Example(&'static str),
    /// An acceptance case with a bug that is hard to reach.
    Case,
    /// A class with instance methods and contracts, in `bench/objects`.
    Class,
    /// A class of Guava, with its Java package. It has guards, and no contracts.
    InGuava(&'static str),
    /// A library behind a driver, with its Java package. Its jar has the subject's name.
    Parser(&'static str),
}

const EXAMPLES: [(&str, &str); 8] = [
    ("leap-year", "LeapYear"),
    ("parking-fee", "ParkingFee"),
    ("scrolling", "Scrolling"),
    ("binary-search", "BinarySearch"),
    ("sorted-merge", "SortedMerge"),
    ("matrix-transpose", "Matrix"),
    ("word-count", "WordCount"),
    ("account", "Account"),
];

const CASES: [(&str, &str); 12] = [
    ("boundary-at-computed-threshold", "Shipping"),
    ("calendar-date", "Billing"),
    ("computed-constant", "Checkout"),
    ("eight-step-protocol", "Link"),
    ("luhn-checksum", "Cards"),
    ("magic-int-and-long", "Frame"),
    ("narrow-double-window", "Tuner"),
    ("permutation", "Seating"),
    ("strictly-sorted-array", "Index"),
    ("string-chain", "Router"),
    ("sum-equals-argument", "Budget"),
    ("symmetric-matrix", "Roads"),
];

pub const PARSERS: [Subject; 3] = [
    Subject { name: "gson", class: "Gson", kind: Kind::Parser("com.google.gson") },
    Subject { name: "jsoup", class: "Jsoup", kind: Kind::Parser("org.jsoup") },
    Subject {
        name: "commons-compress",
        class: "Compress",
        kind: Kind::Parser("org.apache.commons.compress"),
    },
];

/// Four classes whose objects never change, and then four whose objects do.
pub const OBJECTS: [Subject; 8] = [
    Subject { name: "calendar", class: "Calendar", kind: Kind::Class },
    Subject { name: "interval", class: "Interval", kind: Kind::Class },
    Subject { name: "cipher", class: "Cipher", kind: Kind::Class },
    Subject {
        name: "cache-stats",
        class: "CacheStats",
        kind: Kind::InGuava("com.google.common.cache"),
    },
    Subject { name: "account", class: "Account", kind: Kind::Example("correct") },
    Subject { name: "ring-buffer", class: "RingBuffer", kind: Kind::Class },
    Subject { name: "inventory", class: "Inventory", kind: Kind::Class },
    Subject {
        name: "stats-accumulator",
        class: "StatsAccumulator",
        kind: Kind::InGuava("com.google.common.math"),
    },
];

pub fn contracts() -> [Subject; 8] {
    EXAMPLES.map(|(name, class)| Subject { name, class, kind: Kind::Example("correct") })
}

pub fn planted_bugs() -> Vec<Subject> {
    let examples = contracts().map(|correct| Subject { kind: Kind::Example("buggy"), ..correct });
    let cases = CASES.map(|(name, class)| Subject { name, class, kind: Kind::Case });
    [&examples[..], &cases].concat()
}

impl Subject {
    pub fn source(&self) -> PathBuf {
        in_project(&match self.kind {
            Kind::Example(version) => format!("examples/{}/{version}/{}", self.name, self.class),
            Kind::Case => format!("tests/cases/search/{}/{}", self.name, self.class),
            Kind::Class | Kind::InGuava(_) => format!("bench/objects/{}", self.class),
            Kind::Parser(_) => format!("bench/parsers/{}", self.driver()),
        })
        .with_extension("java")
    }

    pub fn driver(&self) -> String {
        format!("{}Driver", self.class)
    }

    pub fn harness(&self) -> String {
        format!("{}Harness", self.class)
    }

    pub fn has_bug(&self) -> bool {
        matches!(self.kind, Kind::Case | Kind::Example("buggy"))
    }

    pub fn has_objects(&self) -> bool {
        OBJECTS.iter().any(|object| (object.name, object.kind) == (self.name, self.kind))
    }

    pub fn is_parser(&self) -> bool {
        matches!(self.kind, Kind::Parser(_))
    }
}
