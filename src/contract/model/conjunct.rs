//! Conjuncts: the pieces of a contract that are compiled, counted and reported one by one.
//!
//! `requires a != null && n > 0` has two. Whatever else can fail, or be beyond the checker, on its
//! own is a conjunct too: a frame condition, a `set` statement, the declaration of a ghost field.

use super::{Expr, ExprKind, MemberRef, Signature, StoreRef, TypeName, Variable};
use crate::java::{FileId, Location, MethodId, Program, Span};
use crate::note::contract::Unchecked;
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

/// The number of a conjunct, by which the workers count it and report its failures.
pub type ConjunctId = usize;

pub struct Conjunct {
    pub id: ConjunctId,
    pub clause: Clause,
    pub scope: Scope,
    pub role: Role,
    /// How reports quote it.
    pub text: Arc<str>,
    pub body: Body,
    /// Set as soon as any stage finds that it cannot be checked.
    pub problem: Option<Problem>,
    /// A variable without a finite range, if the checker tries it on samples alone.
    pub sampled: Option<String>,
    /// The offset of the statement before which its `\old` expressions are evaluated, if they name a
    /// label and not the entry.
    pub past: Option<usize>,
}

/// Tells a clause from the others. Its place does not: one declaration may imply several clauses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClauseId(usize);

/// Hands out the identities of clauses to all sources.
#[derive(Default)]
pub struct ClauseIds(usize);

impl ClauseIds {
    pub fn fresh(&mut self) -> ClauseId {
        self.0 += 1;
        ClauseId(self.0)
    }
}

/// The clause or declaration that a conjunct comes from.
#[derive(Clone)]
pub struct Clause {
    pub id: ClauseId,
    pub origin: Origin,
    /// The file of its class, or a separate `.jml` file.
    pub file: FileId,
    /// Reports point at its start. For a clause that is written nowhere, it is the place of the
    /// declaration that implies it.
    pub span: Span,
    /// Where reports point instead, if there is no source to find it in.
    pub place: Option<Location>,
    /// On one line.
    pub text: Arc<str>,
}

/// Which source of contracts a clause comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Written in JML.
    Jml,
    /// JML's rule that a reference is not null unless it is declared nullable.
    NonNullRule,
    /// A Java annotation, such as `@Min(1)` or `@NullMarked`.
    Annotation,
}

impl Clause {
    /// Whether it counts among the clauses that `list` and the reports show.
    pub fn is_listed(&self) -> bool {
        match self.origin {
            Origin::Jml | Origin::Annotation => true,
            Origin::NonNullRule => false,
        }
    }

    /// A key that differs for any two clauses, and sorts them in the order of the source.
    pub fn key(&self) -> (FileId, Span, ClauseId) {
        (self.file, self.span, self.id)
    }

    pub fn location(&self, program: &Program) -> Location {
        self.place.clone().unwrap_or_else(|| program.files[self.file].at_offset(self.span.start))
    }
}

/// What a conjunct speaks of.
#[derive(Clone)]
pub struct Scope {
    pub class: usize,
    pub method: Option<MethodId>,
    pub signature: Arc<Signature>,
}

/// What is evaluated for a conjunct.
pub enum Body {
    /// Its source has yet to give it one. If that never happens, the checker refuses the conjunct.
    Pending,
    /// Its clause could not be parsed, or is of no use where it stands. The conjunct has a problem.
    Unparsed,
    /// Its role says all: a rule against null, `pure`, the types after `signals`, a declaration.
    Implied,
    /// It forbids nothing: `\everything` as a frame, or `diverges true`.
    Everything,
    /// It fails whenever it is reached: `unreachable`, or the return of a call that must throw.
    Unreachable,
    /// A condition, the value of a variant, or the call in `set log.add(x)`.
    Value(Expr),
    /// An operand of `determines` in the first call and in the second, which must be alike.
    Alike(Box<[Expr; 2]>),
    /// `old T x = value`
    Declaration(Arc<Variable>, Expr),
    /// A `set`, or the definition of a model member. Without a value, it gives its type's default.
    Assignment {
        target: Expr,
        value: Option<Box<Expr>>,
    },
    Frame(Vec<StoreRef>),
    /// The block of a model method, which is plain Java.
    Java(Vec<JavaPiece>),
}

pub enum JavaPiece {
    Text(String),
    /// The name of a field or method, which a back end may have to replace.
    Member(MemberRef),
}

