//! A *walk* is a long input that is put together from encoded calls, with no allocation. It starts
//! with a kept input, and goes on with *phrases*. A phrase is a few calls of kept inputs, which are
//! repeated while one number in each is swept.
//!
//! So an object is built once for hundreds of calls. A phrase has few methods, which is how a stack
//! gets full: with all of them, each `pop` would undo a `push`.

use super::hints::Hints;
use super::patch::{Family, Template};
use crate::input::codec;
use crate::input::generate::Generator;
use crate::input::model::{Call, CallTable, Form, Input, Value};
use crate::random::Draw;
use fastrand::Rng;

/// How many calls a phrase has.
const MOVES: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 4];
const MOST_MOVES: usize = 4;

/// One phrase in this many has other calls than the one before.
const NEW_PHRASE_ODDS: usize = 4;

/// One call in this many that is taken from a kept input need not be its last.
const EARLIER_MOVE_ODDS: usize = 3;

/// How many calls are tried for a place in a phrase, since one may need an object that the walk lacks.
const TRIES: usize = 3;

/// A phrase is repeated at most this often. With no number to sweep, it is mostly once or twice.
const MOST_REPETITIONS: usize = 64;

/// One operand in this many stays with an earlier object, though its phrase makes new ones.
const OLD_OBJECT_ODDS: usize = 4;

/// One sweep in this many is shuffled, and one in this many has the values of the call before, so
/// that `get` asks for the key that `put` has stored.
const SHUFFLE_ODDS: usize = 4;
const SAME_VALUES_ODDS: usize = 3;

/// What a kept input gives to walks.
pub struct Trail {
    /// None if one of its calls did not return.
    start: Option<Start>,
    moves: Vec<Move>,
    /// The work of making it, in instances of quantifiers.
    pub turns_evaluated: usize,
}

/// A whole input, as the start of a walk.
struct Start {
    template: Template,
    objects: Vec<Object>,
    calls: usize,
    /// The same, counting each turn of a loop.
    total_calls: usize,
}

/// A call of a walk whose result a later one can use.
#[derive(Clone, Copy)]
struct Object {
    call: usize,
    callable: usize,
}

/// One encoded call.
pub struct Move {
    callable: usize,
    template: Template,
    /// Each operand that is an earlier result: where the index of that lies, and the operand's pool.
    results: Vec<(usize, usize)>,
}

impl Trail {
    /// `returned` tells for each call whether it was made and ended normally.
    pub fn new(table: &CallTable, input: &Input, returned: &[bool], rng: &mut Rng) -> Self {
        let mut moves = Vec::<Move>::new();
        for (call, _) in input.calls.iter().zip(returned).rev().filter(|(_, it)| **it) {
            // A constructor without arguments would only start the walk again.
            let callable = &table.callables[call.callable];
            let is_idle = callable.form == Form::Constructor && call.operands.is_empty();
            if !is_idle && moves.iter().all(|known| known.callable != call.callable) {
                moves.extend(Move::of(table, call, rng));
            }
        }
        let is_whole = returned.iter().filter(|&&it| it).count() == input.calls.len();
        let start = is_whole.then(|| {
            let gives = |(_, call): &(usize, &Call)| {
                call.times == 1 && table.callables[call.callable].result.is_some()
            };
            let object = |(call, own): (usize, &Call)| Object { call, callable: own.callable };
            Start {
                template: Template::new(table, input, rng),
                objects: input.calls.iter().enumerate().filter(gives).map(object).collect(),
                calls: input.calls.len(),
                total_calls: input.total_calls(),
            }
        });
        let templates =
            moves.iter().map(|it| &it.template).chain(start.iter().map(|it| &it.template));
        let turns_evaluated = templates.map(|template| template.turns_evaluated).sum();
        Self { start, moves, turns_evaluated }
    }

    /// Favours the input's last call, which most often made it new.
    pub fn any_move(&self, rng: &mut Rng) -> Option<&Move> {
        if rng.one_in(EARLIER_MOVE_ODDS) { rng.pick(&self.moves) } else { self.moves.first() }
    }
}

