//! Makes the inputs of a batch.

use super::corpus::{Corpus, Entry};
use super::effort;
use super::knowledge::Knowledge;
use super::pace::{Pace, Style};
use super::rests::Rests;
use super::solos::Solo;
use crate::input::mutate::pairs::{PairMutator, make_side};
use crate::input::mutate::{cross, mutate, mutate_bytes, mutate_last_call};
use crate::input::{
    CallTable, Family, Generator, Hints, Input, Pairing, Repairer, Sides, Template, Trail, Walker,
    fresh_bytes,
};
use crate::random::Draw;
use crate::worker::{Batch, Budget};
use fastrand::Rng;

/// Inputs come in *families* of one parent and one plan. A small batch has small families, so that
/// it is no less varied.
const MOST_SIBLINGS: usize = 24;
const LEAST_FAMILIES: usize = 128;

/// The inputs of a patched family differ in one scalar, so the processor predicts the program's branches.
const MOST_PATCHED: usize = 32;

/// For pairs of objects, which two parents meet matters more than which values are tried.
const MOST_SIBLINGS_OF_CHAINED_PAIRS: usize = 2;

/// One family in this many is not repaired. A repair only reaches some of the valid inputs, and the
/// checker has the last word on which those are.
const UNREPAIRED_ODDS: u32 = 8;

/// One family of a solo in this many is wholly new.
const SOLO_FRESH_ODDS: u32 = 8;

/// Patching and walking give up on a batch after this many entries in a row that are of no use.
const MOST_BLANKS: usize = 16;

/// A patched family and a walk get an *allowance* of steps, so that one whose values make the
/// program slow takes no more time than the others. It is this many times what the parent's run would
/// take for each input or call, and some more for each.
const LEEWAY: u64 = 2;
const SPARE_STEPS: u64 = 64;

/// One allowance in this many is so many times as large, and one of those in as many again. So
/// costly values get some of the time too.
const LARGER_ODDS: usize = 16;
const LARGER_FACTOR: u64 = 8;

/// Fills a batch up to `size` inputs in the pace's style. Gives the effort of making them.
pub fn fill(
    batch: &mut Batch,
    size: usize,
    pace: &Pace,
    knowledge: &mut Knowledge<'_>,
    rng: &mut Rng,
) -> u64 {
    let Knowledge { unit, feedback, corpus, goals, vocabulary, debuts, rests, .. } = knowledge;
    let generator = vocabulary.generator(unit, rng, pace.reach());
    let mut filler = Filler::new(&unit.table, generator, rests, batch, size);
    let mut climb = None;
    match pace.style() {
        Style::Reshaping | Style::Solo => {}
        Style::Patching => filler.patch_all(corpus),
        Style::Walking => filler.walk_all(corpus),
        Style::Climbing => climb = goals.climb(feedback, filler.generator.rng),
    }
    filler.batch.goal = climb.map(|(site, _)| site);
    while filler.room() > 0 {
        let may_debut = climb.is_none() && unit.table.is_chained;
        match may_debut.then(|| debuts.choose(filler.generator.rng)).flatten() {
            Some(subject) => filler.try_subject(subject, None),
            None => filler.add_family(corpus, climb.map(|(_, best)| best)),
        }
    }
    filler.total_effort()
}

/// The same for a batch of a solo.
pub fn fill_solo(batch: &mut Batch, size: usize, solo: &Solo<'_>, generator: Generator<'_>) -> u64 {
    let Knowledge { unit, corpus, rests, .. } = &solo.knowledge;
    let mut filler = Filler::new(&unit.table, generator, rests, batch, size);
    while filler.room() > 0 {
        let rng = &mut *filler.generator.rng;
        // The latest entries have mostly got furthest.
        let parent = match rng.u32(..SOLO_FRESH_ODDS) {
            0 => None,
            _ if rng.bool() => corpus.recent_entry(rng),
            _ => corpus.any_entry(rng).map(AsRef::as_ref),
        };
        let ends_with_subject = |entry: &&Entry| {
            entry.input.calls.last().is_some_and(|last| last.callable == solo.subject)
        };
        filler.try_subject(solo.subject, parent.filter(ends_with_subject));
    }
    filler.total_effort()
}

/// Whether the next family is to be repaired.
fn draw_repair(rng: &mut Rng) -> bool {
    rng.u32(..UNREPAIRED_ODDS) > 0
}

fn allowance(mut steps: u64, rng: &mut Rng) -> u32 {
    let most = Budget::FULL.steps_per_run.into();
    while steps < most && rng.one_in(LARGER_ODDS) {
        steps *= LARGER_FACTOR;
    }
    steps.min(most) as u32
}

