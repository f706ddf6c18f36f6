//! The checker back end: Java methods that evaluate contracts while the program runs. They drive
//! the agent's `CheckedCall`, which the generated code holds in `$call`. To see them, run
//! `jmlfuzz list --checkers`.
//!
//! From the inside out:
//!
//! | Generated method | Written by | What it does |
//! |---|---|---|
//! | `conjunct7` | `lower`, `conjuncts` | Evaluates one conjunct. Gives 0 if that holds. |
//! | `pre`, `post`, `signals` | `cases` | Judge the spec cases of one contract. |
//! | `invariants...` | `invariants` | Judge the clauses of a class. |
//! | `run7` | `body` | Judges a clause in a method's body, which calls it. |
//! | `given`, `relate` | `pairs` | Judge a two-run clause. |
//! | `requires`, `ensures`, `validate` | `companions` | Judge what annotations state, in a class of their own. |
//! | `enter`, `returned`, `threw` | `hooks` | Call all that binds one method. The agent puts their calls into its bytecode. |
//!
//! A *slot* is a cell of the `CheckedCall` that keeps something from the entry of a call to its exit.
//! A method may inherit several contracts, so each is told in `$at` where its own slots start.

mod body;
mod cases;
mod companions;
mod conjuncts;
mod families;
mod hooks;
mod invariants;
mod lower;
mod members;
mod model_methods;
mod pairs;
#[cfg(test)]
mod tests;

use crate::contract::model::{ConjunctId, Contracts, Declaration};
use crate::contract::runtime::without_packages;
use crate::contract::weave::{Code, Copies, Edits, blame, blame_conjunct};
use crate::java::{CompileError, FileId, MethodId, Program, SourceFile};
use crate::note::contract::Unchecked;
use anyhow::{Result, bail, ensure};
use cases::Cases;
use families::Families;
use hooks::Hooks;
use invariants::ClassCheckers;
use members::Availability;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Whether some spec case applies to the call: `NO`, `MAYBE` or `YES`.
const VALIDITY: &str = "$call.validity()";

/// What the agent and the reports must know about the checkers.
#[derive(Default)]
pub struct Checking {
    /// The methods that have hooks. The names of the hooks end in the index here.
    pub methods: Vec<MethodId>,
    /// Those of them whose hooks lie in a companion.
    pub in_companions: BTreeSet<MethodId>,
    /// Entering a spec case is a coverage goal. This is the first counter after those goals.
    pub counters: u32,
    /// The counters of each contract's cases.
    pub case_counters: Vec<(MethodId, Range<u32>)>,
    /// The text of each expression whose value a finding can show, by the number that the code uses.
    pub shown: Vec<String>,
    /// Whether some check needs the log of writes.
    pub logs_writes: bool,
}

/// Java for javac to compile.
pub enum Generated<'a> {
    /// The copies are whole files, each numbered as the empty file beside it that has its path.
    Companions(&'a Copies, &'a [SourceFile]),
    /// These come second, since they call the companions.
    Woven(&'a Copies),
}

