//! The table of results.

use crate::common::print_header;
use crate::common::tools::{Mutants, Share};
use crate::generate::Generation;
use crate::score::Score;

pub struct Row<'a> {
    pub class: &'a str,
    /// None if jmlfuzz failed.
    pub generation: Option<Generation>,
    /// None if there are no tests that compile and pass.
    pub score: Option<Score>,
}

enum Figure {
    Share(Share),
    Count(usize),
    Seconds(f64),
}

type Column = (&'static str, fn(&Row<'_>) -> Option<Figure>);

const ALWAYS: [Column; 6] = [
    ("Branches, tests", |row| Some(Figure::Share(row.score.as_ref()?.branches))),
    ("Branches, run", |row| Some(Figure::Share(row.generation.as_ref()?.branches))),
    ("Targets called", |row| Some(Figure::Share(row.generation.as_ref()?.targets))),
    ("Tests", |row| Some(Figure::Count(row.score.as_ref()?.tests))),
    ("`run`", |row| Some(Figure::Seconds(row.generation.as_ref()?.run_seconds))),
    ("`junit`", |row| Some(Figure::Seconds(row.generation.as_ref()?.junit_seconds))),
];

const FROM_PIT: [Column; 2] = [
    ("Mutants detected", |row| Some(Figure::Share(row.score.as_ref()?.mutants?.detected()))),
    ("Without timeouts", |row| {
        let Mutants { killed, exhausting, all } = row.score.as_ref()?.mutants?;
        Some(Figure::Share([killed, all - exhausting]))
    }),
];

impl Figure {
    /// None for a share of nothing, such as the branches of a class that has none.
    fn value(&self) -> Option<f64> {
        match *self {
            Self::Share([part, whole]) => (whole > 0).then(|| 100.0 * part as f64 / whole as f64),
            Self::Count(count) => Some(count as f64),
            Self::Seconds(seconds) => Some(seconds),
        }
    }

    fn unit(&self) -> &'static str {
        match self {
            Self::Share(_) => "%",
            Self::Count(_) => "",
            Self::Seconds(_) => " s",
        }
    }

    fn text(&self) -> String {
        match (self, self.value()) {
            (Self::Share([part, whole]), Some(share)) => format!("{part}/{whole} ({share:.0}%)"),
            (Self::Share(_), None) => "0/0".to_owned(),
            (Self::Count(count), _) => count.to_string(),
            (Self::Seconds(seconds), _) => format!("{seconds:.1} s"),
        }
    }
}

pub fn print(rows: &[Row<'_>], has_mutants: bool) {
    let columns = [&ALWAYS[..], if has_mutants { &FROM_PIT } else { &[] }].concat();
    let titles = columns.iter().map(|(title, _)| *title);
    print_header(&["Class"].into_iter().chain(titles).collect::<Vec<_>>());
    for row in rows {
        let cell = |(_, read): &Column| read(row).map_or("failed".to_owned(), |it| it.text());
        let cells: Vec<_> = columns.iter().map(cell).collect();
        println!("| {} | {} |", crate::simple_name(row.class), cells.join(" | "));
    }
    let means: Vec<_> = columns.iter().map(|(_, read)| mean(rows.iter().map(read))).collect();
    println!("| Mean of {} | {} |", rows.len(), means.join(" | "));
}

/// A class that has failed counts as 0%, and is left out of the mean of counts and times.
fn mean(figures: impl Iterator<Item = Option<Figure>>) -> String {
    let figures: Vec<_> = figures.collect();
    let Some(any) = figures.iter().flatten().next() else { return "failed".to_owned() };
    let for_failed = matches!(any, Figure::Share(_)).then_some(0.0);
    let values = figures.iter().filter_map(|it| it.as_ref().map_or(for_failed, Figure::value));
    let values: Vec<_> = values.collect();
    format!("{:.1}{}", values.iter().sum::<f64>() / values.len().max(1) as f64, any.unit())
}
