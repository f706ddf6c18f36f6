//! Makes the inputs of a batch.

use super::Search;
use super::corpus::Entry;
use super::pace::Style;
use crate::input::{CallTable, Family, Generator, Hints, Input, Pairing, Sides, Template};
use crate::technique::Technique;
use crate::worker::{Batch, Budget};

/// Inputs come in families of one parent and one plan. A small batch has small families, so that
/// it is no less varied.
const MOST_SIBLINGS: usize = 24;
const LEAST_FAMILIES: usize = 128;

/// Pairs of objects depend on which two parents meet, more than on the values tried.
const MOST_SIBLINGS_OF_CHAINED_PAIRS: usize = 2;

/// One family in this many is left as it is. A repair only reaches some of the valid inputs, and
/// the checker has the last word on which those are.
const UNREPAIRED_ODDS: u32 = 8;

/// In steps: for changing and encoding an input's values, for patching one, and for an instance
/// of a quantifier in a repair.
const EFFORT_PER_RESHAPED: u64 = 100;
const EFFORT_PER_PATCHED: u64 = 2;
const EFFORT_PER_TURN: u64 = 40;

/// The same for a byte of text that is put into a sentence.
const EFFORT_PER_PARSED_BYTE: u64 = 2000;

/// Patching gives up on a batch after this many entries with nothing to patch.
const MOST_BLANKS: usize = 16;

impl Search<'_> {
    /// Gives how many of the inputs came from those waiting, and the effort of making the others.
    pub(super) fn fill(&mut self, batch: &mut Batch, size: usize, budget: Budget) -> (usize, u64) {
        let table = &self.unit.table;
        batch.clear();
        if budget == Budget::FULL {
            self.waiting.extend(self.cut_short.take());
        }
        while batch.len() < size && !batch.is_full() {
            let Some(input) = self.waiting.get(batch.len()) else { break };
            if !batch.push(table, input) {
                self.waiting.remove(batch.len());
            }
        }
        let unchanged = batch.len();
        let dictionary = self.vocabulary.choose(self.unit, &mut self.rng);
        let generator = Generator::new(table, dictionary, &mut self.rng, self.pace.reach());
        let mut filler =
            Filler { table, generator, batch, size, child: Input::default(), effort: 0 };
        let mut blanks = if self.pace.style() == Style::Patching { 0 } else { MOST_BLANKS };
        let mut family = Family::default();
        while blanks < MOST_BLANKS && filler.room() > 0 {
            let parent = self.corpus.choose_entry(filler.generator.rng);
            blanks += usize::from(!parent.is_some_and(|parent| filler.patch(parent, &mut family)));
        }
        let is_climbing = self.pace.style() == Style::Climbing;
        let climb =
            is_climbing.then(|| self.goals.climb(&self.feedback, filler.generator.rng)).flatten();
        filler.batch.goal = climb.map(|(site, _)| site);
        let (splices, repairs) = (Technique::Splicing.is_on(), Technique::Repair.is_on());
        while filler.room() > 0 {
            if table.has_grammar
                && let Some(mate) = self.corpus.any_entry(filler.generator.rng)
            {
                filler.generator.mate_sentences_with(&mate.input);
            }
            let rng = &mut *filler.generator.rng;
            let mate = splices.then(|| self.corpus.choose_mate(table, rng).cloned()).flatten();
            let is_repaired = repairs && !table.rules.is_empty() && rng.u32(..UNREPAIRED_ODDS) > 0;
            let stranger = (table.pairing.is_some() && !Technique::Deriving.is_on())
                .then(|| self.corpus.choose(rng).map(|entry| entry.input.clone()));
            let parent = climb.map(|(_, entry)| entry).or_else(|| self.corpus.choose(rng));
            if let Some(pairing) = &table.pairing {
                let mate = filler.sides_of(mate.as_ref().map(|mate| &mate.input));
                match stranger {
                    None => filler.derive(pairing, parent, &mate, repairs),
                    Some(stranger) => {
                        filler.pair_by_chance(pairing, parent, stranger.as_ref(), &mate[0]);
                    }
                }
            } else if table.takes_any_bytes() {
                filler.change_bytes(parent, mate.as_ref().map_or(&[], |mate| &mate.bytes));
            } else {
                filler.reshape(parent, mate.as_ref().map(|mate| &mate.input), is_repaired);
            }
        }
        let evaluating = EFFORT_PER_TURN * filler.generator.turns_evaluated as u64;
        let parsing = EFFORT_PER_PARSED_BYTE * filler.generator.bytes_parsed as u64;
        (unchanged, filler.effort + evaluating + parsing)
    }
}