#[derive(Clone, Debug)]
pub enum Role {
    Requires,
    /// An `old` declaration of a spec case.
    Old,
    Ensures,
    /// In the predicate of a `signals` clause.
    Signals,
    /// Tests whether the exception has one of these types.
    Thrown(Vec<TypeName>),
    /// An `exceptional_behavior` case, which fails if the call returns.
    MustThrow,
    Assignable,
    Pure,
    /// `measured_by`, which must fall from each call to the recursive ones inside it.
    Measure,
    /// In `\given`.
    Given,
    Relates,
    /// An operand of `\by`, which must be alike before two calls.
    SameInput,
    /// An operand of `determines`, which must be alike after them.
    SameOutput,
    /// The level of each of these is 0 for the value itself, 1 for its elements, and so on.
    NonNullParameter {
        index: usize,
        level: usize,
    },
    NonNullResult {
        level: usize,
    },
    NonNullField {
        index: usize,
        level: usize,
    },
    /// The text of the conjunct is the variable's name.
    NonNullLocal,
    /// A constraint on a field or a getter, which counts where its object is `@Valid`.
    Property,
    Invariant,
    Constraint,
    Initially,
    /// Gives the value of a model field or method.
    Definition,
    /// Of a ghost or model member, or an import.
    Declaration,
    Assert,
    Assume,
    /// With the names of the ghost variables that it may change, known even if it does not parse.
    Set(Vec<String>),
    LoopInvariant,
    Variant,
    LoopFrame,
    /// A clause that is not understood, and says nothing about inputs or exceptions.
    Other,
}

/// When a conjunct is evaluated, which decides what it can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Entry,
    /// After the entry, with no result or exception to speak of.
    Midway,
    Return,
    Throw,
}

impl Role {
    pub fn is_precondition(&self) -> bool {
        matches!(self, Self::Requires | Self::Old | Self::NonNullParameter { .. } | Self::Property)
    }

    pub fn is_two_run(&self) -> bool {
        self.selects_pairs() || matches!(self, Self::Relates | Self::SameOutput)
    }

    /// Whether it decides which pairs of calls are compared.
    pub fn selects_pairs(&self) -> bool {
        matches!(self, Self::Given | Self::SameInput)
    }

    pub fn is_frame(&self) -> bool {
        matches!(self, Self::Assignable | Self::LoopFrame)
    }

    pub fn moment(&self) -> Moment {
        match self {
            Self::Requires
            | Self::Old
            | Self::NonNullParameter { .. }
            | Self::Assignable
            | Self::Measure
            | Self::Property
            | Self::Given
            | Self::SameInput => Moment::Entry,
            Self::Signals | Self::Thrown(_) => Moment::Throw,
            Self::Ensures
            | Self::MustThrow
            | Self::NonNullResult { .. }
            | Self::Relates
            | Self::SameOutput => Moment::Return,
            Self::Pure
            | Self::NonNullField { .. }
            | Self::NonNullLocal
            | Self::Invariant
            | Self::Constraint
            | Self::Initially
            | Self::Definition
            | Self::Declaration
            | Self::Assert
            | Self::Assume
            | Self::Set(_)
            | Self::LoopInvariant
            | Self::Variant
            | Self::LoopFrame
            | Self::Other => Moment::Midway,
        }
    }
}

impl Conjunct {
    /// Whether it stands in a method's body.
    pub fn is_in_code(&self) -> bool {
        self.scope.method.is_some()
            && self.role.moment() == Moment::Midway
            && !matches!(self.role, Role::Pure | Role::Other)
    }

    /// Whether it is evaluated after the entry of a call, so that `\old` has a meaning in it.
    pub fn has_past(&self) -> bool {
        self.is_in_code()
            || (matches!(self.role, Role::Ensures) && !self.is_of_model_method())
            || matches!(self.role, Role::Signals | Role::Constraint)
            || matches!(self.role, Role::Relates | Role::SameOutput)
    }

    /// Whether it is part of a model method's own contract.
    pub fn is_of_model_method(&self) -> bool {
        self.scope.method.is_none() && self.scope.signature.result.is_some()
    }

    /// Whether it is a frame condition that forbids nothing.
    pub fn allows_everything(&self) -> bool {
        matches!(self.body, Body::Everything)
    }

    /// The expression of a [`Body::Value`].
    pub fn value(&self) -> Option<&Expr> {
        if let Body::Value(expr) = &self.body { Some(expr) } else { None }
    }

