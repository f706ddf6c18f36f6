//! The JML in a method's body: statements, ghost variables and the clauses of loops.

use super::{Maker, labels};
use crate::contract::model::{Body, ConjunctId, LoopSpec, Point, Problem, Role};
use crate::contract::source::jml::attach::InCode;
use crate::contract::source::jml::comments::words;
use crate::contract::source::jml::syntax::{Item, ItemKind};
use crate::java::{Loop, LoopKind, Span};
use crate::note::contract::Misplaced;

/// Adds the conjuncts of one comment, and gives the points of those that have a place.
pub(super) fn points(
    maker: &mut Maker<'_>,
    InCode { anchor, items, non_null }: InCode,
) -> Vec<Point> {
    let mut points = Vec::new();
    for local in non_null {
        points.push(Point::NonNull(maker.non_null(Role::NonNullLocal, local.name), local.values));
    }
    let mut loop_spec = anchor.following_loop.map(|shape| LoopSpec {
        element_variable: element_variable(&shape, &maker.read.layers[maker.file].code),
        shape,
        invariants: Vec::new(),
        variants: Vec::new(),
        frame: Vec::new(),
    });
    let mut block_frame = Vec::new();
    for item in items {
        let ids = conjuncts(maker, item);
        for &id in &ids {
            let following_loop = loop_spec.as_ref().ok().map(|it| it.shape.span);
            labels::resolve(maker, id, anchor.following_block, following_loop);
        }
        match (&maker.contracts.conjuncts[ids[0]].role, &mut loop_spec, &anchor.position) {
            (Role::LoopInvariant, Ok(spec), _) => spec.invariants.push(ids),
            (Role::Variant, Ok(spec), _) => spec.variants.extend(ids),
            (Role::LoopFrame, Ok(spec), _) => spec.frame.extend(ids),
            (Role::LoopFrame, ..) if anchor.following_block.is_some() => block_frame.extend(ids),
            (Role::LoopInvariant | Role::Variant | Role::LoopFrame, Err(reason), _) => {
                maker.refuse(ids, reason);
            }
            (_, _, Ok(position)) => points.push(Point::Statement(*position, ids)),
            (role, _, Err(reason)) => {
                points.extend(matches!(role, Role::Assume).then(|| Point::LostAssumption(ids[0])));
                maker.refuse(ids, reason);
            }
        }
    }
    let block = anchor.following_block.filter(|_| !block_frame.is_empty());
    points.extend(block.map(|span| Point::BlockFrame(span, block_frame)));
    points.extend(loop_spec.ok().filter(|it| it.conjuncts().next().is_some()).map(Point::Loop));
    points
}

fn element_variable(shape: &Loop, code: &str) -> Option<String> {
    let colon = (shape.kind == LoopKind::ForEach).then(|| code[shape.keyword..].find(':'))??;
    Some(words(code, Span::new(shape.keyword, shape.keyword + colon)).last()?.of(code).to_owned())
}

/// Gives at least one conjunct.
fn conjuncts(maker: &mut Maker<'_>, Item { span, kind, .. }: Item) -> Vec<ConjunctId> {
    let only = match kind {
        ItemKind::Assert(Some(expr)) => return maker.split(&Role::Assert, span, &expr),
        ItemKind::Assume(Ok(expr)) => return maker.split(&Role::Assume, span, &expr),
        ItemKind::LoopInvariant(expr) => return maker.split(&Role::LoopInvariant, span, &expr),
        ItemKind::Assert(None) => maker.add(Role::Assert, span, Body::Unreachable).id,
        ItemKind::Assume(Err(problem)) => maker.unchecked(Role::Assume, span, problem),
        ItemKind::Variant(expr) => maker.single(Role::Variant, span, expr),
        ItemKind::LoopFrame(locations) => maker.frame(Role::LoopFrame, span, locations),
        ItemKind::Set(names, Ok(update)) => maker.single(Role::Set(names), span, update),
        ItemKind::Set(names, Err(problem)) => maker.unchecked(Role::Set(names), span, problem),
        ItemKind::Variable { local, initial, .. } => {
            maker.single(Role::Set(vec![local.name.clone()]), span, initial)
        }
        ItemKind::Invariant(_)
        | ItemKind::Constraint(_)
        | ItemKind::Initially(_)
        | ItemKind::Axiom(_)
        | ItemKind::Represents(_)
        | ItemKind::InGroups(_)
        | ItemKind::Maps { .. }
        | ItemKind::Import
        | ItemKind::Method(_) => {
            maker.unchecked(Role::Other, span, Problem::mistake(span.start, Misplaced::InsideBody))
        }
    };
    vec![only]
}