/// Weaves the checkers into copies of the sources, and has `javac` compile those. Each round leaves
/// out what was refused in the round before, until the rest compiles.
pub fn compile(
    contracts: &mut Contracts,
    program: &Program,
    first_counter: u32,
    mut javac: impl FnMut(Generated<'_>) -> Result<Vec<CompileError>>,
) -> Result<Checking> {
    loop {
        pairs::share_obstacles(contracts);
        let Output { edits, companions, checking, refusals, sampled, .. } =
            weave(contracts, program, first_counter);
        // A refused conjunct may take others with it, as a `set` takes the readers of its variable.
        if !refusals.is_empty() {
            tracing::debug!(
                conjuncts = refusals.len(),
                "weaving again without what cannot be lowered"
            );
            for (id, reason) in refusals {
                contracts.conjuncts[id].refuse(reason);
            }
            continue;
        }
        let (copies, files) = companion_sources(program, &companions);
        let errors = if copies.is_empty() {
            Vec::new()
        } else {
            javac(Generated::Companions(&copies, &files))?
        };
        if let Some(first) = errors.first() {
            let blamed = errors.iter().filter(|it| blame_conjunct(contracts, program, &copies, it));
            ensure!(
                blamed.count() > 0,
                "cannot compile the checks of annotations: {}",
                first.message
            );
            continue;
        }
        let copies = edits.apply(program);
        let errors = if copies.is_empty() { Vec::new() } else { javac(Generated::Woven(&copies))? };
        let Some(first) = errors.first() else {
            for (id, variable) in sampled {
                contracts.conjuncts[id].sampled = Some(variable);
            }
            return Ok(checking);
        };
        tracing::debug!(errors = errors.len(), first = first.code, "javac refuses the checkers");
        if !blame(contracts, program, &copies, &errors) {
            bail!("cannot compile the checks: {}", first.message);
        }
    }
}

fn companion_sources(
    program: &Program,
    members: &BTreeMap<usize, Code>,
) -> (Copies, Vec<SourceFile>) {
    let sources = members.iter().map(|(&class, code)| companions::source(program, class, code));
    let file = |&class: &usize| {
        let path = companions::name(program, class).replace('.', "/");
        SourceFile::new(format!("/{path}.java").into(), "")
    };
    (Copies(sources.enumerate().collect()), members.keys().map(file).collect())
}

/// What [`compile`] has compiled, laid out for people, each with the file whose checks it holds.
pub fn readable_copies(contracts: &Contracts, program: &Program) -> Vec<(FileId, String)> {
    let Output { edits, companions, .. } = weave(contracts, program, 0);
    let copies = edits.indented().apply(program);
    let woven = copies.texts().into_iter().map(|(file, text)| (file, without_packages(text)));
    let beside = companions.iter().map(|(&class, members)| {
        let source = companions::source(program, class, members).indented(0);
        (program.classes[class].file, without_packages(&source))
    });
    woven.chain(beside).collect()
}

/// What every writer reads.
#[derive(Clone, Copy)]
struct Context<'a> {
    program: &'a Program,
    contracts: &'a Contracts,
    availability: &'a Availability<'a>,
    families: &'a Families,
}

/// What the writers make.
#[derive(Default)]
struct Output {
    edits: Edits,
    /// The members of the companion of each class that has one.
    companions: BTreeMap<usize, Code>,
    checking: Checking,
    /// The `spec_public` members that another class reads.
    accessors: BTreeSet<Declaration>,
    /// The methods whose preconditions some clause asks about before it calls them.
    admissions: BTreeSet<MethodId>,
    /// The conjuncts that have turned out to be beyond the checker.
    refusals: Vec<(ConjunctId, Unchecked)>,
    /// The conjuncts with a variable that is only sampled.
    sampled: BTreeMap<ConjunctId, String>,
}

impl Output {
    fn add_members(&mut self, cx: Context<'_>, class: usize, members: &Code) {
        if !members.is_empty() {
            self.edits.members_of(cx.program, class).append(members);
        }
    }

    /// Takes the coverage counter for one more spec case.
    fn next_counter(&mut self) -> u32 {
        self.checking.counters += 1;
        self.checking.counters - 1
    }
}

fn weave(contracts: &Contracts, program: &Program, first_counter: u32) -> Output {
    let (availability, families) =
        (&Availability::new(contracts), &Families::of(program, contracts));
    let cx = Context { program, contracts, availability, families };
    let is_kept = |class: usize| !contracts.is_abandoned(program, class);
    let mut output = Output::default();
    let out = &mut output;
    out.checking.counters = first_counter;

    members::write(cx, out);
    companions::write(cx, out);
    let mut class_checkers = ClassCheckers::new(cx);
    for (&class, spec) in contracts.classes.iter().filter(|(class, _)| is_kept(**class)) {
        class_checkers.write(out, class, spec);
    }
    let mut cases = Cases::new(cx);
    for (&id, spec) in contracts.methods.iter().filter(|(id, _)| is_kept(id.class)) {
        cases.write(out, id, spec);
        pairs::write_checkers(cx, out, id, spec);
    }
    let hooks = Hooks { cx, cases: &cases, class_checkers: &class_checkers };
    for class in (0..program.classes.len()).filter(|&class| is_kept(class)) {
        class_checkers.write_dispatchers(out, class);
        program.methods_of(class).for_each(|id| hooks.write(out, id));
    }
    for id in std::mem::take(&mut out.admissions) {
        cases.write_admission(out, id);
    }
    for declaration in std::mem::take(&mut out.accessors) {
        members::write_accessor(cx, out, declaration);
    }
    out.edits.add_imports(contracts, program);
    contracts.abandoned.keys().for_each(|&file| out.edits.forget(file));
    output
}
