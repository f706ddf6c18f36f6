//! Which code counts as that of the targets, when the user has asked for only some.

use crate::java::Program;
use crate::project::Targets;
use crate::worker::{ClassCoverage, Counter};

impl Targets {
    /// Whether a class has both targets and methods that were passed over.
    pub(in crate::project) fn splits_a_class(&self) -> bool {
        self.all.iter().any(|target| !self.has_all_of(target.method.class))
    }

    fn has_all_of(&self, class: usize) -> bool {
        self.all.iter().any(|target| target.method.class == class)
            && self.passed_over.iter().all(|id| id.class != class)
    }

    /// The branches of each class that was chosen whole, with the hidden classes within it, and of
    /// the other targets with their helpers. None if nothing was passed over.
    pub fn own_branches(&self, program: &Program, coverage: &[ClassCoverage]) -> Option<Counter> {
        let count = |covered: &ClassCoverage| {
            let name = covered.name.replace('/', ".");
            let mut around =
                program.class_index(&name).into_iter().flat_map(|it| program.enclosing(it));
            if around.find(|&it| program.is_nameable(it)).is_some_and(|it| self.has_all_of(it)) {
                return covered.counters.branches;
            }
            let methods = covered.methods.iter();
            let own = methods.filter(|it| {
                self.own_code.contains(&format!("{name} {} {}", it.name, it.descriptor))
            });
            own.map(|method| method.counters.branches).sum()
        };
        (!self.passed_over.is_empty()).then(|| coverage.iter().map(count).sum())
    }
}
