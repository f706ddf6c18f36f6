//! Compiles an expression over patterns into a grammar whose trees are just those that satisfy it.
//!
//! A new symbol is an old one with a [`Demand`]. Each of its rules is an old one, with one way to
//! share the demand out among the children.

use super::expression::Expression;
use super::file::START;
use super::pattern::Pattern;
use super::rules::{Alternative, Definition, Grammar, Item, smallest_sizes, symbols_in};
use crate::error::setup_error;
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The new grammar is refused if it has this many rules more than the old one.
const MOST_RULES: usize = 100_000;

/// The same limit for the ways to satisfy an expression or a rule. Ways that turn out to be alike
/// count too.
const MOST_WAYS: usize = 10 * MOST_RULES;

/// What a subtree must satisfy. Each number is the index of a [`Part`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Demand {
    /// The patterns that must occur anywhere in the subtree, and those that must not.
    holds: BTreeSet<usize>,
    avoids: BTreeSet<usize>,
    /// The parts that must fit at the subtree's root, and those that must not.
    fits: BTreeSet<usize>,
    differs_from: BTreeSet<usize>,
}

/// A subtree of some pattern. Equal subtrees are one part.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    symbol: usize,
    /// None for a hole.
    rule: Option<usize>,
    children: Vec<usize>,
}

/// One demand for each child of a rule.
type Way = Vec<Demand>;

struct Specializer<'a> {
    grammar: &'a Grammar,
    parts: Vec<Part>,
    part_numbers: HashMap<Part, usize>,
    /// For the symbol at each pattern's root: which symbols can have it in their trees.
    leads_to: HashMap<usize, Vec<bool>>,
    /// The new symbols after the start symbol, each as an old symbol with a demand.
    symbols: Vec<(usize, Demand)>,
    symbol_numbers: HashMap<(usize, Demand), usize>,
    ways_left: usize,
}

fn too_large() -> anyhow::Error {
    setup_error(
        format!("the grammar for this expression would grow by more than {MOST_RULES} rules"),
        "ask for fewer patterns at once; those that must all be present cost most",
    )
}

impl Grammar {
    /// The grammar whose trees are just those that satisfy an expression. None if no tree does.
    pub fn specialize(&self, expression: &Expression<Pattern>) -> Result<Option<Self>> {
        let mut specializer = Specializer {
            grammar: self,
            parts: Vec::new(),
            part_numbers: HashMap::new(),
            leads_to: HashMap::new(),
            symbols: Vec::new(),
            symbol_numbers: HashMap::new(),
            ways_left: MOST_WAYS + self.rules.len(),
        };
        let terms = specializer.terms(expression, true)?.into_iter();
        let starts = terms.filter_map(|demand| specializer.symbol(self.start, demand));
        let alternatives = starts.map(|it| Alternative { items: vec![it], prob: None }).collect();
        let mut definitions = vec![Definition { name: START.to_owned(), alternatives, mark: None }];
        let mut rules = 0;
        while let Some((old, demand)) = specializer.symbols.get(definitions.len() - 1).cloned() {
            let alternatives = specializer.alternatives(old, &demand)?;
            rules += alternatives.len();
            if rules > MOST_RULES + self.rules.len() {
                return Err(too_large());
            }
            let (old, end) =
                (&self.symbols[old], if demand == Demand::default() { ">" } else { "'>" });
            definitions.push(Definition {
                name: old.name.replace('>', end),
                alternatives,
                mark: old.mark.clone(),
            });
        }
        tracing::debug!(symbols = definitions.len(), rules, "specialized a grammar");
        Ok(Self::new(named_apart(pruned(definitions)), 0).ok())
    }
}

