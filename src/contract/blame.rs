//! Traces javac's errors in a copy back to the JML that caused them, so that the rest can go on.

use super::Contracts;
use super::ast::{Expr, Problem};
use super::generate::Copies;
use super::members::undeclared;
use super::part::{PartId, Role};
use super::weave::Mark;
use crate::java::{CompileError, FileId, MethodId, Program};

impl Contracts {
    /// Marks the parts that do not type-check. Errors elsewhere come from widened members. Tells
    /// whether a declaration was among them, so that its uses must be typed again.
    pub fn blame_typing(&mut self, copies: &Copies, errors: &[CompileError]) -> bool {
        let (declarations, others): (Vec<_>, Vec<_>) = errors.iter().partition(|error| {
            copies.part_at(error).is_some_and(|id| matches!(self.parts[id].role, Role::Declaration))
        });
        let must_repeat = !declarations.is_empty();
        for error in if must_repeat { declarations } else { others } {
            self.blame_part(copies, error, true);
        }
        must_repeat
    }

    /// Marks what keeps a copy from compiling. Tells whether anything was marked.
    pub fn blame_copy(
        &mut self,
        program: &Program,
        copies: &Copies,
        errors: &[CompileError],
    ) -> bool {
        let mut any = |blame: &dyn Fn(&mut Self, &CompileError) -> bool| {
            errors.iter().filter(|error| blame(self, error)).count() > 0
        };
        any(&|contracts, error| contracts.blame_part(copies, error, false))
            || any(&|contracts, error| {
                let is_new =
                    |mark| matches!(mark, Mark::Doubt(id) if contracts.unreachable.insert(id));
                copies.marks_at(error).any(is_new)
            })
            || any(&|contracts, error| contracts.blame_body(program, copies, error))
            || any(&|contracts, error| {
                error.file.is_some_and(|file| contracts.abandon(program, file, error))
            })
    }

    fn blame_part(&mut self, copies: &Copies, error: &CompileError, is_typing: bool) -> bool {
        let Some(id) = copies.part_at(error).filter(|&id| self.is_checked(id)) else {
            return false;
        };
        let part = &self.parts[id];
        let expression = copies.marks_at(error).find_map(|mark| match mark {
            Mark::Expression(span) => Some(span),
            _ => None,
        });
        let offset = expression.unwrap_or(part.clause).start;
        // These may use JML's own syntax and library, which javac does not know.
        let is_beyond_javac = matches!(part.role, Role::Declaration | Role::JavaBody(_));
        let problem = if error.code == "compiler.err.unreachable.stmt" {
            Problem::unsupported(offset, "the code cannot reach it")
        } else if let Some(name) = self.undeclared_member(id) {
            Problem::unsupported(offset, undeclared(name))
        } else {
            Problem {
                offset,
                message: with_hint(one_line(&error.message)),
                is_mistake: is_typing && !is_beyond_javac,
            }
        };
        self.parts[id].problem = Some(problem);
        true
    }

    fn undeclared_member(&self, id: PartId) -> Option<&str> {
        let mut names = self.parts[id].descendants().filter_map(Expr::member_name);
        names.find(|name| {
            self.members.named(name).any(|member| !self.is_checked(member.declaration))
        })
    }

    /// Checks in a body can change what javac concludes about the code around them.
    fn blame_body(&mut self, program: &Program, copies: &Copies, error: &CompileError) -> bool {
        let Some(offset) = copies.source_offset(error) else { return false };
        let holds_error = |id: MethodId| {
            Some(program.classes[id.class].file) == error.file
                && program.method(id).span.is_some_and(|span| span.contains(offset))
        };
        let suspects = self.parts.iter_mut().filter(|part| {
            part.problem.is_none()
                && part.is_in_code()
                && part.scope.method.is_some_and(holds_error)
        });
        let reason =
            format!("the method does not compile with its checks: {}", one_line(&error.message));
        suspects.map(|part| part.refuse(&reason)).count() > 0
    }

    fn abandon(&mut self, program: &Program, file: FileId, error: &CompileError) -> bool {
        let reason = format!(
            "the checks for this file do not compile, so none is made: {}",
            one_line(&error.message)
        );
        for part in
            self.parts.iter_mut().filter(|part| program.classes[part.scope.class].file == file)
        {
            part.refuse(&reason);
        }
        self.abandoned.insert(file, reason).is_none()
    }
}

/// Names what was likely meant, where one of JML's words lacks its backslash.
fn with_hint(message: String) -> String {
    const WORDS: [&str; 7] =
        ["result", "old", "fresh", "nothing", "everything", "typeof", "nonnullelements"];
    let missing =
        message.strip_prefix("cannot find symbol: ").and_then(|it| it.split([' ', '(']).nth(1));
    match missing.filter(|name| WORDS.contains(name)) {
        Some(word) => format!("{message}; did you mean `\\{word}`?"),
        None => message,
    }
}

/// javac's message, in the user's own names.
fn one_line(message: &str) -> String {
    let lines = message.lines().map(str::trim).filter(|line| !line.starts_with("location:"));
    let text = lines
        .take(2)
        .collect::<Vec<_>>()
        .join("; ")
        .replace("; symbol:", ":")
        .replace("$result", "\\result");
    let without_offset = |word: &str| {
        let trimmed = word.trim_end_matches(|c: char| c.is_ascii_digit());
        trimmed.strip_suffix('$').unwrap_or(word).to_owned()
    };
    text.split_whitespace().map(without_offset).collect::<Vec<_>>().join(" ")
}
