//! Gives the variables of a script the names that a person would: `other` for the `range2` that is
//! passed as `other`, and `queue` for `minMaxPriorityQueue`.

use super::file::imports::{is_name_part, words};
use super::file::layout::in_code;
use crate::input::{Names, Script, Step};
use crate::java::Program;

/// A longer name is cut down to its last word.
const LONGEST_NAME: usize = 16;

pub fn improve_names(program: &Program, script: &mut Script) {
    let variables = |script: &Script| -> Vec<_> {
        script.calls().filter_map(|call| call.variable.clone()).collect()
    };
    let (all, last) = (variables(script), script.calls().next_back().cloned());
    let Some(last) = last else { return };
    let parameters = program.method(last.method).parameters.iter().rev();
    for (parameter, operand) in parameters.zip(last.arguments.iter().rev()).rev() {
        let (old, new) = (&operand.java, &parameter.name);
        let has_namesake = all.iter().any(|other| other != old && stem(other) == stem(old));
        let is_receiver = last.receiver.as_ref().is_some_and(|receiver| receiver.java == *old);
        if all.contains(old) && has_namesake && !is_receiver && stem(new) != "arg" {
            rename(script, old, new);
        }
    }
    for old in variables(script) {
        let short = shortened(stem(&old));
        if !rename(script, &old, &short) {
            rename(script, &old, &format!("{short}{}", &old[stem(&old).len()..]));
        }
    }
}

/// The variable for the result of the last call: `range` for the first `Range`, and else `result`.
pub fn for_result(script: &Script, ty: &str) -> String {
    let own = Names::beside(std::iter::empty()).for_object(ty);
    let (short, mut names) = (shortened(&own), script.names.clone());
    let has_namesake = script.calls().any(|call| {
        call.variable.is_some() && call.result_type.as_deref().is_some_and(|other| other == ty)
    });
    if !has_namesake && names.fresh(&short) == short { short } else { names.fresh("result") }
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(char::is_numeric)
}

fn shortened(name: &str) -> String {
    let last_word = name.rfind(char::is_uppercase).map(|start| name[start..].to_lowercase());
    last_word.filter(|word| name.len() > LONGEST_NAME && word.len() > 2).unwrap_or(name.to_owned())
}

/// False if the new name is taken.
fn rename(script: &mut Script, old: &str, new: &str) -> bool {
    let text = |step: &Step| match step {
        Step::Line(line) => line.clone(),
        Step::Call(call) => call.java.clone(),
    };
    // A parameter of a stub has given its name back, but a variable must not clash with it.
    let lines: Vec<_> = script.steps.iter().map(text).collect();
    if old == new
        || words(&lines).any(|(word, _)| word.split('.').next() == Some(new))
        || script.names.clone().fresh(new) != new
    {
        return old == new;
    }
    script.names.fresh(new);
    script.names.release(old);
    let change = |java: &mut String| *java = renamed(java, old, new);
    for step in &mut script.steps {
        match step {
            Step::Line(line) => change(line),
            Step::Call(call) => {
                let operands = call.receiver.iter_mut().chain(&mut call.arguments);
                let operands = operands.map(|operand| &mut operand.java);
                operands.chain(&mut call.variable).chain([&mut call.java]).for_each(change);
            }
        }
    }
    true
}

fn renamed(java: &str, old: &str, new: &str) -> String {
    let word = |word: &str| match word.strip_prefix(old) {
        Some(rest) if !rest.starts_with(|c| c == '(' || (c != '.' && is_name_part(c))) => {
            format!("{new}{rest}")
        }
        _ => word.to_owned(),
    };
    in_code(java, |code| code.split_inclusive(|c| !is_name_part(c)).map(word).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_a_variable_spares_literals_methods_and_longer_names() {
        assert_eq!(
            renamed(r#"range.span(range, range2, Range.range(" range "), range())"#, "range", "it"),
            r#"it.span(it, range2, Range.range(" range "), range())"#
        );
    }

    #[test]
    fn only_a_long_name_is_cut_down_to_its_last_word() {
        assert_eq!(shortened("minMaxPriorityQueue"), "queue");
        assert_eq!(shortened("bankAccount"), "bankAccount");
    }
}
