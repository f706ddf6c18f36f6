//! The pass for operands that have a grammar. It only offers trees of that grammar.

use super::Shrinker;
use crate::grammar::shrink::Candidates;
use crate::grammar::{Grammar, Tree};
use crate::input::model::Value;
use anyhow::Result;

/// Tries the trees that `candidates` gives for each sentence. Its last parameter is the node to
/// start from.
pub fn shrink_sentences(
    shrinker: &mut Shrinker<'_>,
    candidates: for<'t> fn(&'t Grammar, &'t Tree, usize) -> Candidates<'t>,
) -> Result<()> {
    let (table, mut nth, mut from) = (shrinker.table, 0, 0);
    while let Some(spot) = table.sentences(&shrinker.best).into_iter().nth(nth) {
        let (best, old) = (shrinker.best.clone(), &spot.sentence.tree);
        let inputs = candidates(spot.grammar, old, from).map(|tree| {
            let (new, mut input) = (Value::from(spot.grammar.sentence(tree)), best.clone());
            let old = &best.calls[spot.call].operands[spot.operand];
            // Both sides of a pair may have to keep the same text.
            let calls = if best.is_pair() { 0..best.calls.len() } else { spot.call..spot.call + 1 };
            for call in &mut input.calls[calls] {
                let is_alike = call.callable == best.calls[spot.call].callable;
                if is_alike && call.operands[spot.operand] == *old {
                    call.operands[spot.operand].clone_from(&new);
                }
            }
            input
        });
        let has_shrunk = shrinker.try_all(inputs)?;
        (nth, from) = match table.sentences(&shrinker.best).get(nth).filter(|_| has_shrunk) {
            Some(new) => (nth, old.first_difference(&new.sentence.tree)),
            None => (nth + 1, 0),
        };
    }
    Ok(())
}