    /// All the expressions in it, each before its operands.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let roots = match &self.body {
            Body::Pending
            | Body::Unparsed
            | Body::Implied
            | Body::Everything
            | Body::Unreachable
            | Body::Java(_) => Vec::new(),
            Body::Value(expr) | Body::Declaration(_, expr) => vec![expr],
            Body::Alike(both) => both.iter().collect(),
            Body::Assignment { target, value } => {
                std::iter::once(target).chain(value.as_deref()).collect()
            }
            Body::Frame(locations) => locations.iter().filter_map(StoreRef::operand).collect(),
        };
        roots.into_iter().flat_map(Expr::descendants)
    }

    /// Whether it is a `set` of a local ghost variable, or of something that one leads to.
    pub fn sets_local_variable(&self) -> bool {
        let (Body::Assignment { target: changed, .. } | Body::Value(changed)) = &self.body else {
            return false;
        };
        let root = changed.path().last().unwrap_or(changed);
        matches!((&self.role, &root.kind), (Role::Set(_), ExprKind::Variable(_)))
    }

    /// Why it is not checked in full.
    pub fn shortfall(&self) -> Option<Unchecked> {
        let sampled = || self.sampled.clone().map(Unchecked::Sampled);
        self.problem.as_ref().map(|it| it.reason.clone()).or_else(sampled)
    }

    /// Gives it a problem, unless it has one already.
    pub fn refuse(&mut self, reason: impl Into<Unchecked>) {
        self.problem.get_or_insert_with(|| Problem::unsupported(self.clause.span.start, reason));
    }
}

/// The conjuncts of a program, numbered without gaps.
#[derive(Default)]
pub struct Conjuncts {
    /// Not 0 for the stubs of a JMLKelinci project, whose numbers follow the program's.
    first: ConjunctId,
    all: Vec<Conjunct>,
}

impl Conjuncts {
    pub fn starting_at(first: ConjunctId) -> Self {
        Self { first, all: Vec::new() }
    }

    pub fn ids(&self) -> Range<ConjunctId> {
        self.first..self.next_id()
    }

    pub fn next_id(&self) -> ConjunctId {
        self.first + self.all.len()
    }

    /// Adds a conjunct that is quoted as its clause is.
    pub fn add(&mut self, clause: Clause, scope: Scope, role: Role, body: Body) -> &mut Conjunct {
        let (id, text) = (self.next_id(), Arc::clone(&clause.text));
        self.all.push(Conjunct {
            id,
            clause,
            scope,
            role,
            text,
            body,
            problem: None,
            sampled: None,
            past: None,
        });
        &mut self[id]
    }

    pub fn get(&self, id: ConjunctId) -> Option<&Conjunct> {
        self.all.get(id.checked_sub(self.first)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Conjunct> {
        self.all.iter()
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Conjunct> {
        self.all.iter_mut()
    }
}

impl Index<ConjunctId> for Conjuncts {
    type Output = Conjunct;

    fn index(&self, id: ConjunctId) -> &Conjunct {
        &self.all[id - self.first]
    }
}

impl IndexMut<ConjunctId> for Conjuncts {
    fn index_mut(&mut self, id: ConjunctId) -> &mut Conjunct {
        &mut self.all[id - self.first]
    }
}

/// Why a conjunct is not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub reason: Unchecked,
    /// Whether the contract is wrong, and not merely beyond the checker. `--strict` stops at it.
    pub is_mistake: bool,
    /// Where in the clause's file the caret under a mistake belongs.
    pub offset: usize,
}

impl Problem {
    pub fn mistake(offset: usize, reason: impl Into<Unchecked>) -> Self {
        Self { reason: reason.into(), is_mistake: true, offset }
    }

    pub fn unsupported(offset: usize, reason: impl Into<Unchecked>) -> Self {
        Self { reason: reason.into(), is_mistake: false, offset }
    }
}

/// An index into [`Contracts::triggers`](super::Contracts::triggers).
#[derive(Clone, Copy, Debug)]
pub struct TriggerId(pub usize);

/// A condition without which a conjunct says nothing. If it is never met, the conjunct is vacuous.
pub struct Trigger {
    pub conjunct: ConjunctId,
    pub kind: TriggerKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TriggerKind {
    /// The left side of an `==>`.
    Premise,
    /// The range of a quantifier.
    Range,
}
