//! Where integer overflow in the code is a finding.

use super::Contracts;
use super::attach::Declaration;
use crate::java::Program;

/// A class with some code that is checked for overflow.
pub struct OverflowScope {
    pub class: usize,
    pub by_default: bool,
    /// The first and last lines of the methods that differ from that.
    pub exceptions: Vec<(usize, usize)>,
}

impl Contracts {
    /// `code_safe_math` and `code_java_math` both win over the option.
    pub fn overflow_scopes(&self, program: &Program, everywhere: bool) -> Vec<OverflowScope> {
        let scope = |class: usize| {
            let mut around = program.enclosing(class).map(Declaration::Class);
            let by_default =
                around.find_map(|class| self.wants_overflow_checks(class)).unwrap_or(everywhere);
            let file = program.file_of(class);
            let differing = program.methods_of(class).filter(|&id| {
                self.wants_overflow_checks(Declaration::Method(id)) == Some(!by_default)
            });
            let spans = differing.filter_map(|id| program.method(id).span);
            let exceptions =
                spans.map(|span| (file.line_of(span.start), file.line_of(span.end))).collect();
            OverflowScope { class, by_default, exceptions }
        };
        (0..program.classes.len())
            .map(scope)
            .filter(|scope| scope.by_default || !scope.exceptions.is_empty())
            .collect()
    }

    fn wants_overflow_checks(&self, declaration: Declaration) -> Option<bool> {
        self.attached.choice(declaration, "code_safe_math", "code_java_math")
    }
}
