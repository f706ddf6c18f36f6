//! Traces javac's errors in a copy back to the conjuncts that caused them. Those become unchecked,
//! so that the next copy compiles without them.

use super::{Copies, Mark};
use crate::contract::model::{Contracts, Expr, Problem, Target};
use crate::java::{CompileError, MethodId, Program};
use crate::note::contract::{Feature, Unchecked, Uncompiled};

/// Words of JML that are often written without their backslash.
const BACKSLASH_WORDS: [&str; 7] =
    ["result", "old", "fresh", "nothing", "everything", "typeof", "nonnullelements"];

/// Gives up as little as explains some of the errors: conjuncts, or else the checks in a method's
/// body, or else a whole file. False if nothing is left to give up.
pub fn blame(
    contracts: &mut Contracts,
    program: &Program,
    copies: &Copies,
    errors: &[CompileError],
) -> bool {
    let steps = [blame_conjunct, blame_skipped_assumption, blame_body, abandon_file];
    steps.into_iter().any(|step| {
        errors.iter().filter(|error| step(contracts, program, copies, error)).count() > 0
    })
}

/// Gives up the conjunct in whose code an error lies. False if it lies in none.
pub fn blame_conjunct(
    contracts: &mut Contracts,
    _: &Program,
    copies: &Copies,
    error: &CompileError,
) -> bool {
    let Some(id) = copies.conjunct_at(error).filter(|&id| contracts.is_checked(id)) else {
        return false;
    };
    let conjunct = &contracts.conjuncts[id];
    let undeclared = conjunct.descendants().filter_map(Expr::member).find(|used| {
        matches!(used.target, Target::Spec(it) if !contracts.is_checked(contracts.members[it].declaration))
    });
    let problem = javac_problem(copies, error, undeclared.map(|it| &*it.name), 0);
    contracts.conjuncts[id].refuse(problem.reason);
    true
}

/// The call that stands for an unchecked `assume` is left out where javac finds it unreachable.
fn blame_skipped_assumption(
    contracts: &mut Contracts,
    _: &Program,
    copies: &Copies,
    error: &CompileError,
) -> bool {
    let is_new =
        |mark| matches!(mark, Mark::SkippedAssumption(id) if contracts.unreachable.insert(id));
    copies.marks_at(error).any(is_new)
}

/// Checks in a body can change what javac concludes about the code around them, such as whether a
/// variable is definitely assigned.
fn blame_body(
    contracts: &mut Contracts,
    program: &Program,
    copies: &Copies,
    error: &CompileError,
) -> bool {
    let Some(offset) = copies.source_offset(error) else { return false };
    let holds_error = |id: MethodId| {
        Some(program.classes[id.class].file) == error.file
            && program.method(id).span.is_some_and(|span| span.contains(offset))
    };
    let suspects = contracts.conjuncts.all_mut().filter(|it| {
        it.problem.is_none() && it.is_in_code() && it.scope.method.is_some_and(holds_error)
    });
    let reason = Unchecked::DoesNotCompile(Uncompiled::Method, one_line(&error.message));
    suspects.map(|conjunct| conjunct.refuse(reason.clone())).count() > 0
}

fn abandon_file(
    contracts: &mut Contracts,
    program: &Program,
    _: &Copies,
    error: &CompileError,
) -> bool {
    let Some(file) = error.file else { return false };
    let reason = Unchecked::DoesNotCompile(Uncompiled::File, one_line(&error.message));
    let all = contracts.conjuncts.all_mut();
    for conjunct in all.filter(|it| program.classes[it.scope.class].file == file) {
        conjunct.refuse(reason.clone());
    }
    contracts.abandoned.insert(file, reason).is_none()
}

/// What an error inside a conjunct means. `undeclared` is a ghost or model member that the conjunct
/// uses and whose declaration was given up. The offset is for an error in no marked expression.
pub fn javac_problem(
    copies: &Copies,
    error: &CompileError,
    undeclared: Option<&str>,
    offset: usize,
) -> Problem {
    let marked = |mark| if let Mark::Expression(span) = mark { Some(span.start) } else { None };
    let offset = copies.marks_at(error).find_map(marked).unwrap_or(offset);
    if error.is_about_unreachable_code() {
        Problem::unsupported(offset, Unchecked::Unreachable)
    } else if let Some(name) = undeclared {
        Problem::unsupported(offset, Feature::DeclarationOf(name.to_owned()))
    } else {
        let unknown = copies.with_error(error).and_then(|copy| error.unknown_name(copy.text()));
        let meant = BACKSLASH_WORDS.into_iter().find(|&word| Some(word) == unknown);
        Problem::mistake(offset, Unchecked::Javac { message: one_line(&error.message), meant })
    }
}

/// javac's message on one line, with the user's names in the place of generated ones.
fn one_line(message: &str) -> String {
    let lines = message.lines().map(str::trim).filter(|line| !line.starts_with("location:"));
    let text = lines.take(2).collect::<Vec<_>>().join("; ");
    let text = text.replace("; symbol:", ":").replace("$result", "\\result");
    let without_number = |word: &str| {
        let trimmed = word.trim_end_matches(|c: char| c.is_ascii_digit());
        trimmed.strip_suffix('$').unwrap_or(word).to_owned()
    };
    text.split_whitespace().map(without_number).collect::<Vec<_>>().join(" ")
}
