//! A conjunct as a finding shows it.

use crate::contract::model::{Conjunct, ConjunctId, Contracts, Expr, Role, Target};
use crate::java::{Location, Program};

/// What kind of promise a conjunct belongs to, which decides the kind of its findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Precondition,
    Postcondition,
    Signals,
    NonNull,
    Invariant,
    Constraint,
    Assertion,
    LoopInvariant,
    Variant,
    Frame,
    Relation,
}

impl Promise {
    fn of(role: &Role) -> Self {
        match role {
            Role::Requires | Role::Old | Role::NonNullParameter { .. } | Role::Property => Self::Precondition,
            Role::NonNullResult { .. } | Role::NonNullField { .. } | Role::NonNullLocal => Self::NonNull,
            Role::Signals => Self::Signals,
            Role::Invariant => Self::Invariant,
            Role::Constraint => Self::Constraint,
            Role::Assert | Role::Assume => Self::Assertion,
            Role::LoopInvariant => Self::LoopInvariant,
            Role::Variant | Role::Measure => Self::Variant,
            Role::Assignable | Role::LoopFrame | Role::Pure => Self::Frame,
            Role::Given | Role::Relates | Role::SameInput | Role::SameOutput => Self::Relation,
            Role::Ensures
            | Role::MustThrow
            | Role::Initially
            // These are never false.
            | Role::Thrown(_)
            | Role::Set(_)
            | Role::Definition
            | Role::Declaration
            | Role::Other => Self::Postcondition,
        }
    }
}

pub struct ConjunctDescription {
    /// The name of the method whose contract holds the conjunct. Empty for a clause of a class.
    pub method: String,
    pub promise: Promise,
    /// Whether that contract has several spec cases.
    pub has_alternatives: bool,
    /// Whether it speaks of an object's fields, directly or through a call.
    pub reads_state: bool,
    pub location: Location,
    /// As it is written. For a rule that is written nowhere, this says how it fails.
    pub text: String,
}

impl ConjunctDescription {
    pub fn quoted(&self) -> String {
        format!("`{}` ({})", self.text, self.location)
    }
}

pub fn describe(
    contracts: &Contracts,
    program: &Program,
    id: ConjunctId,
) -> Option<ConjunctDescription> {
    let conjunct = contracts.conjuncts.get(id)?;
    let spec = conjunct.scope.method.and_then(|id| contracts.methods.get(&id));
    let cases = spec.map_or(&[][..], |spec| &spec.cases);
    Some(ConjunctDescription {
        method: conjunct.scope.method.map(|id| program.display_name(id)).unwrap_or_default(),
        promise: Promise::of(&conjunct.role),
        has_alternatives: cases.len() > 1 || cases.iter().any(|case| !case.nested.is_empty()),
        reads_state: conjunct
            .descendants()
            .filter_map(Expr::member)
            .any(|it| !it.is_static && it.target != Target::Library),
        location: conjunct.clause.location(program),
        text: text(program, conjunct),
    })
}

fn text(program: &Program, Conjunct { role, scope, clause, text, .. }: &Conjunct) -> String {
    const ARE_NON_NULL: &str = "which are declared non-null";
    let parameter = |index: usize| &scope.signature.parameters[index].name;
    let field = |index: usize| &program.classes[scope.class].fields[index].name;
    match *role {
        Role::NonNullParameter { index, level: 0 } => format!("{} != null", parameter(index)),
        Role::NonNullParameter { index, .. } => format!("\\nonnullelements({})", parameter(index)),
        Role::NonNullField { index, level: 0 } => {
            format!("null in the field `{}`, which is not declared nullable", field(index))
        }
        Role::NonNullField { index, .. } => {
            format!("null among the elements of the field `{}`, {ARE_NON_NULL}", field(index))
        }
        Role::NonNullResult { level: 0 } => {
            "null result from a method that is not declared nullable".to_owned()
        }
        Role::NonNullResult { .. } => {
            format!("null among the elements of the result, {ARE_NON_NULL}")
        }
        Role::NonNullLocal => format!("null in the variable `{text}`, which is declared non_null"),
        Role::MustThrow => format!("{text} demands an exception, but the call returned"),
        Role::SameInput | Role::SameOutput => format!("{text} is the same in both calls"),
        Role::Old | Role::Assignable | Role::LoopFrame | Role::Set(_) => clause.text.to_string(),
        _ => text.to_string(),
    }
}
