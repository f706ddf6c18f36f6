//! Differences between the program and its *reference*: an older version, or the program without a
//! mutant. The agent's `ComparingRunner` makes each call in both, and its `Contrast` compares them.

use crate::jvm::{Reply, message, shared_enum};
use crate::worker::ModulePath;
use anyhow::{Context, Result};

/// The reference, built so that the program's inputs run on it.
pub struct Reference {
    pub checked_jar: String,
    pub plain_jar: String,
    /// Its invokers and its libraries.
    pub class_path: Vec<String>,
    pub modules: ModulePath,
    pub sight: Sight,
}

message! {
    /// Where a worker finds the reference.
    pub struct ReferenceSetup {
        class_path: Vec<String>,
        modules: ModulePath,
        sight: Sight,
    }
}

shared_enum! {
    /// Which fields count as state.
    pub enum Sight {
        /// All. Only a mutant has the same fields as its reference.
        Private,
        /// Those that a test in the same package can read.
        Package,
        /// Those that any client of a library can read.
        Public,
    }
}

shared_enum! {
    /// How a call ends.
    pub enum Ending {
        Returns,
        Throws,
        /// It calls `System.exit`, or the like.
        Exits,
        OutOfSteps,
        StackOverflow,
        /// Nothing is known, as when the guard has stopped it. No side of a difference has this.
        Unknown,
    }
}

shared_enum! {
    /// What differs.
    pub enum Aspect {
        /// The way in which the calls end, or the class of their exceptions.
        Ending,
        Result,
        /// The state of the receiver or of an argument after the call.
        Operand,
        /// A static field of the method's class.
        Static,
        /// What the call prints to the standard output.
        Output,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The index in the program of the callable.
    pub callable: usize,
    pub aspect: Aspect,
    /// For [`Aspect::Operand`].
    pub operand: usize,
    /// The Java that leads from the result, the operand or the class to the first part that differs,
    /// such as `[2].size()`.
    pub path: String,
    /// The reference comes first.
    pub sides: [Side; 2],
}

/// What one version did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    pub ending: Ending,
    /// The result, the operand or the class of the exception, in short. Empty for a `void` method.
    pub whole: String,
    /// The part at the end of the path.
    pub part: String,
    /// Whether `part` is a Java expression for an equal value.
    pub is_literal: bool,
}

impl Difference {
    /// The agent's `BatchReply` is the other side.
    pub fn read(reply: &mut Reply) -> Result<Self> {
        const UNKNOWN: &str = "the agent reported an unknown difference";
        let side = |reply: &mut Reply| -> Result<Side> {
            Ok(Side {
                ending: Ending::from_repr(reply.count()?).context(UNKNOWN)?,
                whole: reply.text()?,
                part: reply.text()?,
                is_literal: reply.flag()?,
            })
        };
        Ok(Self {
            callable: reply.count()?,
            aspect: Aspect::from_repr(reply.count()?).context(UNKNOWN)?,
            operand: reply.count()?,
            path: reply.text()?,
            sides: [side(reply)?, side(reply)?],
        })
    }
}
