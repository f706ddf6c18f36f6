//! The kinds of note, as `summary.json` and `--fail-on` name them.

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum NoteKind {
    Unchecked,
    Unconfirmed,
    IllDefined,
    Vacuous,
    Uninstrumented,
    Skipped,
    Slow,
    Memory,
    Assume,
    Blocked,
    Flaky,
    Disagreement,
    NoValidInput,
}

impl NoteKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
