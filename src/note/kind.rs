//! The kinds of note, as `summary.json` and `--fail-on` name them.
//!
//! `docs/findings.md` says what each means. A doc comment on a variant would show in `--help`.

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    clap::ValueEnum,
    strum::IntoStaticStr,
    strum::EnumString,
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
    Refused,
    Blocked,
    Flaky,
    Disagreement,
    NoValidInput,
    Unsolved,
}

impl NoteKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
