//! Finds the statement that the label in `\old(e, label)` stands for.

use super::Maker;
use crate::contract::model::{Binder, ConjunctId};
use crate::contract::source::jml::syntax::{Expr, ExprKind};
use crate::java::Span;
use crate::note::contract::Feature;
use std::collections::BTreeSet;

/// For a conjunct in a method's body, with the block or the loop whose contract it is part of.
pub(super) fn resolve(
    maker: &mut Maker<'_>,
    id: ConjunctId,
    block: Option<Span>,
    own_loop: Option<Span>,
) {
    let Some(draft) = maker.untyped.drafts.get(&id) else { return };
    let (mut labels, mut is_mixed) = (BTreeSet::new(), false);
    let is_ghost =
        |it: &Expr| matches!(&it.kind, ExprKind::Local(own) if own.binder == Binder::Ghost);
    for expr in draft.expr.descendants() {
        match &expr.kind {
            ExprKind::OldAt(operand, label) => {
                labels.insert(label.as_deref());
                is_mixed |= operand.descendants().any(is_ghost);
            }
            ExprKind::Old(_) | ExprKind::Fresh(_) | ExprKind::Unmodified(_) => is_mixed = true,
            _ => {}
        }
    }
    let place = match labels.pop_first() {
        None => return,
        Some(_) if is_mixed || !labels.is_empty() => {
            return maker.refuse([id], &Feature::SeveralEarlierStates.into());
        }
        Some(None) => block,
        Some(Some("LoopInit")) => own_loop,
        Some(Some(label)) => labelled(maker, label, draft.expr.span.start),
    };
    maker.contracts.conjuncts[id].past = place.map(|statement| statement.start);
}

/// The last statement before an offset that has a label.
fn labelled(maker: &Maker<'_>, label: &str, before: usize) -> Option<Span> {
    let code = &maker.read.layers[maker.file].code;
    let body = maker.read.program.method(maker.scope.method?).statements.as_ref()?;
    let has_label = |statement: &Span| {
        let rest = statement.of(code).strip_prefix(label);
        statement.start < before && rest.is_some_and(|it| it.trim_start().starts_with(':'))
    };
    body.blocks.iter().flat_map(|block| &block.statements).copied().filter(has_label).max()
}
