//! Matches a text against a language, to learn which part of the text each node stands for. The
//! usual engines tell that only for capturing groups.

use super::{Language, Node};
use std::ops::Range;

/// Backtracking can take exponential time, so a match is given up after this many steps.
const MOST_STEPS: usize = 1 << 12;

/// The search recurses once for each node that it has passed.
const DEEPEST: usize = 400;

/// A part of a text that one node of its language has matched.
#[derive(Clone, Debug)]
pub struct Span {
    pub(super) node: usize,
    pub(super) range: Range<usize>,
}

/// What is still to be matched after a node. It is given the place where that node has ended.
type Rest<'r, 'm> = &'r mut dyn FnMut(&mut Matcher<'m>, usize) -> bool;

impl Language {
    /// The parts of a text that could be written otherwise. Empty unless the whole text matches.
    pub fn spans(&self, text: &[i64]) -> Vec<Span> {
        let mut matcher =
            Matcher { nodes: &self.nodes, text, spans: Vec::new(), steps: 0, depth: 0 };
        matcher.visit(self.whole(), 0, &mut |_, end| end == text.len());
        matcher.spans
    }
}

struct Matcher<'m> {
    nodes: &'m [Node],
    text: &'m [i64],
    /// Filled while the recursion returns from a match, so a failed try leaves nothing here.
    spans: Vec<Span>,
    steps: usize,
    depth: usize,
}

impl<'m> Matcher<'m> {
    fn visit(&mut self, node: usize, at: usize, rest: Rest<'_, 'm>) -> bool {
        if self.steps >= MOST_STEPS || self.depth >= DEEPEST {
            return false;
        }
        self.steps += 1;
        self.depth += 1;
        let own = &self.nodes[node];
        let has_choice = matches!(own, Node::Class(_) | Node::Choice(_) | Node::Repeat { .. });
        let noting = &mut |matcher: &mut Self, end| {
            let is_match = rest(matcher, end);
            matcher.spans.extend((is_match && has_choice).then_some(Span { node, range: at..end }));
            is_match
        };
        let is_match = match own {
            Node::Text(text) => self.text[at..].starts_with(text) && noting(self, at + text.len()),
            Node::Class(class) => {
                let units = self.text[at..].iter().map(|&unit| unit as u16);
                let next = char::decode_utf16(units).next().and_then(Result::ok);
                next.is_some_and(|next| {
                    class.contain(next.into()) && noting(self, at + next.len_utf16())
                })
            }
            Node::Sequence(parts) => self.sequence(parts, at, noting),
            Node::Choice(parts) => parts.iter().any(|&part| self.visit(part, at, noting)),
            &Node::Repeat { part, least, most } => self.repeat(part, (least, most), at, noting),
            &Node::Group { part, .. } => self.visit(part, at, noting),
            // Changing a group alone would break the match, so such a text is written anew.
            Node::Again(_) => false,
        };
        self.depth -= 1;
        is_match
    }

    fn sequence(&mut self, parts: &[usize], at: usize, rest: Rest<'_, 'm>) -> bool {
        let Some((&first, others)) = parts.split_first() else { return rest(self, at) };
        self.visit(first, at, &mut |matcher, end| matcher.sequence(others, end, rest))
    }

    fn repeat(
        &mut self,
        part: usize,
        (least, most): (usize, usize),
        at: usize,
        rest: Rest<'_, 'm>,
    ) -> bool {
        let goes_on = most > 0
            && self.visit(part, at, &mut |matcher, end| {
                let counts = (least.saturating_sub(1), most - 1);
                (end > at || least > 0) && matcher.repeat(part, counts, end, rest)
            });
        goes_on || (least == 0 && rest(self, at))
    }
}
