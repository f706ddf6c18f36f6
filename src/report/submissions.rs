//! The one table of `run --each`, for the terminal and as CSV.

use super::text::{fitted, print, printable};
use anyhow::Result;
use console::{Alignment, measure_text_width, pad_str, style};

const HEADINGS: [&str; 9] = [
    "submission",
    "verdict",
    "findings",
    "notes",
    "branches_covered",
    "branches",
    "valid_runs",
    "output",
    "detail",
];

/// What came of one submission.
#[derive(Default)]
pub struct Submission {
    pub name: String,
    pub verdict: &'static str,
    pub findings: usize,
    pub notes: usize,
    /// Those that were covered, and all.
    pub branches: (u64, u64),
    pub valid_runs: u64,
    /// Its own output folder.
    pub output: String,
    /// Its first finding, or why it was not judged.
    pub detail: String,
}

pub fn print_submissions(submissions: &[Submission]) {
    let row = |it: &Submission| {
        let (branches, detail) = (
            format!("{}/{}", it.branches.0, it.branches.1),
            it.detail.split_whitespace().collect::<Vec<_>>(),
        );
        [&it.name, it.verdict, &it.findings.to_string(), &branches, &detail.join(" ")]
            .map(printable)
    };
    let heading = ["submission", "verdict", "findings", "branches", ""].map(str::to_owned);
    let rows: Vec<_> = [heading].into_iter().chain(submissions.iter().map(row)).collect();
    let width =
        |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths = [0, 1, 2, 3].map(width);
    for (index, row) in rows.iter().enumerate() {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| pad_str(cell, width, Alignment::Left, None));
        let line =
            fitted(format!("{}  {}", cells.collect::<Vec<_>>().join("  "), row[4]).trim_end());
        print(&if index == 0 { style(line).dim().to_string() } else { line });
    }
}

pub fn submissions_csv(submissions: &[Submission]) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(HEADINGS)?;
    for it in submissions {
        let [name, output, detail] = [&it.name, &it.output, &it.detail].map(|text| as_text(text));
        csv.serialize((
            name,
            it.verdict,
            it.findings,
            it.notes,
            it.branches.0,
            it.branches.1,
            it.valid_runs,
            output,
            detail,
        ))?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// Whether a file is an earlier table, which may be replaced.
pub fn is_table(text: &str) -> bool {
    text.starts_with(&HEADINGS.join(","))
}

/// A spreadsheet takes a cell for a formula, a number or a date unless it starts with a letter. An
/// apostrophe before it says that it is text.
fn as_text(text: &str) -> String {
    let text = text.lines().map(printable).collect::<Vec<_>>().join("\n");
    let is_plain = text.chars().next().is_none_or(|first| first.is_alphabetic() || first == '/');
    if is_plain { text } else { format!("'{text}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_of_text_becomes_a_formula_or_a_number() {
        let row = |name: &str| Submission {
            name: name.to_owned(),
            verdict: "clean",
            detail: "a, \"b\"\n=c".to_owned(),
            ..Submission::default()
        };
        let names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "émile"];
        let csv = submissions_csv(&names.map(row)).unwrap();
        assert!(is_table(&csv));
        let rows: Vec<_> =
            csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
        let cells: Vec<_> = rows.iter().map(|row| &row[0]).collect();
        assert_eq!(cells, ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "'007", "émile"]);
        assert_eq!(&rows[0][8], "a, \"b\"\n=c");
    }
}