struct Filler<'f> {
    table: &'f CallTable,
    generator: Generator<'f>,
    batch: &'f mut Batch,
    size: usize,
    /// Kept for its buffers.
    child: Input,
    effort: u64,
}

impl Filler<'_> {
    fn room(&self) -> usize {
        if self.batch.is_full() { 0 } else { self.size - self.batch.len() }
    }

    /// Makes each sibling of a family under one plan.
    fn family(&mut self, mut add_sibling: impl FnMut(&mut Self)) {
        let (plan, before) = (self.generator.rng.u64(..), self.batch.bytes().len());
        let has_chained_pairs = self.table.pairing.is_some() && self.table.is_chained;
        let most = if has_chained_pairs { MOST_SIBLINGS_OF_CHAINED_PAIRS } else { MOST_SIBLINGS };
        for _ in 0..(self.size / LEAST_FAMILIES).clamp(1, most) {
            if self.room() > 0 {
                self.generator.follow_plan(plan);
                add_sibling(self);
                self.effort += EFFORT_PER_RESHAPED;
            }
        }
        self.effort += (self.batch.bytes().len() - before) as u64;
    }

    fn reshape(&mut self, parent: Option<&Entry>, mate: Option<&Input>, is_repaired: bool) {
        self.family(|Self { table, generator, batch, child, .. }| {
            if let Some(parent) = parent {
                child.clone_from(&parent.input);
                if let Some(mate) = mate {
                    generator.cross(child, mate);
                }
                generator.mutate(child, &parent.hints);
            } else {
                *child = generator.input();
            }
            if is_repaired {
                generator.repair(child);
            }
            batch.push(table, child);
        });
    }

    fn derive(&mut self, pairing: &Pairing, parent: Option<&Entry>, mate: &Sides, repairs: bool) {
        let sides = self.sides_of(parent.map(|parent| &parent.input));
        let (none, repairs) =
            (Hints::default(), repairs && self.generator.rng.u32(..UNREPAIRED_ODDS) > 0);
        let hints = parent.map_or(&none, |parent| &parent.hints);
        self.family(|Self { table, generator, batch, effort, .. }| {
            let pair = generator.derive(pairing, (sides.clone(), mate), hints, repairs);
            *effort += EFFORT_PER_RESHAPED * pair.calls.len() as u64;
            batch.push(table, &pair);
        });
    }

    /// What deriving is measured against: each side is a mutation of a parent of its own.
    fn pair_by_chance(
        &mut self,
        pairing: &Pairing,
        parent: Option<&Entry>,
        other: Option<&Input>,
        mate: &Input,
    ) {
        let ([first, _], [_, second]) =
            (self.sides_of(parent.map(|it| &it.input)), self.sides_of(other));
        self.family(|Self { table, generator, batch, .. }| {
            let mut sides = [first.clone(), second.clone()];
            for side in &mut sides {
                generator.change_side(side, mate, &Hints::default(), true);
            }
            batch.push(
                table,
                &if generator.rng.u32(..8) == 0 { sides[0].clone() } else { pairing.join(sides) },
            );
        });
    }

    fn sides_of(&mut self, input: Option<&Input>) -> Sides {
        input.and_then(Input::sides).unwrap_or_else(|| {
            let mut side = input.cloned().unwrap_or_else(|| self.generator.input());
            self.generator.make_side(&mut side);
            [side.clone(), side]
        })
    }

    fn change_bytes(&mut self, parent: Option<&Entry>, mate: &[u8]) {
        let mut bytes = Vec::new();
        self.family(|Self { table, generator, batch, .. }| {
            if let Some(parent) = parent {
                bytes.clone_from(&parent.bytes);
                generator.mutate_bytes(&mut bytes, &parent.hints, mate);
            } else {
                bytes = generator.fresh_bytes();
            }
            batch.push_bytes(table, &bytes);
        });
    }

    /// Tells whether the parent has anything to patch.
    fn patch(&mut self, parent: &Entry, family: &mut Family) -> bool {
        let template = parent.template.get_or_init(|| {
            let template = Template::new(self.table, &parent.input, self.generator.rng);
            self.generator.turns_evaluated += template.turns_evaluated;
            template
        });
        let has_spots = self.generator.patch(template, &parent.hints, family);
        if has_spots {
            self.batch.push_family(self.table, family, parent.input.calls.len(), self.room());
            self.effort += EFFORT_PER_RESHAPED + EFFORT_PER_PATCHED * family.words.len() as u64;
        }
        has_spots
    }
}
