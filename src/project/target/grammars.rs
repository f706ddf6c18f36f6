//! Gives each grammar to the parameters that it is for.

use super::pattern;
use super::targets::{Targets, Unit};
use crate::error::setup_error;
use crate::grammar::Grammar;
use crate::input::Callable;
use crate::java::Program;
use anyhow::Result;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The most parameters that an error's help lists.
const MOST_NAMED: usize = 8;

/// One `--grammar` option.
#[derive(Clone)]
pub struct GrammarFor {
    /// As `name` or `Class#method:name`. None if only one parameter could have a grammar.
    pub parameter: Option<String>,
    pub grammar: Arc<Grammar>,
    /// Whether `--pattern` has narrowed the grammar.
    pub has_pattern: bool,
}

/// The operands that could have a grammar, with their names.
fn texts(callable: &Callable) -> impl Iterator<Item = (usize, &str)> {
    let operands = callable.operands.iter().zip(&callable.operand_names).enumerate();
    operands
        .filter(|(_, (schema, _))| schema.can_have_grammar())
        .map(|(at, (_, name))| (at, &**name))
}

impl Targets {
    /// A later grammar for a parameter replaces an earlier one.
    pub(in crate::project) fn give_grammar(
        &mut self,
        program: &Program,
        given: &GrammarFor,
    ) -> Result<()> {
        let targets = self.callables.iter().filter(|callable| callable.is_target);
        let names: BTreeSet<_> = targets.flat_map(|it| texts(it)).map(|(_, name)| name).collect();
        let only = names.first().filter(|_| names.len() == 1);
        let help = match names.iter().take(MOST_NAMED).copied().collect::<Vec<_>>()[..] {
            [] => "only a String, a byte[] or a driver can have a grammar".to_owned(),
            ref some => format!("write --grammar PARAMETER=FILE, for one of: {}", some.join(", ")),
        };
        let Some(wanted) = given.parameter.as_deref().or(only.copied()) else {
            return Err(setup_error("--grammar does not say which parameter it is for", help));
        };
        let (method, name) = wanted.rsplit_once(':').unwrap_or(("*", wanted));
        let mut is_used = false;
        self.has_pattern |= given.has_pattern;
        for Unit { table, .. } in &mut self.units {
            let called = table.called().enumerate().filter(|(_, callable)| {
                pattern::matches_method(method, &program.display_name(callable.method))
            });
            let operands = called.flat_map(|(index, callable)| {
                texts(callable).filter(|(_, own)| *own == name).map(move |(at, _)| (index, at))
            });
            for (callable, operand) in operands.collect::<Vec<_>>() {
                given.grammar.check_length(table.max_len)?;
                table.give_grammar(callable, operand, &given.grammar);
                is_used = true;
            }
        }
        // It is no mistake if `--target` has left out the methods that have the parameter.
        let mut methods = program.methods().map(|id| program.method(id));
        let is_left_out = self.is_narrowed
            && methods
                .any(|method| method.parameters.iter().any(|parameter| parameter.name == name));
        if is_used || is_left_out {
            return Ok(());
        }
        Err(setup_error(format!("no target has a String or byte[] parameter `{wanted}`"), help))
    }
}
