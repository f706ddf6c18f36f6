//! What `suggest` proposes, for the terminal and as `suggestions.json`.

use super::terminal::statements;
use super::text::{counted, grouped, print, printable};
use crate::java::Location;
use crate::store::FORMAT;
use crate::suggest::{Call, Suggestion};
use console::style;
use serde_json::json;

pub fn suggestions_json(suggestions: &[Suggestion]) -> String {
    format!("{:#}\n", json!({ "format": FORMAT, "suggestions": suggestions }))
}

pub fn print_suggestions(suggestions: &[Suggestion]) {
    for suggestion in suggestions {
        print(&describe(suggestion).join("\n"));
    }
    let clauses = suggestions.iter().filter(|it| it.requires.is_some()).count();
    print(&match suggestions.len() {
        0 => "No saved input throws an exception or is refused, so there is nothing to suggest."
            .to_owned(),
        methods => format!(
            "{} for {} with exceptions or refusals",
            counted(clauses, "clause"),
            counted(methods, "method")
        ),
    });
}

fn describe(it: &Suggestion) -> Vec<String> {
    let location = Location { file: it.file.clone(), line: it.line };
    let mut lines = vec![format!(
        "{}: {}",
        style(printable(&location.to_string())).bold(),
        printable(&it.method)
    )];
    let mut add = |text: String, call: Option<&Call>| {
        lines.push(format!("    {text}"));
        lines.extend(
            call.iter().flat_map(|call| statements(&call.java)).map(|it| format!("    {it}")),
        );
    };
    let failure = |call: &Call| printable(call.failure.as_deref().unwrap_or_default());
    let Some(requires) = &it.requires else {
        let example = it.keeps_out.as_ref().map(|call| format!("; this gives {}:", failure(call)));
        add(
            format!(
                "no clause: {}{}",
                it.why_none.unwrap_or_default(),
                example.unwrap_or_default()
            ),
            it.keeps_out.as_ref(),
        );
        return [lines, vec![String::new()]].concat();
    };
    add(style(printable(&format!("//@ requires {requires};"))).green().bold().to_string(), None);
    if let Some(call) = &it.keeps_out {
        add(format!("keeps out {}, as in:", failure(call)), Some(call));
    }
    match &it.lets_through {
        Some(call) => add(
            style(format!("still lets through {}, as in:", failure(call))).yellow().to_string(),
            Some(call),
        ),
        None => add(
            format!(
                "lets no exception through in {}",
                counted(it.valid_calls, "distinct valid call")
            ),
            None,
        ),
    }
    let passing = grouped(it.passing_calls as u64);
    match it.passing_calls_shut_out {
        0 => add(format!("shuts out none of {passing} calls that pass"), None),
        count => {
            let example = if it.shuts_out.is_some() { ", as in:" } else { "" };
            let text = format!(
                "needlessly shuts out {} of {passing} calls that pass{example}",
                grouped(count as u64)
            );
            add(style(text).yellow().to_string(), it.shuts_out.as_ref());
        }
    }
    [lines, vec![String::new()]].concat()
}
