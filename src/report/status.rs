//! The output of `jmlfuzz status`: a table of the nodes, and their findings.

use super::notes::describe_note;
use super::text::{amount, counted, printable, share};
use crate::store::{FindingState, Life, MERGED_NODE, Node, Record, Register, Survey, now};
use console::{Alignment, measure_text_width, pad_str, style};
use std::time::Duration;

const HEADINGS: [&str; 10] = [
    "node", "state", "host", "workers", "fuzzed", "runs", "runs/s", "valid", "branches", "findings",
];

/// This many columns hold text. The others hold numbers, and are aligned to the right.
const TEXT_COLUMNS: usize = 3;

pub fn describe_status(survey: &Survey, register: &Register) -> String {
    // The node `merged` is left out, since it repeats what the others have counted.
    let is_alone = survey.nodes.len() == 1;
    let nodes: Vec<_> =
        survey.nodes.iter().filter(|node| is_alone || node.name != MERGED_NODE).collect();
    let rows = std::iter::once(HEADINGS.map(str::to_owned))
        .chain(nodes.iter().map(|node| row(node, register)));
    let mut lines = table(&rows.collect::<Vec<_>>());
    let records = survey.records();
    let listed = records.iter().filter(|record| record.state != FindingState::Changed);
    let listed: Vec<_> =
        listed.map(|record| describe_record(record, register.accepts(record))).collect();
    lines.extend((!listed.is_empty()).then(|| format!("\n{}", listed.join("\n"))));
    lines.extend(survey.notes.iter().map(describe_note));

    let open = records.iter().filter(|it| it.state.is_open() && !register.accepts(it)).count();
    let running = nodes.iter().filter(|node| node.life == Life::Running).count();
    lines.push(format!(
        "\n{} ({running} running), {} runs, {} open, {} fixed",
        counted(nodes.len(), "node"),
        amount(nodes.iter().map(|node| node.status.runs as f64).sum()),
        counted(open, "finding"),
        records.iter().filter(|record| record.state == FindingState::Fixed).count(),
    ));
    lines.join("\n")
}

pub fn describe_record(record: &Record, is_accepted: bool) -> String {
    let state = match record.state {
        FindingState::Open | FindingState::Unfit if is_accepted => style("accepted").dim(),
        FindingState::Open => style("open").red().bold(),
        FindingState::Fixed => style("fixed").green().bold(),
        FindingState::Changed => style("changed").dim(),
        FindingState::Unfit => style("open, but no longer fits").yellow(),
        FindingState::Dismissed => style("dismissed").dim(),
    };
    let what = format!("{} (finding {})", record.message, record.id);
    format!("{}: {state}: {}", printable(&record.location().to_string()), printable(&what))
}

fn row(node: &Node, register: &Register) -> [String; HEADINGS.len()] {
    let status = &node.status;
    let ago = span(now().saturating_sub(status.updated) as f64);
    let state = match node.life {
        Life::Running => style("running".to_owned()).green(),
        Life::Finished if status.was_stopped => style(format!("stopped {ago} ago")).yellow(),
        Life::Finished => style(format!("finished {ago} ago")),
        Life::Died => style(format!("died {ago} ago")).red().bold(),
    };
    let known = |text: String| if node.is_afl { "-".to_owned() } else { text };
    let branches = |name| node.summary["branches"][name].as_u64();
    let branches = branches("covered").zip(branches("total"));
    [
        if node.is_afl { format!("{} (AFL)", node.name) } else { node.name.clone() },
        state.to_string(),
        known(printable(&status.host)),
        status.workers.to_string(),
        span(status.seconds),
        amount(status.runs as f64),
        amount(status.runs as f64 / status.seconds.max(1e-3)),
        known(share(status.valid_runs, status.runs)),
        branches.map_or_else(|| "-".to_owned(), |(covered, total)| format!("{covered}/{total}")),
        known(
            node.records
                .iter()
                .filter(|it| it.state.is_open() && !register.accepts(it))
                .count()
                .to_string(),
        ),
    ]
}

/// As `2days 3h` or `45s`.
fn span(seconds: f64) -> String {
    let text = humantime::format_duration(Duration::from_secs(seconds.round() as u64)).to_string();
    text.split(' ').take(2).collect::<Vec<_>>().join(" ")
}

fn table(rows: &[[String; HEADINGS.len()]]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths: Vec<_> = (0..HEADINGS.len()).filter_map(width).collect();
    let line = |row: &[String; HEADINGS.len()]| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let side = if column < TEXT_COLUMNS { Alignment::Left } else { Alignment::Right };
            pad_str(cell, widths[column], side, None)
        });
        cells.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect()
}