impl Move {
    /// None for a step that is no call, and for a call with results inside an array or a collection.
    fn of(table: &CallTable, call: &Call, rng: &mut Rng) -> Option<Self> {
        let callable = &table.callables[call.callable];
        callable.written_call()?;
        let call = Call::new(call.callable, call.operands.clone());
        let mut results = Vec::new();
        for (operand, value) in call.operands.iter().enumerate() {
            if let Value::Result(_) = value {
                let end = codec::end_of_operand(table, &call, operand);
                results.push((end - size_of::<u16>(), callable.operands[operand].pool?));
            } else if value.uses_a_result() {
                return None;
            }
        }
        let (callable, alone) = (call.callable, Input { calls: vec![call] });
        Some(Self { callable, template: Template::new(table, &alone, rng), results })
    }
}

/// An operand of a phrase that is an earlier result.
#[derive(Clone, Copy)]
struct Link {
    /// The call's place in the phrase.
    place: usize,
    /// Where the index lies in the call's encoding.
    offset: usize,
    /// A result from before the phrase.
    first: usize,
    /// So many calls back, the phrase itself gives a result, which is used once there is one.
    distance: Option<usize>,
}

/// Makes walks, and keeps its buffers from one to the next.
#[derive(Default)]
pub struct Walker<'w> {
    /// The latest walk, encoded.
    pub bytes: Vec<u8>,
    /// How many calls it has, with a loop counting as one.
    pub calls: usize,
    /// How many phrases it has.
    pub phrases: usize,
    objects: Vec<Object>,
    phrase: Vec<(&'w Move, &'w Hints)>,
    links: Vec<Link>,
    sweeps: [Family; MOST_MOVES],
}

impl<'w> Walker<'w> {
    /// Makes a walk from a trail. `any_move` gives a call of some kept input. Tells whether the walk
    /// has got beyond its start.
    pub fn walk(
        &mut self,
        generator: &mut Generator<'_>,
        (trail, hints): (&'w Trail, &'w Hints),
        mut any_move: impl FnMut(&mut Rng) -> Option<(&'w Move, &'w Hints)>,
    ) -> bool {
        let (table, Some(start)) = (generator.table, &trail.start) else { return false };
        start.template.vary(generator, hints, &mut self.bytes);
        self.objects.clone_from(&start.objects);
        (self.calls, self.phrases) = (start.calls, 0);
        let room = table.max_calls.saturating_sub(start.total_calls);
        let most_calls = start.calls + (room >> generator.rng.below(2));
        self.phrase.clear();
        loop {
            let rng = &mut *generator.rng;
            if self.phrase.is_empty() || rng.one_in(NEW_PHRASE_ODDS) {
                self.phrase.clear();
                let length = rng.one_of(&MOVES);
                for _ in 0..TRIES * length {
                    let own = |rng: &mut Rng| Some((trail.any_move(rng)?, hints));
                    let next = if rng.one_in(TRIES) { own(rng) } else { any_move(rng) };
                    self.phrase.extend(next.filter(|(next, _)| self.has_objects_for(table, next)));
                    if self.phrase.len() == length {
                        break;
                    }
                }
            }
            if !self.add_phrase(generator, most_calls) {
                return self.phrases > 0;
            }
        }
    }

    fn fitting(&self, table: &CallTable, pool: usize) -> impl DoubleEndedIterator<Item = usize> {
        let givers = &table.pools[pool].givers;
        let fits = move |object: &&Object| givers.binary_search(&object.callable).is_ok();
        self.objects.iter().filter(fits).map(|object| object.call)
    }

    fn has_objects_for(&self, table: &CallTable, next: &Move) -> bool {
        next.results.iter().all(|&(_, pool)| self.fitting(table, pool).next().is_some())
    }

