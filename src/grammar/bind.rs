//! Mends a tree so that each name that it uses is declared, and none is declared where it may not be.
//!
//! It reads the tree once from left to right. A name that does not fit is replaced. If none fits,
//! the nearest node above it that has a choice is generated anew.

use super::rules::Grammar;
use super::scopes::{Kinds, Mark, Shadows};
use super::tree::{Node, Tree};
use fastrand::Rng;
use std::ops::Range;

/// How often a name is drawn anew, and a node above it, before the next one up is.
const MOST_NAMES: usize = 8;
const MOST_REGROWTHS: u32 = 4;

/// A tree is given up after so many repairs above names, and one more for each of its nodes.
const MOST_REPAIRS: usize = 64;

/// How many random trees are tried for the least one, if the smallest tree cannot be mended.
const TRIES_FOR_LEAST: usize = 512;

struct Binding<'g> {
    name: Vec<u8>,
    kind: &'g str,
    /// The node that declares it.
    node: usize,
    /// False until its declaration has ended. It hides outer names even so.
    is_usable: bool,
}

/// A node whose subtree is being read.
struct Open<'g> {
    node: usize,
    mark: Option<&'g Mark>,
    children_left: usize,
    /// How many bindings there were before it.
    bindings: usize,
    regrowths: u32,
}

struct Binder<'g, 'r> {
    grammar: &'g Grammar,
    rng: &'r mut Rng,
    tree: Tree,
    /// The next node to read.
    at: usize,
    open: Vec<Open<'g>>,
    bindings: Vec<Binding<'g>>,
}

impl Grammar {
    /// None if it could not be mended.
    pub(super) fn bind(&self, tree: Tree, rng: &mut Rng) -> Option<Tree> {
        if !self.has_scopes {
            return Some(tree);
        }
        let mut repairs = MOST_REPAIRS + tree.0.len();
        let mut binder =
            Binder { grammar: self, rng, tree, at: 0, open: Vec::new(), bindings: Vec::new() };
        while binder.at < binder.tree.0.len() {
            if !binder.read_node() {
                repairs = repairs.checked_sub(1)?;
                binder.rename_declaration().or_else(|| binder.regrow())?;
            }
        }
        Some(binder.tree)
    }

    pub(super) fn find_least(&self) -> Option<Tree> {
        let (mut rng, mut smallest) = (Rng::with_seed(0), Vec::new());
        self.append_smallest(self.start, &mut smallest);
        let smallest = Tree(smallest);
        if self.bind(smallest.clone(), &mut rng).as_ref() == Some(&smallest) {
            return Some(smallest);
        }
        let random = (0..TRIES_FOR_LEAST).filter_map(|attempt| {
            let mut nodes = Vec::new();
            self.append_random(self.start, attempt / 16, &mut rng, &mut nodes);
            self.bind(Tree(nodes), &mut rng)
        });
        random.take(MOST_NAMES).min_by_key(|tree| self.text_of(&tree.0).len())
    }

    /// The extents of the names that a tree declares or uses.
    pub(super) fn names(&self, tree: &Tree) -> Vec<Range<usize>> {
        let (mut names, mut at) = (Vec::new(), 0);
        while self.has_scopes && at < tree.0.len() {
            let is_name =
                self.symbols[self.symbol_of(tree.0[at])].mark.as_ref().is_some_and(Mark::is_name);
            names.extend(is_name.then(|| self.extent(tree, at)));
            at = names.last().map_or(0, |name| name.end).max(at + 1);
        }
        names
    }

    /// Gives one declaration the name of an earlier one. Random names would seldom shadow each other.
    pub(super) fn with_name_reused(&self, tree: &Tree, rng: &mut Rng) -> Option<Tree> {
        let mut names = self.names(tree);
        let mark = |name: &Range<usize>| &self.symbols[self.symbol_of(tree.0[name.start])].mark;
        names.retain(|name| matches!(mark(name), Some(Mark::Declares { .. })));
        let later = rng.choice(1..names.len())?;
        let text = self.text_of(&tree.0[names[rng.usize(..later)].clone()]);
        self.renamed(tree, names[later].start, &text)
    }

    /// None if the symbol of the node cannot derive the text.
    pub(super) fn renamed(&self, tree: &Tree, node: usize, text: &[u8]) -> Option<Tree> {
        let name = self.parse_as(self.symbol_of(tree.0[node]), text).ok()?;
        Some(tree.with(self.extent(tree, node), &name.0))
    }
}

