//! The clauses that are checked, and may yet say nothing in a whole run. The counts of the run tell.

use super::notes::short;
use crate::contract::model::{Conjunct, ConjunctId, Contracts, Role, TriggerId, TriggerKind};
use crate::java::{Location, MethodId, Program};
use std::collections::BTreeMap;

/// A clause, or a condition in one, that may turn out to have had no effect.
pub struct Silence {
    pub location: Location,
    pub text: String,
    pub class: usize,
    pub method: Option<MethodId>,
    /// It had an effect if the workers have counted one of these conjuncts or triggers.
    pub counted: Vec<ConjunctId>,
}

fn silence(
    program: &Program,
    conjunct: &Conjunct,
    text: &str,
    counted: Vec<ConjunctId>,
) -> Silence {
    let (location, scope) = (conjunct.clause.location(program), &conjunct.scope);
    Silence { location, text: short(text), class: scope.class, method: scope.method, counted }
}

/// The clauses that claim something of the program. A clause about exceptions holds of each call
/// that returns, and two-run clauses are counted as pairs, so neither is among them.
pub fn claims(contracts: &Contracts, program: &Program) -> Vec<Silence> {
    let mut clauses = BTreeMap::new();
    for conjunct in
        contracts.conjuncts.all().filter(|it| it.problem.is_none() && it.value().is_some())
    {
        use Role::{Assert, Constraint, Ensures, Initially, Invariant, LoopInvariant, Variant};
        if let Ensures | Invariant | Constraint | Initially | Assert | LoopInvariant | Variant =
            conjunct.role
        {
            let clause = clauses.entry(conjunct.clause.key());
            let new = || silence(program, conjunct, &conjunct.clause.text, Vec::new());
            clause.or_insert_with(new).counted.push(conjunct.id);
        }
    }
    clauses.into_values().collect()
}

/// Each trigger, with whether it is the range of a quantifier and not the left side of an `==>`.
pub fn triggers(contracts: &Contracts, program: &Program) -> impl Iterator<Item = (Silence, bool)> {
    contracts.triggers.iter().enumerate().map(|(index, trigger)| {
        let silence = silence(
            program,
            &contracts.conjuncts[trigger.conjunct],
            &trigger.text,
            vec![contracts.trigger_number(TriggerId(index))],
        );
        (silence, trigger.kind == TriggerKind::Range)
    })
}
