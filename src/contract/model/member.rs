//! The fields and methods that contracts use, and the ghost and model members that they declare.

use super::{ConjunctId, SpecCase, SpecType};
use crate::java::MethodId;

/// An index into [`Contracts::members`](super::Contracts::members).
pub type MemberId = usize;

/// A field or method that exists only for contracts.
pub struct Member {
    pub class: usize,
    pub name: String,
    /// The type of the field, or of the method's result.
    pub ty: SpecType,
    pub is_static: bool,
    /// Has a problem if the declaration is not supported. Its signature holds a method's parameters.
    pub declaration: ConjunctId,
    pub kind: MemberKind,
    /// A model method's own contract. Each case has only an entry and `ensures` clauses.
    pub cases: Vec<SpecCase>,
}

#[derive(Clone, Copy)]
pub enum MemberKind {
    /// A field that `set` statements assign.
    Ghost {
        initial: Option<ConjunctId>,
    },
    /// A field whose value a `represents` clause computes from the real state.
    ModelField,
    Method {
        arity: usize,
        body: Option<ConjunctId>,
    },
}

impl Member {
    /// None for a field.
    pub fn arity(&self) -> Option<usize> {
        match self.kind {
            MemberKind::Method { arity, .. } => Some(arity),
            MemberKind::Ghost { .. } | MemberKind::ModelField => None,
        }
    }
}

/// The field or method that a name in a clause refers to.
#[derive(Clone, Debug)]
pub struct MemberRef {
    /// For a call with explicit type arguments, those too, as in `<String>of`.
    pub name: String,
    /// The binary name of the class that declares it.
    pub class: String,
    /// As javac sees it, to which every model field of an interface is static.
    pub is_static: bool,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A field of the program.
    Field { class: usize, index: usize },
    /// A method of the program.
    Method(MethodId),
    /// A ghost or model member.
    Spec(MemberId),
    /// A member of the JDK or of a dependency.
    Library,
}
