//! Writes the methods that check contracts. They drive the agent's `CheckedCall`.
//!
//! Each part becomes one small method. A method's contract becomes `pre`, `post` and `signals`,
//! which call those. A method with a body gets the hooks `enter`, `returned` and `threw`, which
//! call all that holds for it. The agent calls these three from the method's bytecode.

#![expect(
    clippy::format_push_string,
    clippy::format_collect,
    reason = "`write!` would add a result that cannot fail"
)]

mod body;
mod cases;
mod class_checks;
mod hooks;
mod implementers;
mod members;
mod pairs;
mod parts;
mod promises;

use super::generate::Checking;
use super::lower::{Needs, Surroundings};
use super::weave::Edits;
use crate::java::MethodId;
use promises::WrittenPromises;
use std::collections::{BTreeMap, HashMap};

const FRAME_PARAMETER: &str = "jmlfuzz.runtime.contract.CheckedCall $f";
/// `$at` is the first of the frame's slots that belong to the contract.
const PARAMETERS: [&str; 2] = [FRAME_PARAMETER, "int $at"];
const VALIDITY: &str = "$f.validity()";

pub struct Weaver<'a> {
    surroundings: Surroundings<'a>,
    pub edits: Edits,
    pub needs: Needs,
    pub checking: Checking,
    /// How many slots each contract with spec cases needs.
    case_slots: HashMap<MethodId, usize>,
    /// By an inherited method: each method of an interface that it implements in some subclasses,
    /// with those.
    adoptions: HashMap<MethodId, BTreeMap<MethodId, Vec<usize>>>,
    /// By class, and by whether they are static.
    promises: HashMap<(usize, bool), WrittenPromises>,
}

impl<'a> Weaver<'a> {
    pub fn new(surroundings: Surroundings<'a>) -> Self {
        Self {
            surroundings,
            edits: Edits::default(),
            needs: Needs::default(),
            checking: Checking::default(),
            case_slots: HashMap::new(),
            adoptions: implementers::adoptions(surroundings),
            promises: HashMap::new(),
        }
    }

    pub fn write_all(&mut self) {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let is_kept = |class: usize| !contracts.is_abandoned(program, class);
        self.write_members();
        for (&class, contract) in contracts.by_class.iter().filter(|(class, _)| is_kept(**class)) {
            self.write_promises(class, contract);
        }
        for (&id, contract) in contracts.by_method.iter().filter(|(id, _)| is_kept(id.class)) {
            self.write_cases(id, contract);
            self.write_two_runs(id, contract);
        }
        for class in (0..program.classes.len()).filter(|&class| is_kept(class)) {
            self.write_dispatchers(class);
            for id in program.methods_of(class) {
                self.write_hooks(id);
            }
        }
        for id in std::mem::take(&mut self.needs.admissions) {
            self.write_admission(id);
        }
    }
}