/// What an entry gives to walks. The effort of making that is added.
fn trail_of<'e>(table: &CallTable, entry: &'e Entry, rng: &mut Rng, effort: &mut u64) -> &'e Trail {
    entry.trail.get_or_init(|| {
        let trail = Trail::new(table, &entry.input, &entry.returned, rng);
        *effort += effort::PER_TURN * trail.turns_evaluated as u64;
        trail
    })
}

struct Filler<'f> {
    table: &'f CallTable,
    generator: Generator<'f>,
    repairer: Repairer,
    rests: &'f Rests,
    batch: &'f mut Batch,
    size: usize,
    /// The input being made, kept for its buffers.
    child: Input,
    effort: u64,
}

impl<'f> Filler<'f> {
    fn new(
        table: &'f CallTable,
        generator: Generator<'f>,
        rests: &'f Rests,
        batch: &'f mut Batch,
        size: usize,
    ) -> Self {
        let (repairer, child) = Default::default();
        Self { table, generator, repairer, rests, batch, size, child, effort: 0 }
    }

    fn total_effort(&self) -> u64 {
        let evaluating = effort::PER_TURN * self.repairer.turns_evaluated as u64;
        self.effort + evaluating + effort::PER_PARSED_BYTE * self.generator.bytes_parsed as u64
    }

    fn room(&self) -> usize {
        if self.batch.is_full() { 0 } else { self.size - self.batch.len() }
    }

    /// Adds a family whose parent is the best input of a climb, or else from the corpus.
    fn add_family(&mut self, corpus: &mut Corpus, climbed: Option<&Entry>) {
        let table = self.table;
        if table.has_grammar
            && let Some(mate) = corpus.any_entry(self.generator.rng)
        {
            self.generator.mate_sentences_with(&mate.input);
        }
        let rng = &mut *self.generator.rng;
        let mate = corpus.choose_mate(table, rng).cloned();
        let is_repaired = !table.rules.is_empty() && draw_repair(rng);
        let parent = climbed.or_else(|| corpus.choose(rng));
        if let Some(pairing) = &table.pairing {
            let mate = self.sides_of(mate.as_ref().map(|mate| &mate.input));
            self.derive(pairing, parent, &mate);
        } else if table.takes_any_bytes() {
            self.change_bytes(parent, mate.as_ref().map_or(&[], |mate| &mate.bytes));
        } else {
            self.reshape(parent, mate.as_ref().map(|mate| &mate.input), is_repaired);
        }
    }

    /// Makes the siblings of a family, all under one plan.
    fn family(&mut self, mut add_sibling: impl FnMut(&mut Self)) {
        let (plan, before) = (self.generator.rng.u64(..), self.batch.bytes().len());
        let has_chained_pairs = self.table.pairing.is_some() && self.table.is_chained;
        let most = if has_chained_pairs { MOST_SIBLINGS_OF_CHAINED_PAIRS } else { MOST_SIBLINGS };
        for _ in 0..(self.size / LEAST_FAMILIES).clamp(1, most) {
            if self.room() > 0 {
                self.generator.follow_plan(plan);
                add_sibling(self);
                self.effort += effort::PER_RESHAPED;
            }
        }
        self.effort += (self.batch.bytes().len() - before) as u64;
    }

    fn reshape(&mut self, parent: Option<&Entry>, mate: Option<&Input>, is_repaired: bool) {
        self.family(|Self { table, generator, repairer, rests, batch, child, effort, .. }| {
            if let Some(parent) = parent {
                child.clone_from(&parent.input);
                if let Some(mate) = mate {
                    cross(generator, child, mate);
                }
                mutate(generator, child, &parent.hints);
            } else {
                *child = generator.input();
            }
            *effort += effort::PER_RESHAPED_CALL * child.calls.len().saturating_sub(1) as u64;
            if !rests.admit(child, generator.rng) {
                return;
            }
            if is_repaired {
                let settled = parent.map_or(&[][..], |parent| &parent.input.calls);
                repairer.repair_changed(generator, child, settled);
            }
            batch.push(table, child);
        });
    }

    /// Adds a family of inputs that end with a call of one subject, as the parent does.
    fn try_subject(&mut self, subject: usize, parent: Option<&Entry>) {
        let is_repaired = !self.table.rules.is_empty() && draw_repair(self.generator.rng);
        self.family(|Self { table, generator, repairer, batch, child, .. }| {
            if let Some(parent) = parent {
                child.clone_from(&parent.input);
                mutate_last_call(generator, child, &parent.hints);
            } else {
                *child = generator.input_for(subject);
            }
            if is_repaired {
                repairer.repair(generator, child);
            }
            batch.push(table, child);
        });
    }

