//! An explanation in words, for the terminal and the report.

use super::text::{grouped, share};
use crate::explain::{ArgumentRole, Explanation, Shape, Tally};

pub fn describe_explanation(explanation: &Explanation) -> Vec<String> {
    let mut lines: Vec<_> = explanation.shapes.iter().flat_map(shape).collect();
    for call in &explanation.calls {
        lines.push(match call.is_needed {
            Some(true) => format!("{}: pinned, the failure needs this call", call.name),
            Some(false) => format!("{}: free, it fails without this call too", call.name),
            None => format!("{}:", call.name),
        });
        lines.extend(call.arguments.iter().flat_map(argument));
    }
    if lines.is_empty() && explanation.caveats.is_empty() {
        lines.push("It has no argument to vary, and no call to leave out.".to_owned());
    }
    lines.extend(explanation.caveats.iter().cloned());
    lines
}

fn shape(Shape { parameter, pattern, holding, lacking }: &Shape) -> [String; 3] {
    let failing = |tally: &Tally| match tally.valid() {
        0 => "no valid input was found".to_owned(),
        valid => format!(
            "{} of {} valid inputs fail, {} in this way",
            share(tally.same + tally.other, valid),
            grouped(valid),
            share(tally.same, valid),
        ),
    };
    [
        format!("pattern of {parameter}: {pattern}"),
        format!("  with it:    {}", failing(holding)),
        format!("  without it: {}", failing(lacking)),
    ]
}

fn argument(role: &ArgumentRole) -> Vec<String> {
    let (name, same, valid) = (&role.name, role.others.same, role.others.valid());
    let seen = match (&role.range, role.lengths) {
        (Some([least, most]), _) => format!(", seen from {least} to {most}"),
        (_, Some([least, most])) if least == most => format!(", all of length {least}"),
        (_, Some([least, most])) => format!(", seen with lengths from {least} to {most}"),
        _ => String::new(),
    };
    let others =
        format!("{} other valid value{}", grouped(valid), if valid == 1 { "" } else { "s" });
    let mut lines = vec![match same {
        _ if valid == 0 => format!("  {name}: pinned, no other valid value was found"),
        0 => format!("  {name}: pinned, it fails for none of {others}"),
        _ if same == valid => format!("  {name}: free, it fails for all of {others}{seen}"),
        _ => format!("  {name}: partly free, it fails for {} of {others}{seen}", grouped(same)),
    }];
    if role.free_elements.contains(&true) {
        let kinds = [(true, "free"), (false, "pinned")].into_iter();
        let kinds = kinds.filter(|(is_free, _)| role.free_elements.contains(is_free));
        let kinds = kinds
            .map(|(is_free, word)| format!("{word} at {}", runs(&role.free_elements, is_free)));
        lines.push(format!("    one element at a time: {}", kinds.collect::<Vec<_>>().join("; ")));
    }
    lines
}

/// As `0-3, 8`.
fn runs(flags: &[bool], wanted: bool) -> String {
    let indices: Vec<_> = (0..flags.len()).filter(|&at| flags[at] == wanted).collect();
    let runs = indices.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}
