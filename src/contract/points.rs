//! The JML in a method's body, and the points in the code where it takes effect.

use super::ast::Problem;
use super::clauses::{Item, ItemKind};
use super::part::{PartId, PartMaker, Role};
use super::weave::{Code, Edits};
use crate::java::{Body, FileId, LocalVariable, Loop, Method, Span};

/// Where a statement can be put.
#[derive(Clone, Copy)]
pub enum Position {
    At(usize),
    /// Before a statement that an `if` or a loop governs, in braces with it.
    Before(Span),
}

/// What the code around a JML comment allows.
pub struct Anchor {
    /// Or why no statement can stand there.
    position: Result<Position, &'static str>,
    following_loop: Result<Loop, &'static str>,
    /// Where a variable that is declared here goes out of scope.
    pub scope_end: usize,
}

pub struct InCode {
    pub anchor: Anchor,
    pub items: Vec<Item>,
    /// The variables that it declares `non_null`.
    pub non_null: Vec<LocalVariable>,
}

pub enum Point {
    /// With the conjuncts of an `assert` or `assume`, or the one part of a `set`.
    Statement(Position, Vec<PartId>),
    Loop(LoopContract),
    /// The values that a `non_null` variable is given.
    NonNull(PartId, Vec<Span>),
    /// An `assume` that has no place. All that the method does may rely on it.
    LostAssumption(PartId),
}

pub struct LoopContract {
    pub shape: Loop,
    pub invariants: Vec<Vec<PartId>>,
    pub variants: Vec<PartId>,
    pub frame: Vec<PartId>,
}

const NO_STATEMENT: &str = "no statement can stand there";

impl Position {
    pub fn put(self, edits: &mut Edits, file: FileId, statements: Code) {
        match self {
            _ if statements.text.is_empty() => {}
            Self::At(offset) => edits.insert(file, offset, statements),
            Self::Before(governed) => {
                let mut opening = Code::from("{");
                opening.append(&statements);
                edits.surround(file, governed, opening, "}".into());
            }
        }
    }
}

impl LoopContract {
    pub fn parts(&self) -> impl Iterator<Item = PartId> {
        self.invariants.iter().flatten().chain(&self.variants).chain(&self.frame).copied()
    }
}

impl Anchor {
    pub fn find(method: &Method, code: &str, comment: usize, next_code: usize) -> Self {
        let nowhere = |reason| Self {
            position: Err(reason),
            following_loop: Err(reason),
            scope_end: comment,
        };
        let Some(body) = &method.statements else { return nowhere(NO_STATEMENT) };
        if body.lambdas.iter().any(|lambda| lambda.contains(comment)) {
            return nowhere("JML in a lambda is not supported");
        }
        let block = body.blocks.iter().rfind(|block| block.span.contains(comment));
        let is_among_statements = block.is_some_and(|block| {
            !block.statements.iter().any(|statement| statement.contains(comment))
        });
        let position = match body.branches.iter().find(|branch| branch.start == next_code) {
            Some(&branch) => Ok(Position::Before(branch)),
            None if calls_a_constructor(&code[next_code..]) => {
                Err("JML before `this(...)` or `super(...)` is not supported")
            }
            None if is_among_statements => Ok(Position::At(next_code)),
            None => Err(NO_STATEMENT),
        };
        Self {
            position,
            following_loop: loop_at(body, next_code).cloned().ok_or("no loop follows it"),
            scope_end: block.map_or(comment, |block| block.span.end),
        }
    }
}

/// Some write a loop's clauses between its header and its body.
fn loop_at(body: &Body, offset: usize) -> Option<&Loop> {
    let starting =
        body.loops.iter().find(|shape| (shape.span.start..=shape.keyword).contains(&offset));
    starting.or_else(|| body.loops.iter().find(|shape| shape.body.start == offset))
}

fn calls_a_constructor(code: &str) -> bool {
    let rest = code.strip_prefix("this").or_else(|| code.strip_prefix("super"));
    rest.is_some_and(|rest| rest.trim_start().starts_with('('))
}

impl InCode {
    /// Cuts the items into parts, and gives the points of those that have a place.
    pub fn into_points(self, maker: &mut PartMaker<'_>) -> Vec<Point> {
        let Self { anchor, items, non_null } = self;
        let checked = |local: LocalVariable| {
            Point::NonNull(maker.part(Role::NonNullLocal, local.name, None), local.values)
        };
        let mut points: Vec<_> = non_null.into_iter().map(checked).collect();
        let (mut invariants, mut variants, mut frame) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            let parts = parts_of(item, maker);
            let role = maker.parts[parts[0]].role.clone();
            let is_about_loop =
                matches!(role, Role::LoopInvariant | Role::Variant | Role::LoopFrame);
            let refusal = if is_about_loop {
                anchor.following_loop.as_ref().err()
            } else {
                anchor.position.as_ref().err()
            };
            match (refusal, role) {
                (Some(reason), role) => {
                    maker.refuse(&parts, reason);
                    points.extend(
                        matches!(role, Role::Assume).then(|| Point::LostAssumption(parts[0])),
                    );
                }
                (None, Role::LoopInvariant) => invariants.push(parts),
                (None, Role::Variant) => variants.extend(parts),
                (None, Role::LoopFrame) => frame.extend(parts),
                (None, _) => {
                    points
                        .extend(anchor.position.map(|position| Point::Statement(position, parts)));
                }
            }
        }
        if let Ok(shape) = anchor.following_loop
            && invariants.len() + variants.len() + frame.len() > 0
        {
            points.push(Point::Loop(LoopContract { shape, invariants, variants, frame }));
        }
        points
    }
}

/// At least one.
fn parts_of(Item { span, kind, .. }: Item, maker: &mut PartMaker<'_>) -> Vec<PartId> {
    let part = match kind {
        ItemKind::Assert(Some(expr)) => return maker.conjuncts(&Role::Assert, span, &expr),
        ItemKind::Assume(Ok(expr)) => return maker.conjuncts(&Role::Assume, span, &expr),
        ItemKind::Assume(Err(problem)) => maker.unchecked(Role::Assume, span, problem),
        ItemKind::LoopInvariant(expr) => return maker.conjuncts(&Role::LoopInvariant, span, &expr),
        ItemKind::Assert(None) => maker.part(Role::Assert, span, None),
        ItemKind::Variant(expr) => maker.part(Role::Variant, span, Some(expr)),
        ItemKind::LoopFrame(locations) => maker.part(Role::LoopFrame, span, locations),
        ItemKind::Set(names, Ok(update)) => maker.part(Role::Set(names), span, Some(update)),
        ItemKind::Set(names, Err(problem)) => maker.unchecked(Role::Set(names), span, problem),
        ItemKind::Variable { local, initial, .. } => {
            maker.part(Role::Set(vec![local.name.clone()]), span, Some(initial))
        }
        _ => maker.unchecked(
            Role::Other,
            span,
            Problem::mistake(span.start, "this cannot stand in a method's body"),
        ),
    };
    vec![part]
}