impl Specializer<'_> {
    /// The disjunctive normal form of an expression, or of its negation.
    fn terms(&mut self, expression: &Expression<Pattern>, is_true: bool) -> Result<Vec<Demand>> {
        let (parts, needs_all) = match expression {
            Expression::Not(inner) => return self.terms(inner, !is_true),
            Expression::Holds(pattern) => {
                let (root, mut demand) = (self.add_pattern(pattern), Demand::default());
                if is_true { &mut demand.holds } else { &mut demand.avoids }.insert(root);
                return Ok(vec![demand]);
            }
            Expression::All(parts) => (parts, is_true),
            Expression::Any(parts) => (parts, !is_true),
        };
        let mut terms = BTreeSet::from_iter(needs_all.then(Demand::default));
        for part in parts {
            let others = self.terms(part, is_true)?;
            if needs_all {
                self.spend(terms.len() * others.len())?;
                let both = |one: &Demand, other: &Demand| Demand {
                    holds: &one.holds | &other.holds,
                    avoids: &one.avoids | &other.avoids,
                    ..Demand::default()
                };
                let all = terms.iter().flat_map(|one| others.iter().map(move |it| both(one, it)));
                terms = all.filter(|term| term.holds.is_disjoint(&term.avoids)).collect();
            } else {
                terms.extend(others);
            }
        }
        Ok(terms.into_iter().collect())
    }

    fn spend(&mut self, ways: usize) -> Result<()> {
        self.ways_left = self.ways_left.checked_sub(ways).ok_or_else(too_large)?;
        Ok(())
    }

    /// Adds the parts of a pattern, and gives that of its root.
    fn add_pattern(&mut self, pattern: &Pattern) -> usize {
        let (grammar, mut done) = (self.grammar, Vec::new());
        for &node in pattern.0.0.iter().rev() {
            let count = node.rule().map_or(0, |rule| grammar.rules[rule].children.len());
            let children = done.drain(done.len() - count..).rev().collect();
            let part = Part { symbol: grammar.symbol_of(node), rule: node.rule(), children };
            done.push(*self.part_numbers.entry(part).or_insert_with_key(|part| {
                self.parts.push(part.clone());
                self.parts.len() - 1
            }));
        }
        let root = pattern.root(grammar);
        self.leads_to.entry(root).or_insert_with(|| grammar.symbols_leading_to(root));
        done[0]
    }

    /// The new symbol for an old one with a demand. None if the demand plainly cannot be met.
    fn symbol(&mut self, old: usize, mut demand: Demand) -> Option<Item> {
        let can_hold = |root: &usize| self.leads_to[&self.parts[*root].symbol][old];
        if !demand.holds.iter().all(can_hold) || !demand.fits.is_disjoint(&demand.differs_from) {
            return None;
        }
        demand.avoids.retain(can_hold);
        let number = self.symbol_numbers.entry((old, demand)).or_insert_with_key(|key| {
            self.symbols.push(key.clone());
            self.symbols.len()
        });
        Some(Item::Symbol(*number))
    }

    fn alternatives(&mut self, old: usize, demand: &Demand) -> Result<Vec<Alternative>> {
        let (grammar, mut alternatives) = (self.grammar, Vec::new());
        for rule in grammar.symbols[old].rules.clone() {
            let ways = self.ways(rule, demand)?;
            let prob = grammar.rules[rule].prob.map(|prob| prob / ways.len() as f64);
            for way in ways {
                let mut demands = way.into_iter();
                let items = grammar.rules[rule].items.iter().map(|item| match item {
                    Item::Symbol(child) => self.symbol(*child, demands.next()?),
                    Item::Text(_) => Some(item.clone()),
                });
                alternatives
                    .extend(items.collect::<Option<_>>().map(|items| Alternative { items, prob }));
            }
        }
        Ok(alternatives)
    }

    /// All ways to share a demand out among the children of a rule.
    fn ways(&mut self, rule: usize, demand: &Demand) -> Result<BTreeSet<Way>> {
        let (symbol, children) =
            (self.grammar.rules[rule].symbol, &self.grammar.rules[rule].children);
        let inherited = Demand { avoids: demand.avoids.clone(), ..Demand::default() };
        let mut ways = BTreeSet::from([vec![inherited; children.len()]]);
        for &part in &demand.fits {
            ways = ways.into_iter().filter_map(|way| self.fitting(rule, part, way)).collect();
        }
        let rooted_here = demand.avoids.iter().filter(|&&root| self.parts[root].symbol == symbol);
        for part in demand.differs_from.iter().chain(rooted_here).copied().collect::<Vec<_>>() {
            ways = ways.into_iter().flat_map(|way| self.differing(rule, part, way)).collect();
            self.spend(ways.len())?;
        }
        for &root in &demand.holds {
            ways = ways.into_iter().flat_map(|way| self.holding(rule, root, &way)).collect();
            self.spend(ways.len())?;
        }
        Ok(ways)
    }

    /// The children of a part that are no holes, each with its index.
    fn fixed_children(&self, part: usize) -> impl Iterator<Item = (usize, usize)> {
        let children = self.parts[part].children.iter().copied().enumerate();
        children.filter(|&(_, child)| self.parts[child].rule.is_some())
    }

    /// Whether a node of some rule fits a part, as far as its own rule tells.
    fn may_fit(&self, rule: usize, part: usize) -> bool {
        let part = &self.parts[part];
        part.symbol == self.grammar.rules[rule].symbol && part.rule.is_none_or(|own| own == rule)
    }

    /// Adds to a way that the node must fit a part.
    fn fitting(&self, rule: usize, part: usize, mut way: Way) -> Option<Way> {
        self.may_fit(rule, part).then(|| {
            for (at, child) in self.fixed_children(part) {
                way[at].fits.insert(child);
            }
            way
        })
    }

    /// Adds to a way that the node must not fit a part. Any one child may be what differs.
    fn differing(&self, rule: usize, part: usize, way: Way) -> Vec<Way> {
        let differs = |(at, child): (usize, usize)| way[at].differs_from.contains(&child);
        if !self.may_fit(rule, part) || self.fixed_children(part).any(differs) {
            return vec![way];
        }
        let in_child = |(at, child): (usize, usize)| {
            let mut way = way.clone();
            way[at].differs_from.insert(child);
            way
        };
        self.fixed_children(part).map(in_child).collect()
    }

    /// Adds to a way that a pattern must occur: at the node, or in any one child.
    fn holding(&self, rule: usize, root: usize, way: &Way) -> Vec<Way> {
        let leads_there = &self.leads_to[&self.parts[root].symbol];
        let children = self.grammar.rules[rule].children.iter().enumerate();
        let inside = children.filter(|(_, child)| leads_there[**child]).map(|(at, _)| {
            let mut way = way.clone();
            way[at].holds.insert(root);
            way
        });
        self.fitting(rule, root, way.clone()).into_iter().chain(inside).collect()
    }
}

