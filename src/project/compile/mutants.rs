//! The mutants in a build, and the words for their changes. The agent's `MutantSites` chooses them.

use super::compiler::InstrumentedClass;
use crate::java::{Location, MethodId, Program};
use serde::Deserialize;

/// A small change to the code, which a worker can switch on.
pub struct Mutant {
    /// The coverage counter that a run hits at the change. It also names the mutant.
    pub counter: usize,
    pub method: MethodId,
    pub location: Location,
    pub change: String,
}

#[derive(Deserialize)]
pub struct MutantSite {
    counter: usize,
    method: String,
    descriptor: String,
    line: usize,
    #[serde(flatten)]
    change: Change,
}

#[derive(Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
enum Change {
    /// `is_less` is set for `<` and `>=`, which a class file does not tell apart.
    Boundary {
        is_less: bool,
    },
    Negation,
    Operator {
        from: String,
        to: String,
    },
    Increment {
        by: i32,
    },
    Minus,
    Call {
        name: String,
    },
    Return {
        value: String,
    },
}

impl Change {
    /// `code` is the text of the line.
    fn describe(&self, code: &str) -> String {
        match self {
            Self::Boundary { is_less } => {
                let both =
                    if *is_less { [("<", "<="), (">=", ">")] } else { [("<=", "<"), (">", ">=")] };
                let written: Vec<_> = code.split(|c| !"<>=-".contains(c)).collect();
                match both.map(|change| written.contains(&change.0).then_some(change)) {
                    [Some((from, to)), None] | [None, Some((from, to))] => {
                        format!("`{from}` became `{to}`")
                    }
                    _ => "the boundary of a comparison was moved".to_owned(),
                }
            }
            Self::Negation => "a condition was negated".to_owned(),
            Self::Operator { from, to } => format!("`{from}` became `{to}`"),
            Self::Increment { by } => format!("a step of {by} became one of {}", -by),
            Self::Minus => "a minus sign was removed".to_owned(),
            Self::Call { name } => format!("the call of `{name}` was removed"),
            Self::Return { value } => format!("the returned value became `{value}`"),
        }
    }
}

/// The mutants that lie in a method of the sources, in the order of their lines.
pub fn of(program: &Program, classes: &[InstrumentedClass]) -> Vec<Mutant> {
    let mut all = Vec::new();
    for class in classes {
        let Some(index) = program.class_index(&class.name) else { continue };
        let file = program.file_of(index);
        let mutant = |site: &MutantSite| {
            let declared = program.find_method(&class.name, &site.method, &site.descriptor);
            // The body of a lambda is a method of its own only in the class file.
            let method =
                declared.or_else(|| program.method_at(program.classes[index].file, site.line))?;
            let change = site.change.describe(file.line(site.line));
            let location = file.at_line(Some(site.line));
            Some(Mutant { counter: site.counter, method, location, change })
        };
        all.extend(class.mutants.iter().filter_map(mutant));
    }
    all.sort_by(|a, b| {
        (&a.location, &a.change, a.counter).cmp(&(&b.location, &b.change, b.counter))
    });
    for alike in all.chunk_by_mut(|a, b| (&a.location, &a.change) == (&b.location, &b.change)) {
        let count = alike.len();
        for (mutant, number) in alike.iter_mut().zip(1..).filter(|_| count > 1) {
            mutant.change = format!("{} ({number} of {count} on this line)", mutant.change);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::Change;

    #[test]
    fn a_boundary_names_its_operator_only_where_the_line_leaves_no_doubt() {
        let of = |is_less, code| Change::Boundary { is_less }.describe(code);
        assert_eq!(of(true, "while (i < n && a[i] <= x) {"), "`<` became `<=`");
        assert_eq!(of(false, "while (i < n && a[i] <= x) {"), "`<=` became `<`");
        assert_eq!(of(false, "return list.removeIf(x -> x > 0);"), "`>` became `>=`");
        assert_eq!(of(true, "if (i < 0 || i >= n)"), "the boundary of a comparison was moved");
    }
}
