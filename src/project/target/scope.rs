//! Which code counts as that of the targets, when the user has asked for only some.

use crate::java::{MethodId, Program};
use crate::project::Targets;
use crate::worker::{ClassCoverage, Counter, MethodCoverage};

impl Targets {
    /// The branches of each class that was chosen whole, with the hidden classes within it, and else
    /// those of each chosen method. None if nothing was passed over for `--target` or `--changed`.
    pub fn own_branches(&self, program: &Program, coverage: &[ClassCoverage]) -> Option<Counter> {
        let count = |covered: &ClassCoverage| {
            let class = program.class_index(&covered.name.replace('/', "."))?;
            let chosen_in =
                |class| self.all.iter().map(|it| it.method).filter(move |it| it.class == class);
            let named = program.enclosing(class).find(|&it| program.is_nameable(it))?;
            let is_whole = self.passed_over.iter().all(|id| id.class != named);
            if is_whole && chosen_in(named).next().is_some() {
                return Some(covered.counters.branches);
            }
            let is_chosen =
                |it: &&MethodCoverage| chosen_in(class).any(|id| is_of(program, id, it));
            Some(covered.methods.iter().filter(is_chosen).map(|it| it.counters.branches).sum())
        };
        (!self.passed_over.is_empty()).then(|| coverage.iter().filter_map(count).sum())
    }
}

/// Whether some code is a method, or a lambda within it.
fn is_of(program: &Program, id: MethodId, code: &MethodCoverage) -> bool {
    let method = program.method(id);
    (code.name == method.name && code.descriptor == method.descriptor)
        || (code.name.starts_with("lambda$")
            && code.line.is_some_and(|line| {
                program.method_at(program.classes[id.class].file, line) == Some(id)
            }))
}
