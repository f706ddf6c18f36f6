//! Names a test after its method, its condition and its outcome, as in
//! `withdraw_zeroAmount_keepsState`. The condition is what sets the test apart from the other tests
//! of its method.

mod facts;
pub(super) mod words;

pub use facts::{Circumstance, Known};

use crate::input::Script;
use crate::java::{Method, MethodId, Program};
use facts::{Fact, Weight};
use std::collections::BTreeMap;
use words::uncapitalised;

/// The most facts that a name states.
const MOST_FACTS: usize = 3;

/// All that the name of a test could say.
pub struct Traits {
    /// The class whose tests it joins.
    class: usize,
    subject: String,
    facts: Vec<Fact>,
    outcome: String,
}

impl Traits {
    /// `tested` is the method that the test is there for. If the last call is of another one, it is
    /// made on what that method gave, as in `iterator_remove`.
    pub fn new(
        program: &Program,
        (class, tested): (usize, MethodId),
        script: &Script,
        circumstances: &[Circumstance],
        outcome: String,
    ) -> Self {
        let mut subject = subject(program.method(tested)).to_owned();
        if let Some(last) = script.calls().next_back().filter(|last| last.method != tested) {
            subject = format!("{subject}_{}", self::subject(program.method(last.method)));
        }
        Self { class, subject, facts: facts::of(program, script, circumstances), outcome }
    }

    fn has(&self, fact: &Fact) -> bool {
        self.facts.iter().any(|own| own.word == fact.word)
    }

    fn name_among(&self, mut rivals: Vec<&Self>) -> String {
        let mut stated = Vec::<&Fact>::new();
        while stated.len() < MOST_FACTS
            && (stated.is_empty() || rivals.iter().any(|rival| rival.outcome == self.outcome))
        {
            let worth = |fact: &&Fact| {
                let lacking = rivals.iter().filter(|rival| !rival.has(fact));
                // Above all, a name must differ from those that end alike.
                let (alike, others): (Vec<&&Self>, _) =
                    lacking.partition(|rival| rival.outcome == self.outcome);
                let others = if stated.is_empty() { others.len() } else { 0 };
                let worth = (2 * alike.len() + others) * fact.weight as usize;
                (worth > 0 && fact.weight != Weight::Arbitrary, worth)
            };
            let is_new = |fact: &&Fact| stated.iter().all(|other| other.topic != fact.topic);
            let facts = self.facts.iter().rev().filter(is_new);
            let Some(best) = facts.max_by_key(worth).filter(|it| worth(it).1 > 0) else { break };
            rivals.retain(|rival| rival.has(best));
            stated.push(best);
        }
        if stated.is_empty() {
            stated.extend(self.facts.iter().find(|fact| fact.weight == Weight::Extreme));
        }
        stated.sort_by_key(|&fact| self.facts.iter().position(|own| std::ptr::eq(own, fact)));
        let words: Vec<_> = stated.iter().map(|fact| fact.word.as_str()).collect();
        let parts = [&*self.subject, &uncapitalised(&words.join("And")), &self.outcome];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
    }
}

/// A name for each test. Two are the same only where no fact tells their tests apart.
pub fn names(tests: &[Traits]) -> Vec<String> {
    let mut siblings = BTreeMap::<_, Vec<_>>::new();
    for test in tests {
        siblings.entry((test.class, &test.subject)).or_default().push(test);
    }
    let name = |test: &Traits| {
        let all = siblings[&(test.class, &test.subject)].iter().copied();
        test.name_among(all.filter(|&other| !std::ptr::eq(other, test)).collect())
    };
    tests.iter().map(name).collect()
}

/// The first part of the names of a method's tests.
pub fn subject(method: &Method) -> &str {
    if method.is_constructor() { "constructor" } else { &method.name }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(tests: &[(&[&str], &str)]) -> Vec<String> {
        let traits = |(literals, outcome): &(&[&str], &str)| {
            let arguments = ["Width", "Height", "Depth", "Label"].into_iter().zip(*literals);
            let facts = arguments.flat_map(|(name, literal)| facts::of_literal(name, literal));
            let (subject, outcome) = ("pack".to_owned(), (*outcome).to_owned());
            Traits { class: 0, subject, facts: facts.collect(), outcome }
        };
        names(&tests.iter().map(traits).collect::<Vec<_>>())
    }

    #[test]
    fn a_name_states_the_argument_that_differs_wherever_it_stands() {
        assert_eq!(
            named(&[
                (&["3", "5", "7", "\"\""], "throwsError"),
                (&["3", "5", "-7", "\"a\""], "throwsError"),
                (&["3", "5", "7", "\"a+b\""], "returnsBox"),
            ]),
            [
                "pack_emptyLabel_throwsError",
                "pack_negativeDepth_throwsError",
                "pack_labelWithPlus_returnsBox"
            ]
        );
    }

    #[test]
    fn the_only_test_of_a_method_names_no_arbitrary_value() {
        assert_eq!(named(&[(&["3", "5"], "returns15")]), ["pack_returns15"]);
        assert_eq!(named(&[(&["3", "0"], "returns0")]), ["pack_zeroHeight_returns0"]);
    }

    #[test]
    fn arbitrary_values_tell_tests_apart_where_nothing_else_does() {
        assert_eq!(
            named(&[(&["3", "5"], "returnsBox"), (&["3", "7"], "returnsBox")]),
            ["pack_height5_returnsBox", "pack_height7_returnsBox"]
        );
    }
}
