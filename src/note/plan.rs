//! Notes on targets that cannot be called.

use super::NoteKind;
use crate::java::simple_name;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum PlanNote {
    #[display("{target}: {obstacle}")]
    Skipped { target: String, obstacle: Obstacle },
}

impl PlanNote {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::Skipped { .. } => NoteKind::Skipped,
        }
    }

    pub(super) fn cause_in_short(&self) -> String {
        let Self::Skipped { obstacle, .. } = self;
        match obstacle {
            Obstacle::NoValue { ty, .. } => format!("no value can be generated for `{ty}`"),
            Obstacle::NoReceiver { class, .. } => format!("no {class} can be built"),
            other => other.to_string(),
        }
    }
}

/// Why no input can call a method.
#[derive(Clone, Debug, Display)]
pub enum Obstacle {
    #[display(
        "its class cannot be named from outside, and no method returned one of its objects; it is \
         checked when other code calls it"
    )]
    HiddenClass,
    #[display("no value can be generated for `{ty} {parameter}`{}", generator_for(lacking.as_deref()))]
    NoValue {
        ty: String,
        parameter: String,
        /// The type for which a generator would help. It may be that of the elements.
        lacking: Option<String>,
    },
    #[display("no type at hand fits the bounds of `{variable}`")]
    NoTypeFits { variable: String },
    #[display("its enum has no constant")]
    EmptyEnum,
    #[display("no {class} can be built: {reason}")]
    NoReceiver { class: String, reason: Unbuildable },
    #[display("no object can be built for it")]
    NoObject,
    #[display("the test is disabled")]
    Disabled,
    #[display("the test needs JUnit for {_0}, and jmlfuzz calls it without JUnit")]
    NeedsJunit(String),
    #[display(
        "a test needs a class that is neither abstract nor inner, and has a constructor without \
         parameters"
    )]
    NoTestInstance,
    #[display("a FuzzedDataProvider must be the only parameter of its test")]
    ProviderAmongOthers,
    #[display("only the old version has it")]
    OnlyInOld,
    #[display("only the new version has it")]
    OnlyInNew,
    /// The planner left the method out, and recorded no reason.
    #[display("no way to call it was found")]
    Unknown,
}

fn generator_for(ty: Option<&str>) -> String {
    let advice = |ty| {
        let name = simple_name(ty);
        format!(
            "; add a generator to your sources or tests, such as `static {name} any{name}(int seed) {{ ... }}`"
        )
    };
    ty.map(advice).unwrap_or_default()
}

/// Why no object of a class can be built.
#[derive(Clone, Debug, Display)]
pub enum Unbuildable {
    #[display("it is abstract")]
    Abstract,
    #[display("it is abstract, and the classes that can be built override this method")]
    Overridden,
    #[display("its constructors are private")]
    PrivateConstructors,
    /// Its first constructor or factory cannot be called.
    Producer(Box<Obstacle>),
}
