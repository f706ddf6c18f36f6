//! The names that fields and methods go by in the copy that runs.

use super::{Lowered, Lowering};
use crate::contract::access::accessor_name;
use crate::contract::ast::Problem;
use crate::contract::members::Member;
use crate::java::Span;

impl<'a> Lowering<'a> {
    /// The ghost or model member that a name refers to.
    pub(super) fn declared_in_jml(
        &self,
        span: Span,
        name: &str,
        is_call: bool,
    ) -> Option<&'a Member> {
        let used = self.typed(span).ok()?.member.as_ref()?;
        self.surroundings.contracts.members.find(self.surroundings.program, used, name, is_call)
    }

    /// What stands for a name: all of a field, and a method up to its arguments.
    pub fn member_use(&mut self, span: Span, name: &str, is_call: bool) -> Lowered<String> {
        if let Some(member) = self.declared_in_jml(span, name, is_call) {
            return match self.surroundings.availability.lack(member) {
                Some(lack) => Err(Problem::unsupported(span.start, lack)),
                None => Ok(member.java_use()),
            };
        }
        let (exposed, program) = (&self.surroundings.contracts.exposed, self.surroundings.program);
        let used = self.typed(span).ok().and_then(|typed| typed.member.as_ref());
        let hidden = used.and_then(|used| {
            exposed.needing_accessor(program, self.part.scope.class, used, name, is_call)
        });
        self.needs.accessors.extend(hidden);
        Ok(hidden.map_or_else(
            || name.to_owned(),
            |hidden| accessor_name(hidden) + if is_call { "" } else { "()" },
        ))
    }
}
