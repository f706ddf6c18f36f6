//! What the tests of a program should do between them.

use crate::hash::stable_hash;
use crate::input::{CallTable, Callable, Form, Input, Value};
use crate::java::{MethodId, Program, without_type_arguments};
use crate::project::Project;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The bucket for three hits of a counter. Fewer turns of a loop leave most of its mistakes unseen.
const MANY_HITS: u8 = 4;

/// Something that a last call does. A counter stands for a branch, a spec case or a boundary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Returned(MethodId),
    /// `exception` is a hash of its class. `after` is the last counter that the call came to, which
    /// tells the checks of one method apart.
    Threw {
        method: MethodId,
        exception: u32,
        after: Option<usize>,
    },
    /// Reaching a counter is a goal of its own in a call that loops: leaving a loop after some
    /// turns tests something else than leaving it at once.
    Reached {
        counter: usize,
        loops: bool,
    },
    Repeated {
        counter: usize,
    },
    /// This is only pursued for a counter that no call reaches and returns.
    ReachedAndThrew {
        counter: usize,
    },
    /// A counter outside the [`Focus`], in a call that returns. No test is written for it alone.
    Elsewhere {
        counter: usize,
    },
}

impl Goal {
    pub fn counter(self) -> Option<usize> {
        match self {
            Self::Returned(_) | Self::Threw { .. } => None,
            Self::Reached { counter, .. }
            | Self::Repeated { counter }
            | Self::ReachedAndThrew { counter }
            | Self::Elsewhere { counter } => Some(counter),
        }
    }
}

/// The code that the tests are for: the whole program, or under `--target` the files that hold a
/// target. The libraries belong to it only for a driver, which is there to test those.
pub struct Focus {
    /// For each of the program's counters. None if all counters are in focus.
    counters: Option<Vec<bool>>,
    /// The counters below this one belong to contracts.
    first_of_code: usize,
    /// By their names.
    classes_with_targets: BTreeSet<String>,
    /// The methods of those classes that `--target` could have chosen, and did not.
    left_out: BTreeSet<MethodId>,
}

impl Focus {
    pub fn of(project: &Project) -> Self {
        let Project { program, targets, .. } = project;
        let classes: BTreeSet<_> = targets.all.iter().map(|target| target.method.class).collect();
        let files: BTreeSet<_> =
            classes.iter().map(|&class| program.file_of(class).at_line(None).file).collect();
        let first_of_code = project.checking.counters as usize;
        let mut counters = vec![true; project.executable.counters];
        if targets.is_narrowed {
            // The last counter of each method is the step site of its entry.
            let mut is_in_focus = false;
            for (counter, flag) in counters.iter_mut().enumerate().skip(first_of_code).rev() {
                if let Some(site) = project.step_sites.get(&counter) {
                    is_in_focus = files.contains(&site.location.file);
                }
                *flag = is_in_focus;
            }
        }
        let counters = (!targets.has_driver()).then_some(counters);
        let methods = classes.iter().flat_map(|&class| program.methods_of(class));
        let mut left_out: BTreeSet<_> = methods.filter(|&id| program.has_code(id)).collect();
        for target in &targets.all {
            left_out.remove(&target.method);
        }
        let names = classes.iter().map(|&class| program.classes[class].name.clone());
        Self { counters, first_of_code, classes_with_targets: names.collect(), left_out }
    }

    fn holds(&self, counter: usize) -> bool {
        self.counters.as_ref().is_none_or(|all| all.get(counter) == Some(&true))
    }

    /// The goals of a last call. Its features come in the order of their first hits, the latest
    /// first.
    pub fn goals(
        &self,
        method: MethodId,
        thrown: Option<&str>,
        features: &[(usize, u8)],
    ) -> BTreeSet<Goal> {
        let hits = features.iter().map(|&(entry, bucket)| (entry / 2, bucket >= MANY_HITS));
        let (own, others): (Vec<_>, Vec<_>) = hits.partition(|&(counter, _)| self.holds(counter));
        let counters = own.iter().map(|&(counter, _)| counter);
        if let Some(exception) = thrown.map(stable_hash) {
            let after = counters.clone().find(|&counter| counter >= self.first_of_code);
            let reached = counters.map(|counter| Goal::ReachedAndThrew { counter });
            return reached.chain([Goal::Threw { method, exception, after }]).collect();
        }
        let repeated = own.iter().filter(|(_, is_repeated)| *is_repeated);
        let loops = repeated.clone().next().is_some();
        counters
            .map(|counter| Goal::Reached { counter, loops })
            .chain(repeated.map(|&(counter, _)| Goal::Repeated { counter }))
            .chain(others.iter().map(|&(counter, _)| Goal::Elsewhere { counter }))
            .chain([Goal::Returned(method)])
            .collect()
    }

    /// The method that an input tests. That is its last call, if that is a target or is made on an
    /// object of a class with targets. Else it is the target that gave the receiver, as `iterator()`
    /// does for `remove()`. A method that the user has left out tests nothing.
    pub fn tested<'t>(&self, table: &'t CallTable, input: &Input) -> Option<&'t Callable> {
        let mut call = input.calls.last()?;
        let last = &table.callables[call.callable];
        if last.is_target {
            return Some(last);
        } else if self.left_out.contains(&last.method) {
            return None;
        }
        loop {
            let callable = &table.callables[call.callable];
            let made = callable.result.as_deref().map(without_type_arguments);
            let is_own = made.is_some_and(|made| self.classes_with_targets.contains(&made));
            match (callable.form, call.operands.first()) {
                _ if is_own && !Arc::ptr_eq(callable, last) => return Some(last),
                _ if callable.is_target => return Some(callable),
                (Form::Instance, Some(&Value::Result(earlier))) => call = &input.calls[earlier],
                _ => return None,
            }
        }
    }
}

/// Whether code in another package could make a call.
pub fn is_public(program: &Program, callable: &Callable) -> bool {
    let modifiers = &program.method(callable.method).modifiers;
    match callable.form {
        Form::Holder | Form::EntryPoint(_) => true,
        // A public class may inherit the method from one that is not.
        Form::Instance => modifiers.has("public"),
        _ => program.is_public_api(callable.method),
    }
}