/// Keeps only the rules that derive some text, and the symbols that the start reaches through them.
fn pruned(mut definitions: Vec<Definition>) -> Vec<Definition> {
    let sizes = smallest_sizes(&definitions);
    let (mut kept, mut order, mut numbers) = (Vec::new(), vec![0], HashMap::from([(0, 0)]));
    while let Some(&old) = order.get(kept.len()) {
        let mut definition = std::mem::take(&mut definitions[old]);
        definition
            .alternatives
            .retain(|it| symbols_in(&it.items).all(|child| sizes[child].is_some()));
        for item in definition.alternatives.iter_mut().flat_map(|it| &mut it.items) {
            if let Item::Symbol(child) = item {
                *child = *numbers.entry(*child).or_insert_with(|| {
                    order.push(*child);
                    order.len() - 1
                });
            }
        }
        kept.push(definition);
    }
    kept
}

/// Numbers the new symbols that have one name: `<sum'>`, `<sum'2>`, and so on.
fn named_apart(mut definitions: Vec<Definition>) -> Vec<Definition> {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    for Definition { name, .. } in &mut definitions {
        let stem = name.clone();
        while !taken.insert(name.clone()) {
            let count = counts.entry(stem.clone()).or_insert(1);
            *count += 1;
            *name = stem.replace('>', &format!("{count}>"));
        }
    }
    definitions
}
