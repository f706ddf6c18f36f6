//! Gives each unit what guides its search: a dictionary, grammars, guards and the rules for repair.

use super::guards::Guards;
use crate::contract::backend::formula;
use crate::contract::{self, Contracts};
use crate::formula::Functions;
use crate::input::{Dictionary, Rules};
use crate::java::Program;
use crate::project::Options;
use crate::project::target::targets::{Targets, Unit};
use anyhow::Result;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Gives the units what guides their search, and keeps those of this node's shard.
pub fn equip(
    targets: &mut Targets,
    program: &Program,
    contracts: &Contracts,
    constants: &[Dictionary],
    options: &Options,
) -> Result<()> {
    give_dictionaries(targets, program, constants, &options.tokens);
    give_rules(targets, program, contracts);
    options.grammars.iter().try_for_each(|given| targets.give_grammar(program, given))?;
    if let Some(shard) = options.shard {
        targets.keep_to(shard);
    }
    Ok(())
}

/// A unit gets the constants of the files that it calls into, and a test those of all files.
fn give_dictionaries(
    targets: &mut Targets,
    program: &Program,
    by_file: &[Dictionary],
    tokens: &[Vec<u8>],
) {
    let tokens = Dictionary::of_tokens(tokens);
    for unit in &mut targets.units {
        let called = unit.table.callables.iter().map(|callable| callable.method.class);
        let called = called.filter_map(|class| Some(program.classes.get(class)?.file));
        let files: BTreeSet<_> = if unit.table.tests_other_code() {
            (0..by_file.len()).collect()
        } else {
            called.collect()
        };
        for dictionary in files.into_iter().map(|file| &by_file[file]).chain([&tokens]) {
            unit.dictionary.merge(dictionary);
        }
    }
}

pub fn give_guards(targets: &mut Targets, guards: &Guards) {
    let rules: Vec<_> =
        targets.callables.iter().map(|it| guards.rules_of(it).map(Arc::new)).collect();
    for Unit { table, .. } in &mut targets.units {
        table.guards = table.called().map(|callable| rules[callable.index].clone()).collect();
    }
}

/// Gives each unit the formulas by which its inputs are repaired, and drops the units of two-run
/// clauses that have turned out to be unchecked.
fn give_rules(targets: &mut Targets, program: &Program, contracts: &Contracts) {
    let mut functions = Functions::new(program);
    let rules = targets.callables.iter().map(|callable| {
        let precondition =
            formula::precondition(contracts, program, &mut functions, callable.written_call()?)?;
        Some(Arc::new(Rules::new(precondition, &callable.operands)))
    });
    let rules: Vec<_> = rules.collect();
    for Unit { table, .. } in targets.units.iter_mut().filter(|unit| !unit.table.is_driver()) {
        table.rules = table.called().map(|callable| rules[callable.index].clone()).collect();
    }
    targets.units.retain_mut(|Unit { table, .. }| {
        let (subject, Some(pairing)) = (&table.callables[0], &mut table.pairing) else {
            return true;
        };
        let clause = contract::two_run_clauses(contracts, program, subject.method)
            .swap_remove(pairing.clause);
        let given =
            formula::given(contracts, program, &mut functions, subject.method, pairing.clause);
        pairing.conjunct = clause.first_claim;
        pairing.given = given.map(|given| {
            let arguments = &subject.operands[subject.form.has_receiver().into()..];
            let both = [arguments, arguments].concat();
            (Arc::new(Rules::new(given, &both)), both)
        });
        clause.is_checked
    });
}
