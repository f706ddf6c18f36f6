//! Writes random texts of a language, and changes a text so that it stays in the language.

use super::{Characters, Language, Node, Span};
use crate::input::generate::Generator;
use crate::random::{Draw, Weighted};
use std::ops::Range;

/// A text takes no optional parts any more once it is this long, or has the search's reach.
const USUAL_LENGTH: usize = 64;

/// The most nodes that one text may visit, since `((){999}){999}` is long without any character.
const MOST_VISITS: usize = 1 << 14;

/// One run of characters in this many is a constant of the program's or a number, if that fits.
const WORD_ODDS: usize = 4;

/// One run of characters in this many repeats one character, as in `000` and `999`.
const SAME_ODDS: usize = 6;

/// One character in this many is any of its class. The others are printable ASCII, if they can be.
const EXOTIC_ODDS: usize = 32;

/// How often a part is repeated beyond the least number.
#[derive(Clone, Copy)]
enum Extra {
    None,
    One,
    Few,
    /// Up to 24, which is enough digits to overflow a `long`.
    Many,
}

const EXTRAS: Weighted<Extra> =
    Weighted::new(&[(Extra::None, 6), (Extra::One, 5), (Extra::Few, 3), (Extra::Many, 2)]);

impl Language {
    pub fn text(&self, generator: &mut Generator<'_>) -> Vec<i64> {
        self.text_of(self.whole(), generator)
    }

    /// Writes one part of a text anew. The spans are those that [`Self::spans`] gave for the text.
    pub fn varied(&self, text: &[i64], spans: &[Span], generator: &mut Generator<'_>) -> Vec<i64> {
        let Some(Span { node, range }) = generator.rng.pick(spans) else {
            return self.text(generator);
        };
        [&text[..range.start], &self.text_of(*node, generator), &text[range.end..]].concat()
    }

    fn text_of(&self, node: usize, generator: &mut Generator<'_>) -> Vec<i64> {
        let mut writer = Writer {
            nodes: &self.nodes,
            generator,
            text: Vec::new(),
            groups: Vec::new(),
            visits_left: MOST_VISITS,
        };
        writer.write(node);
        writer.text.truncate(writer.generator.table.max_len);
        writer.text
    }
}

struct Writer<'w, 'g> {
    nodes: &'w [Node],
    generator: &'w mut Generator<'g>,
    text: Vec<i64>,
    /// The number and the place of each group that has been written.
    groups: Vec<(usize, Range<usize>)>,
    visits_left: usize,
}

impl Writer<'_, '_> {
    fn is_full(&self) -> bool {
        self.visits_left == 0 || self.text.len() >= self.generator.table.max_len
    }

    fn write(&mut self, node: usize) {
        if self.is_full() {
            return;
        }
        self.visits_left -= 1;
        match &self.nodes[node] {
            Node::Text(text) => self.text.extend(text),
            Node::Class(class) => self.character(class),
            Node::Sequence(parts) => parts.iter().for_each(|&part| self.write(part)),
            Node::Choice(parts) => {
                if let Some(&part) = self.generator.rng.pick(parts) {
                    self.write(part);
                }
            }
            &Node::Repeat { part, least, most } => self.repeat(part, least, most),
            &Node::Group { part, number } => {
                let start = self.text.len();
                self.write(part);
                self.groups.push((number, start..self.text.len()));
            }
            Node::Again(wanted) => {
                if let Some((_, place)) = self.groups.iter().rfind(|(number, _)| number == wanted) {
                    self.text.extend_from_within(place.clone());
                }
            }
        }
    }

    fn repeat(&mut self, part: usize, least: usize, most: usize) {
        let mut is_same = false;
        if let Node::Class(class) = &self.nodes[part] {
            if self.generator.rng.one_in(WORD_ODDS) {
                let word = self.generator.word();
                let fits = word.iter().all(|&unit| class.contain(unit as u32));
                if fits && (least..=most).contains(&word.len()) {
                    return self.text.extend(word);
                }
            }
            is_same = self.generator.rng.one_in(SAME_ODDS);
        }
        let rng = &mut *self.generator.rng;
        let extra = match rng.weighted(&EXTRAS) {
            Extra::None => 0,
            Extra::One => 1,
            Extra::Few => 2 + rng.below(3),
            Extra::Many => 5 + rng.below(20),
        };
        let (start, mut first_end) = (self.text.len(), self.text.len());
        let enough = USUAL_LENGTH.max(self.generator.reach).min(self.generator.table.max_len / 2);
        for turn in 0..most.min(least + extra) {
            if self.is_full() || (turn >= least && self.text.len() >= enough) {
                break;
            } else if is_same && first_end > start {
                self.text.extend_from_within(start..first_end);
            } else {
                self.write(part);
                first_end = self.text.len();
            }
        }
    }

    fn character(&mut self, Characters { ranges, printable }: &Characters) {
        let rng = &mut *self.generator.rng;
        let point = if printable.is_empty() || rng.one_in(EXOTIC_ODDS) {
            rng.pick(ranges).map(|range| rng.u32(range.clone()))
        } else {
            Some(rng.one_of(printable))
        };
        if let Some(point) = point {
            // A range may span the surrogates, which are no characters.
            let character = char::from_u32(point).unwrap_or('\u{d7ff}');
            self.text
                .extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| i64::from(unit)));
        }
    }
}
