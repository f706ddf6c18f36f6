//! The table of findings with which a command ends, and what it says of the accepted ones.

use super::text::{counted, fitted, print, printable};
use crate::finding::{Finding, FindingCause};
use crate::java::simple_name;
use crate::store::{ACCEPTED_FILE, Acceptance};
use console::{Alignment, measure_text_width, pad_str, style};

const MOST_ROWS: usize = 30;
const MOST_UNSEEN: usize = 10;

/// A single finding has been shown in full, and needs no table.
pub fn print_overview(findings: &[Finding], shows_all: bool) {
    if findings.len() < 2 {
        return;
    }
    let shown = &findings[..findings.len().min(if shows_all { usize::MAX } else { MOST_ROWS })];
    let rows: Vec<_> = shown.iter().map(|it| (it, place(it))).collect();
    let width = rows.iter().map(|(_, place)| measure_text_width(place)).max().unwrap_or(0);
    print(&style("Findings, in order of worth; `jmlfuzz replay ID` shows one:").bold().to_string());
    for (finding, place) in rows {
        let (id, place) = (style(&finding.id).dim(), pad_str(&place, width, Alignment::Left, None));
        let copies = (!finding.also_at.is_empty())
            .then(|| format!("(and {}) ", counted(finding.also_at.len(), "overload")));
        let what = printable(&in_short(&finding.cause));
        print(&fitted(&format!("  {id}  {place}  {}{what}", copies.unwrap_or_default())));
    }
    if shown.len() < findings.len() {
        let more = findings.len() - shown.len();
        print(&format!("  and {more} more, which --verbose and `jmlfuzz report` show"));
    }
}

fn place(finding: &Finding) -> String {
    printable(finding.location.to_string().rsplit('/').next().unwrap_or_default())
}

fn in_short(cause: &FindingCause) -> String {
    match cause {
        FindingCause::Exception { thrown, .. } => {
            thrown.to_string().replacen(&thrown.class, &simple_name(&thrown.class), 1)
        }
        _ => cause.to_string(),
    }
}

pub fn print_unseen(unseen: &[Acceptance], shows_all: bool) {
    if unseen.is_empty() {
        return;
    }
    print(&format!(
        "Accepted, and no longer seen; if it is fixed, delete its line in {ACCEPTED_FILE}:"
    ));
    let (shown, rest) =
        unseen.split_at(if shows_all { unseen.len() } else { unseen.len().min(MOST_UNSEEN) });
    for Acceptance { id, about, .. } in shown {
        print(&fitted(&format!("  {id}  {}", printable(about))));
    }
    if !rest.is_empty() {
        print(&format!("  and {}", rest.iter().map(|it| &*it.id).collect::<Vec<_>>().join(" ")));
    }
}
