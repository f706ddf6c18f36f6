//! The kinds of driver: entry points whose input is just bytes.
//!
//! All that differs between the kinds is here: how one is recognised, how the worker passes it the
//! bytes, and how a call of it is written in Java. Everywhere else, a driver is a unit whose one
//! call takes a `byte[]`.

use super::codec::Tag;
use super::java_source::names::Names;
use crate::java::{MethodId, Program};

crate::jvm::shared_constants! {
    /// The methods of a harness, as Jazzer names them.
    struct Harness {
        const TEST_ONE_INPUT: &str = "fuzzerTestOneInput";
        const INITIALIZE: &str = "fuzzerInitialize";
        const TEAR_DOWN: &str = "fuzzerTearDown";
    }
}

const TAKES_STRINGS: &str = "([Ljava/lang/String;)V";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// A `main(String[])` that reads the file named by its argument.
    Main,
    /// A `fuzzerTestOneInput(byte[])`. Its class may have a method to call before the first input,
    /// which is given with its arguments, and one to call after the last.
    Harness { set_up: Option<&'static str>, has_tear_down: bool },
}

/// The statements that a driver needs before its first input, and after its last.
#[derive(Default)]
pub struct Fixtures {
    pub set_up: Option<String>,
    pub tear_down: Option<String>,
}

/// Java that gets an input's bytes to a driver which does not take them as its argument.
pub struct Delivery {
    pub statements: Vec<String>,
    /// What to pass to the driver after the statements.
    pub argument: String,
}

impl Driver {
    /// The entry points, for an error message.
    pub const SIGNATURES: &str = "main(String[]) or fuzzerTestOneInput(byte[])";

    /// The kind of driver that a method is the entry point of, if any.
    pub fn of_method(program: &Program, id: MethodId) -> Option<Self> {
        let method = program.method(id);
        let has = |name, descriptor| has_static_method(program, id.class, name, descriptor);
        match (method.name.as_str(), method.descriptor.as_str()) {
            _ if !method.is_static() || method.is_private() => None,
            ("main", TAKES_STRINGS) => Some(Self::Main),
            (Harness::TEST_ONE_INPUT, "([B)V") => Some(Self::Harness {
                set_up: (has(Harness::INITIALIZE, TAKES_STRINGS).then_some("new String[0]"))
                    .or_else(|| has(Harness::INITIALIZE, "()V").then_some("")),
                has_tear_down: has(Harness::TEAR_DOWN, "()V"),
            }),
            _ => None,
        }
    }

    /// Of several entry points in one class, the one with the least number is fuzzed. A harness's
    /// `main` mostly just replays a file.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Harness { .. } => 0,
            Self::Main => 1,
        }
    }

    /// Stands before the bytes in a batch, and tells the agent's `Decoder` what to make of them.
    pub(super) fn tag(self) -> Tag {
        match self {
            Self::Main => Tag::File,
            Self::Harness { .. } => Tag::Value,
        }
    }

    pub fn fixtures(self, class: &str) -> Fixtures {
        match self {
            Self::Main => Fixtures::default(),
            Self::Harness { set_up, has_tear_down } => Fixtures {
                set_up: set_up
                    .map(|arguments| format!("{class}.{}({arguments});", Harness::INITIALIZE)),
                tear_down: has_tear_down.then(|| format!("{class}.{}();", Harness::TEAR_DOWN)),
            },
        }
    }

    /// How a finding shows the expression `bytes` getting to the driver. None if it is the
    /// argument.
    pub(super) fn delivery_in_finding(self, bytes: &str) -> Option<Delivery> {
        match self {
            Self::Harness { .. } => None,
            Self::Main => Some(Delivery {
                statements: vec![
                    "Path input = Files.createTempFile(\"input\", null);".to_owned(),
                    format!("Files.write(input, {bytes});"),
                ],
                argument: "new String[] {input.toString()}".to_owned(),
            }),
        }
    }

    /// The same for an exported test, which must clean up and has no imports yet.
    pub(super) fn delivery_in_test(self, bytes: &str, names: &mut Names) -> Option<Delivery> {
        match self {
            Self::Harness { .. } => None,
            Self::Main => {
                let file = names.fresh("input");
                let statements = vec![
                    format!("java.io.File {file} = java.io.File.createTempFile(\"input\", null);"),
                    format!("{file}.deleteOnExit();"),
                    format!("java.nio.file.Files.write({file}.toPath(), {bytes});"),
                ];
                Some(Delivery {
                    statements,
                    argument: format!("new String[] {{{file}.getPath()}}"),
                })
            }
        }
    }
}

impl Fixtures {
    pub fn is_empty(&self) -> bool {
        self.set_up.is_none() && self.tear_down.is_none()
    }
}

/// Whether a class declares or inherits a static method that is not private.
fn has_static_method(program: &Program, class: usize, name: &str, descriptor: &str) -> bool {
    let class = &program.classes[class];
    let owners = std::iter::once(&class.binary_name).chain(&class.supertypes);
    let mut found = owners.filter_map(|owner| program.find_method(owner, name, descriptor));
    found.any(|id| program.method(id).is_static() && !program.method(id).is_private())
}