impl<'g> Binder<'g, '_> {
    /// False if the node is a name, and no text fits there.
    fn read_node(&mut self) -> bool {
        let node = self.tree.0[self.at];
        let mark = self.grammar.symbols[self.grammar.symbol_of(node)].mark.as_ref();
        let fits = match mark {
            Some(Mark::Declares { declares, shadows }) => self.declare(declares, shadows),
            Some(Mark::Uses { uses }) => self.resolve(uses),
            _ => {
                self.enter(node, mark, 0);
                return true;
            }
        };
        if fits {
            self.at = self.grammar.extent(&self.tree, self.at).end;
            self.leave_child();
        }
        fits
    }

    fn enter(&mut self, node: Node, mark: Option<&'g Mark>, regrowths: u32) {
        let children = node.rule().map_or(0, |rule| self.grammar.rules[rule].children.len());
        let bindings = self.bindings.len();
        self.open.push(Open {
            node: self.at,
            mark,
            children_left: children + 1,
            bindings,
            regrowths,
        });
        self.at += 1;
        self.leave_child();
    }

    /// Counts a child of the innermost open node as read, and closes the nodes that end with it.
    fn leave_child(&mut self) {
        while let Some(open) = self.open.last_mut() {
            open.children_left -= 1;
            match open.mark {
                _ if open.children_left > 0 => return,
                Some(Mark::Scope) => self.bindings.truncate(open.bindings),
                Some(_) => {
                    self.bindings[open.bindings..].iter_mut().for_each(|it| it.is_usable = true);
                }
                None => {}
            }
            self.open.pop();
        }
    }

    fn name(&self) -> Vec<u8> {
        self.grammar.text_of(&self.tree.0[self.grammar.extent(&self.tree, self.at)])
    }

    fn innermost(&self, name: &[u8]) -> Option<usize> {
        self.bindings.iter().rposition(|binding| binding.name == name)
    }

    fn replace(&mut self, node: usize, slack: usize) {
        let (symbol, mut nodes) = (self.grammar.symbol_of(self.tree.0[node]), Vec::new());
        self.grammar.append_random(symbol, slack, self.rng, &mut nodes);
        self.tree.0.splice(self.grammar.extent(&self.tree, node), nodes);
    }

    fn declare(&mut self, kind: &'g str, shadows: &Shadows) -> bool {
        let scope = self.open.iter().rfind(|open| matches!(open.mark, Some(Mark::Scope)));
        let first_of_scope = scope.map_or(0, |scope| scope.bindings);
        for slack in 0..MOST_NAMES {
            let name = self.name();
            let may_hide =
                |at: usize| at < first_of_scope && shadows.allows(self.bindings[at].kind);
            if self.innermost(&name).is_none_or(may_hide) {
                let around = self.open.iter().rev().find_map(|open| open.mark);
                let is_usable = !matches!(around, Some(Mark::Declaration));
                self.bindings.push(Binding { name, kind, node: self.at, is_usable });
                return true;
            }
            self.replace(self.at, slack);
        }
        false
    }

    fn can_use(&self, at: usize, kinds: &Kinds) -> bool {
        let Binding { name, kind, is_usable, .. } = &self.bindings[at];
        *is_usable && kinds.has(kind) && self.innermost(name) == Some(at)
    }

    /// The bindings that a use can mean, in random order.
    fn usable(&mut self, kinds: &Kinds) -> Vec<usize> {
        let mut usable: Vec<_> =
            (0..self.bindings.len()).filter(|&at| self.can_use(at, kinds)).collect();
        self.rng.shuffle(&mut usable);
        usable
    }

    fn resolve(&mut self, kinds: &Kinds) -> bool {
        if self.innermost(&self.name()).is_some_and(|at| self.can_use(at, kinds)) {
            return true;
        }
        let usable = self.usable(kinds).into_iter().take(MOST_NAMES);
        let mut renamed = usable
            .filter_map(|at| self.grammar.renamed(&self.tree, self.at, &self.bindings[at].name));
        renamed.next().map(|tree| self.tree = tree).is_some()
    }

    /// For a use that cannot have any known name, as where a pattern prescribes its text: a
    /// declaration takes its name instead, and the reading starts again.
    fn rename_declaration(&mut self) -> Option<()> {
        let symbol = &self.grammar.symbols[self.grammar.symbol_of(self.tree.0[self.at])];
        let Some(Mark::Uses { uses }) = &symbol.mark else { return None };
        let binding = self.usable(uses).pop().filter(|_| self.rng.bool())?;
        self.tree = self.grammar.renamed(&self.tree, self.bindings[binding].node, &self.name())?;
        (self.at, self.open, self.bindings) = (0, Vec::new(), Vec::new());
        Some(())
    }

    fn regrow(&mut self) -> Option<()> {
        let has_choice = |open: &Open<'_>| {
            let symbol = &self.grammar.symbols[self.grammar.symbol_of(self.tree.0[open.node])];
            symbol.rules.len() > 1 && open.regrowths < MOST_REGROWTHS
        };
        let depth = self.open.iter().rposition(has_choice)?;
        let Open { node, mark, bindings, regrowths, .. } = self.open.drain(depth..).next()?;
        self.bindings.truncate(bindings);
        let slack = Grammar::slack_for_part(self.rng);
        self.replace(node, slack);
        self.at = node;
        self.enter(self.tree.0[node], mark, regrowths + 1);
        Some(())
    }
}