    /// Tells whether the walk may go on. It ends with a phrase that has no number to sweep more often
    /// than with any other, since such calls soon only repeat themselves.
    fn add_phrase(&mut self, generator: &mut Generator<'_>, most_calls: usize) -> bool {
        let (table, length) = (generator.table, self.phrase.len());
        let swept = self.choose_values(generator);
        let rng = &mut *generator.rng;
        let wanted = swept.unwrap_or_else(|| (1 << rng.doublings()).min(MOST_REPETITIONS));
        let bytes: usize = self.sweeps[..length].iter().map(|sweep| sweep.base.len()).sum();
        let fitting = table.max_bytes().saturating_sub(self.bytes.len()).checked_div(bytes);
        let repetitions =
            fitting.map_or(0, |it| it.min(wanted).min((most_calls - self.calls) / length));
        if repetitions == 0 {
            return false;
        }
        self.choose_links(table, rng);
        self.write_phrase(repetitions, bytes);
        self.calls += repetitions * length;
        self.phrases += 1;
        for (call, (each, _)) in (self.calls - length..).zip(&self.phrase) {
            if table.callables[each.callable].result.is_some() {
                self.objects.push(Object { call, callable: each.callable });
            }
        }
        swept.is_some() || !rng.one_in(NEW_PHRASE_ODDS)
    }

    /// Gives the length of the longest sweep. None if no call of the phrase has a number to sweep.
    fn choose_values(&mut self, generator: &mut Generator<'_>) -> Option<usize> {
        for (place, (each, hints)) in self.phrase.iter().enumerate() {
            let (before, [sweep, ..]) = self.sweeps.split_at_mut(place) else { break };
            if !each.template.patch(generator, hints, sweep, MOST_REPETITIONS) {
                each.template.vary(generator, hints, &mut sweep.base);
                sweep.words.clear();
                continue;
            }
            let rng = &mut *generator.rng;
            let alike =
                before.last().filter(|it| it.primitive == sweep.primitive && !it.words.is_empty());
            match alike.filter(|_| rng.one_in(SAME_VALUES_ODDS)) {
                Some(alike) => sweep.words.clone_from(&alike.words),
                None if rng.one_in(SHUFFLE_ODDS) => rng.shuffle(&mut sweep.words),
                None => {}
            }
        }
        let lengths = self.sweeps[..self.phrase.len()].iter().map(|sweep| sweep.words.len());
        lengths.max().filter(|&longest| longest > 0)
    }

    fn choose_links(&mut self, table: &CallTable, rng: &mut Rng) {
        self.links.clear();
        let length = self.phrase.len();
        for (place, (each, _)) in self.phrase.iter().enumerate() {
            for (operand, &(offset, pool)) in each.results.iter().enumerate() {
                // The first object is mostly the latest, so that the calls work on the same one.
                let is_latest = operand == 0 && !rng.one_in(OLD_OBJECT_ODDS);
                let count = if is_latest { 1 } else { self.fitting(table, pool).count() };
                let first = self.fitting(table, pool).nth_back(rng.below(count)).unwrap_or(0);
                let gives = |distance: &usize| {
                    let (giver, _) = self.phrase[(place + length - distance) % length];
                    table.pools[pool].givers.binary_search(&giver.callable).is_ok()
                };
                let distance = (1..=length).find(gives).filter(|_| !rng.one_in(OLD_OBJECT_ODDS));
                self.links.push(Link { place, offset, first, distance });
            }
        }
    }

    /// `stride` is the length of one repetition in bytes.
    fn write_phrase(&mut self, repetitions: usize, stride: usize) {
        let (start, length) = (self.bytes.len(), self.phrase.len());
        let mut starts = [0; MOST_MOVES];
        for (place, sweep) in self.sweeps[..length].iter().enumerate() {
            starts[place] = self.bytes.len() - start;
            self.bytes.extend_from_slice(&sweep.base);
        }
        for Link { place, offset, first, .. } in &self.links {
            self.bytes[start + starts[*place] + offset..][..2]
                .copy_from_slice(&(*first as u16).to_le_bytes());
        }
        Family::repeat(&mut self.bytes, start, repetitions);
        let copies = &mut self.bytes[start..];
        for (sweep, at) in self.sweeps[..length].iter().zip(starts) {
            sweep.write_words(copies, stride, at);
        }
        for &Link { place, offset, distance, .. } in &self.links {
            let Some(distance) = distance else { continue };
            for (repetition, copy) in copies.chunks_exact_mut(stride).enumerate() {
                if let Some(giver) = (repetition * length + place).checked_sub(distance) {
                    let index = (self.calls + giver) as u16;
                    copy[starts[place] + offset..][..2].copy_from_slice(&index.to_le_bytes());
                }
            }
        }
    }
}
