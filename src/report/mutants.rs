//! The survivors and the scores of `mutate`, as the terminal shows them.

use super::columns::side_by_side;
use super::text::{counted, print, printable};
use crate::campaign::{Counts, MutationScore, Survivor};
use console::style;

/// Without `--verbose`, only so many survivors are shown in full, and so many methods listed.
const MOST_SURVIVORS: usize = 12;
const MOST_METHODS: usize = 40;

pub fn print_mutants(mutants: &MutationScore, shows_all: bool) {
    let (most_survivors, most_methods) =
        if shows_all { (usize::MAX, usize::MAX) } else { (MOST_SURVIVORS, MOST_METHODS) };
    print("");
    for survivor in mutants.survivors.iter().take(most_survivors) {
        print(&describe(survivor));
    }
    let mut methods: Vec<_> = mutants.methods.iter().collect();
    methods.sort_by(|a, b| a.counts.score.unwrap_or(2.0).total_cmp(&b.counts.score.unwrap_or(2.0)));
    if !methods.is_empty() {
        print(&style("score  killed  survived  alike  method").dim().to_string());
    }
    for method in methods.iter().take(most_methods) {
        let Counts { killed, survived, alike, score, .. } = method.counts;
        let name = printable(&method.place.method);
        print(&format!("{:>5}  {killed:>6}  {survived:>8}  {alike:>5}  {name}", percentage(score)));
    }
    if mutants.survivors.len() > most_survivors || methods.len() > most_methods {
        print("--verbose shows all survivors and methods, and summary.json lists them.");
    }
    let untried = if mutants.untried > 0 {
        format!("; {} more were not tried", mutants.untried)
    } else {
        String::new()
    };
    print(&format!("{}{untried}", style(describe_counts(&mutants.counts)).bold()));
}

/// As in "9 mutants: 6 killed, 2 survived, 1 alike; score 75%".
pub fn describe_counts(counts: &Counts) -> String {
    let Counts { total, killed, survived, alike, unreached, obscured, score } = *counts;
    let doubts =
        [(unreached, "never reached"), (obscured, "with inputs that fail in the original too")];
    let doubts: Vec<_> =
        doubts.iter().filter(|it| it.0 > 0).map(|(count, why)| format!("{count} {why}")).collect();
    let doubts =
        if doubts.is_empty() { String::new() } else { format!(" ({})", doubts.join(", ")) };
    let score = score.map(|_| format!("; score {}", percentage(score))).unwrap_or_default();
    format!(
        "{}: {killed} killed, {survived} survived, {alike} alike{doubts}{score}",
        counted(total, "mutant")
    )
}

/// Rounded down, so that 100% means that none has survived.
fn percentage(score: Option<f64>) -> String {
    score.map_or("-".to_owned(), |score| format!("{}%", (100.0 * score + 1e-9).floor()))
}

fn describe(
    Survivor { place, change, source_line, java, original, mutant, message }: &Survivor,
) -> String {
    let location = style(printable(&place.location().to_string())).bold();
    let number = style(format!("{} |", place.line.unwrap_or(0))).dim();
    let mut lines = vec![
        format!("{location}: {}", style(printable(&format!("survived: {change}"))).yellow().bold()),
        format!("    {number} {}", printable(source_line)),
    ];
    let sides = [original, mutant].map(|outcome| [&java[..], &[format!("// {outcome}")]].concat());
    lines.extend(side_by_side(&sides, ["original", "mutant"]));
    lines.push(format!("    no clause notices that {}\n", printable(message)));
    lines.join("\n")
}
