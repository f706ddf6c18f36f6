//! The contract of a block, as claims in the code: its preconditions must hold before the block, and
//! its postconditions where the block ends normally.

use super::{Anchor, InCode};
use crate::contract::model::Position;
use crate::contract::source::jml::syntax::{
    Clause, ClauseKind, Consequence, Item, ItemKind, SpecCase,
};
use std::mem::take;

/// Moves what can be checked out of the cases. The claims for the entry go to `entry`, and those for
/// the end are returned.
pub(super) fn take_claims(cases: &mut [SpecCase], entry: &mut InCode) -> Option<InCode> {
    // With several cases, no single precondition need hold.
    let ([case], Some(block)) = (cases, entry.anchor.following_block) else { return None };
    let is_assumed = |it: &Clause| {
        matches!(it.kind, ClauseKind::Old(..) | ClauseKind::Unchecked(_, Consequence::Validity))
    };
    if !case.nested.is_empty() || case.clauses.iter().any(is_assumed) {
        return None;
    }
    let mut at_end = Vec::new();
    for Clause { span, kind } in take(&mut case.clauses) {
        let item = |kind| Item { span, is_static: false, kind };
        match kind {
            ClauseKind::Requires(it) => entry.items.push(item(ItemKind::Assert(Some(it)))),
            ClauseKind::Assignable(it) => entry.items.push(item(ItemKind::LoopFrame(it))),
            ClauseKind::Ensures(it) => at_end.push(item(ItemKind::Assert(Some(it)))),
            kind => case.clauses.push(Clause { span, kind }),
        }
    }
    let anchor = Anchor { position: Ok(Position::At(block.end)), ..entry.anchor.clone() };
    Some(InCode { anchor, items: at_end, non_null: Vec::new() })
}
