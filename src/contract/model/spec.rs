//! How conjuncts make up the contract of a method or a class. The conjuncts of one clause are
//! evaluated in order up to the first that fails.
//!
//! A source that adds a conjunct to a contract also adds it to each `conjuncts` list around it.

use super::ConjunctId;
use crate::java::{FileId, Loop, Span};

/// What one method's own declaration says.
#[derive(Default)]
pub struct MethodSpec {
    /// A call is valid if the precondition of some case holds, and must then meet each such case.
    pub cases: Vec<SpecCase>,
    pub non_null_parameters: Vec<ConjunctId>,
    pub non_null_results: Vec<ConjunctId>,
    pub purity: Option<ConjunctId>,
    /// The checks in its body.
    pub points: Vec<Point>,
    pub annotated: AnnotatedMethod,
    /// All the conjuncts of the above.
    pub conjuncts: Vec<ConjunctId>,
    pub may_diverge: bool,
}

/// What the annotations of a method state. It holds in every spec case.
#[derive(Default)]
pub struct AnnotatedMethod {
    pub preconditions: Vec<ConjunctId>,
    pub postconditions: Vec<ConjunctId>,
    pub non_null_results: Vec<ConjunctId>,
}

impl AnnotatedMethod {
    pub fn len(&self) -> usize {
        self.preconditions.len() + self.postconditions.len() + self.non_null_results.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// What the annotations on the fields and getters of a class state.
#[derive(Default)]
pub struct AnnotatedClass {
    pub properties: Vec<ConjunctId>,
    pub non_null_fields: Vec<ConjunctId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Any,
    /// The method must not throw.
    Normal,
    /// The method must throw.
    Exceptional,
}

/// A precondition, with what the method promises when it holds.
#[derive(Default)]
pub struct SpecCase {
    pub behavior: Option<Behavior>,
    /// The file and the offset at which it starts.
    pub start: Option<(FileId, usize)>,
    /// The conjunct under whose number the workers count how often the case applies.
    pub counted_as: Option<ConjunctId>,
    /// The conjuncts of `requires`, and the `old` declarations among them, in order.
    pub entry: Vec<ConjunctId>,
    pub ensures: Vec<Vec<ConjunctId>>,
    pub signals: Vec<Signals>,
    pub signals_only: Vec<ConjunctId>,
    pub assignable: Vec<ConjunctId>,
    pub measures: Vec<ConjunctId>,
    pub two_runs: Vec<TwoRun>,
    /// The cases between `{|` and `|}`, each of which takes over all the clauses of this one.
    pub nested: Vec<Self>,
    /// All its conjuncts, and those of the nested cases.
    pub conjuncts: Vec<ConjunctId>,
    /// A `code` or `private` case binds no override.
    pub binds_only_own_body: bool,
    pub follows_also: bool,
}

/// `signals (E e) predicate`
pub struct Signals {
    /// Tests whether the exception is an `E`.
    pub exception: ConjunctId,
    pub predicate: Vec<ConjunctId>,
}

/// A `relates` or `determines` clause, which compares two calls of its method.
pub struct TwoRun {
    /// These decide whether a pair of calls is compared.
    pub given: Vec<ConjunctId>,
    /// These judge the pair. There is at least one.
    pub claims: Vec<ConjunctId>,
    /// For the receiver, if there is one, and for each parameter: whether the calls may differ in it.
    pub is_free: Vec<bool>,
}

impl MethodSpec {
    /// Whether anything in it comes from JML, and not from an annotation.
    pub fn has_jml(&self) -> bool {
        !self.cases.is_empty() || self.conjuncts.len() > self.annotated.len()
    }

    pub fn two_runs(&self) -> Vec<&TwoRun> {
        fn within(cases: &[SpecCase]) -> Vec<&TwoRun> {
            cases.iter().flat_map(|case| case.two_runs.iter().chain(within(&case.nested))).collect()
        }
        within(&self.cases)
    }

    /// The spec case that holds a conjunct, after the cases around it. Empty if none holds it.
    pub fn cases_around(&self, id: ConjunctId) -> Vec<&SpecCase> {
        let holder = |cases: &'_ [SpecCase]| cases.iter().position(|it| it.conjuncts.contains(&id));
        let outermost = holder(&self.cases).map(|index| &self.cases[index]);
        std::iter::successors(outermost, |case| Some(&case.nested[holder(&case.nested)?])).collect()
    }
}

/// A check in a method's body.
pub enum Point {
    /// The conjuncts of an `assert` or `assume`, or a `set`.
    Statement(Position, Vec<ConjunctId>),
    Loop(LoopSpec),
    /// A block, and the clauses of its frame.
    BlockFrame(Span, Vec<ConjunctId>),
    /// A `non_null` variable, with the places of the values that it is given.
    NonNull(ConjunctId, Vec<Span>),
    /// An `assume` that stands where no check can. All that the method does may rely on it.
    LostAssumption(ConjunctId),
}

/// Where a statement can be put into a body.
#[derive(Clone, Copy)]
pub enum Position {
    At(usize),
    /// Before the one statement that an `if` or a loop governs. The two then need braces.
    Before(Span),
}

pub struct LoopSpec {
    pub shape: Loop,
    /// The `x` of `for (T x : xs)`, which is out of scope once the loop has ended.
    pub element_variable: Option<String>,
    pub invariants: Vec<Vec<ConjunctId>>,
    pub variants: Vec<ConjunctId>,
    pub frame: Vec<ConjunctId>,
}

impl LoopSpec {
    pub fn conjuncts(&self) -> impl Iterator<Item = ConjunctId> {
        self.invariants.iter().flatten().chain(&self.variants).chain(&self.frame).copied()
    }
}

/// What stands among the members of a class.
#[derive(Default)]
pub struct ClassSpec {
    pub of_objects: ClassClauses,
    /// The static clauses.
    pub of_class: ClassClauses,
    pub annotated: AnnotatedClass,
    /// Imports that only the contracts need.
    pub imports: Vec<ConjunctId>,
    /// All its conjuncts, with those of its ghost and model members.
    pub conjuncts: Vec<ConjunctId>,
}

#[derive(Default)]
pub struct ClassClauses {
    pub non_null_fields: Vec<ConjunctId>,
    pub invariants: Vec<Vec<ConjunctId>>,
    /// These relate the state after each method to the state before it.
    pub constraints: Vec<Vec<ConjunctId>>,
    /// These hold after each constructor.
    pub initially: Vec<Vec<ConjunctId>>,
}

impl ClassClauses {
    pub fn has_claims(&self) -> bool {
        self.invariants.len() + self.constraints.len() > 0
    }

    /// Whether anything must be checked after a method.
    pub fn binds_methods(&self) -> bool {
        !self.non_null_fields.is_empty() || self.has_claims()
    }
}
