//! A measurement of each subject under each tool and seed, and its tables in Markdown.

use anyhow::Result;
use tempfile::TempDir;

use crate::Options;
use crate::common::print_header;
use crate::rig::Rig;
use crate::subject::Subject;
use crate::tool::{Tool, Trial};

pub struct Table<Sample> {
    pub tools: Vec<Tool>,
    /// For each subject, the samples of each tool.
    rows: Vec<(&'static str, Vec<Vec<Sample>>)>,
    method: String,
}

impl<Sample> Table<Sample> {
    pub fn measure(
        rig: &Rig,
        options: &Options,
        subjects: &[Subject],
        seconds: u32,
        sample: fn(&Rig, Tool, Trial<'_>) -> Result<Sample>,
    ) -> Result<Self> {
        let seconds = options.seconds.map_or(seconds, Into::into);
        let (mut rows, mut tools) = (Vec::new(), options.tools.clone());
        // The harnesses of classes take bytes, and Zest is there for its typed arguments.
        tools.retain(|&tool| tool != Tool::Zest || !subjects.iter().all(Subject::has_objects));
        for subject in subjects.iter().filter(|subject| options.wants(subject.name)) {
            let classes = TempDir::new()?;
            rig.provide(subject, classes.path())?;
            let mut row: Vec<_> = tools.iter().map(|_| Vec::new()).collect();
            // The tools take turns, so that a change in the machine's load hits them alike.
            // Seeds start at 1, since libFuzzer takes 0 to mean "pick one".
            for seed in 1..=options.seeds.get() {
                eprintln!("measuring {}, seed {seed}", subject.name);
                for (&tool, samples) in tools.iter().zip(&mut row) {
                    let (classes, folder) = (classes.path(), TempDir::new()?);
                    let trial = Trial { subject, classes, folder: folder.path(), seed, seconds };
                    samples.push(sample(rig, tool, trial)?);
                }
            }
            rows.push((subject.name, row));
        }
        let method = format!("median and range of {} seeds, {seconds} s each", options.seeds);
        Ok(Self { tools, rows, method })
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Vec<Sample>]> {
        self.rows.iter().map(|(_, row)| &row[..])
    }

    pub fn print(&self, title: &str, cell: impl Fn(&[Sample]) -> String) {
        println!("\n{title} ({}):\n", self.method);
        let titles: Vec<_> = self.tools.iter().map(|tool| tool.title()).collect();
        print_header(
            &[""].into_iter().chain(titles.iter().map(String::as_str)).collect::<Vec<_>>(),
        );
        for (name, row) in &self.rows {
            let cells: Vec<_> = row.iter().map(|samples| cell(samples)).collect();
            println!("| `{name}` | {} |", cells.join(" | "));
        }
    }
}