    fn derive(&mut self, pairing: &Pairing, parent: Option<&Entry>, mate: &Sides) {
        let sides = self.sides_of(parent.map(|parent| &parent.input));
        let (no_hints, is_repaired) = (Hints::default(), draw_repair(self.generator.rng));
        let hints = parent.map_or(&no_hints, |parent| &parent.hints);
        self.family(|Self { table, generator, repairer, batch, effort, .. }| {
            let repairer = is_repaired.then_some(repairer);
            let pair =
                PairMutator { generator, repairer, pairing, hints }.derive(sides.clone(), mate);
            *effort += effort::PER_RESHAPED * pair.calls.len() as u64;
            batch.push(table, &pair);
        });
    }

    /// The sides of a pair. Any other input, or a new one, is doubled.
    fn sides_of(&mut self, input: Option<&Input>) -> Sides {
        input.and_then(Input::sides).unwrap_or_else(|| {
            let mut side = input.cloned().unwrap_or_else(|| self.generator.input());
            make_side(&mut self.generator, &mut side);
            [side.clone(), side]
        })
    }

    fn change_bytes(&mut self, parent: Option<&Entry>, mate: &[u8]) {
        let mut bytes = Vec::new();
        self.family(|Self { table, generator, batch, .. }| {
            if let Some(parent) = parent {
                bytes.clone_from(&parent.bytes);
                mutate_bytes(generator, &mut bytes, &parent.hints, mate);
            } else {
                bytes = fresh_bytes(generator);
            }
            batch.push_bytes(table, &bytes);
        });
    }

    /// Fills the batch with patched entries, unless too many have nothing to patch.
    fn patch_all(&mut self, corpus: &Corpus) {
        let (mut blanks, mut family) = (0, Family::default());
        while blanks < MOST_BLANKS && self.room() > 0 {
            let parent = corpus.choose_entry(self.generator.rng);
            let has_spots = parent.is_some_and(|parent| self.patch(parent, &mut family));
            blanks = if has_spots { 0 } else { blanks + 1 };
        }
    }

    /// Fills the batch with walks, unless too many entries cannot start one.
    fn walk_all(&mut self, corpus: &Corpus) {
        let (table, mut blanks, mut walker) = (self.table, 0, Walker::default());
        while blanks < MOST_BLANKS && self.room() > 0 {
            let Self { generator, batch, effort, .. } = self;
            let Some(parent) = corpus.choose_entry(generator.rng) else { return };
            let trail = trail_of(table, parent, generator.rng, effort);
            let any_move = |rng: &mut Rng| {
                let other = corpus.choose_entry(rng)?;
                Some((trail_of(table, other, rng, effort).any_move(rng)?, &other.hints))
            };
            blanks += 1;
            if walker.walk(generator, (trail, &parent.hints), any_move) {
                blanks = 0;
                // No call starts once half of a ceiling is reached.
                let steps = 2 * (LEEWAY * parent.steps + SPARE_STEPS * walker.calls as u64);
                batch.push_walk(
                    table,
                    &walker.bytes,
                    walker.calls,
                    allowance(steps, generator.rng),
                );
                *effort += effort::PER_PHRASE * walker.phrases as u64;
                *effort += effort::PER_PATCHED * walker.calls as u64;
            }
        }
    }

    /// Tells whether the parent has anything to patch.
    fn patch(&mut self, parent: &Entry, family: &mut Family) -> bool {
        let template = parent.template.get_or_init(|| {
            let template = Template::new(self.table, &parent.input, self.generator.rng);
            self.effort += effort::PER_TURN * template.turns_evaluated as u64;
            template
        });
        let has_spots = template.patch(&mut self.generator, &parent.hints, family, MOST_PATCHED);
        if has_spots {
            let steps = (LEEWAY * parent.steps + SPARE_STEPS) * family.words.len() as u64;
            let sizes = (parent.input.calls.len(), self.room());
            self.batch.push_family(self.table, family, sizes, allowance(steps, self.generator.rng));
            self.effort += effort::PER_RESHAPED + effort::PER_PATCHED * family.words.len() as u64;
        }
        has_spots
    }
}

#[cfg(test)]
mod tests {
    use crate::input::Family;
    use crate::input::samples::{EVERY_TYPE, table};
    use crate::worker::Batch;

    #[test]
    fn a_batch_holds_each_input_of_a_family_as_its_base_with_one_word_overwritten() {
        let (table, mut batch) = (table(&EVERY_TYPE, true), Batch::default());
        for size in [1, 2, 4, 8] {
            let family = Family {
                base: vec![9; 12],
                offset: 3,
                size,
                words: (0..20).collect(),
                primitive: None,
            };
            batch.clear();
            batch.push_family(&table, &family, (1, 7), 1000);
            assert_eq!(batch.len(), 7);
            for index in 0..batch.len() {
                let mut wanted = family.base.clone();
                wanted[3..][..size].copy_from_slice(&(index as u64).to_le_bytes()[..size]);
                assert_eq!(batch.encoded(index), wanted);
            }
        }
    }
}
