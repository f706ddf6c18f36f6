//! For `--checker openjml`: OpenJML's runtime checker decides which inputs are valid.

use crate::error::setup_error;
use crate::note::{CampaignNote, Note};
use crate::openjml::{OpenJml, Rac, Validity};
use crate::progress;
use crate::project::{Layout, Project};
use crate::sync::lock;
use crate::worker::ExternalChecker;
use anyhow::Result;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

const AT_ONCE: usize = 256;

/// One checking process serves all workers.
pub struct OpenJmlChecker<'a> {
    rac: Mutex<Rac<'a>>,
    /// How many inputs are judged before the clock is looked at again.
    at_once: usize,
    undecided: AtomicU64,
}

impl<'a> OpenJmlChecker<'a> {
    /// Also gives notes on the clauses that OpenJML cannot run.
    pub fn start(
        openjml: &OpenJml,
        project: &'a Project,
        layout: &Layout,
        per_input: bool,
    ) -> Result<(Self, Vec<Note>)> {
        let _step = progress::step("Compiling with OpenJML");
        let (launcher, callables) = (&project.executable.launcher, &project.targets.callables);
        let options = project.executable.guard_and_user_options();
        let (rac, notes) = match &layout.stubs {
            Some(folder) => Rac::for_project(openjml, launcher, folder, options, per_input)?,
            None if layout.driver.is_some() => {
                let cause = "--checker openjml has nothing to decide: every input is valid for a plain driver";
                return Err(setup_error(
                    cause,
                    "leave it out, or give the folder that holds src/ and jml/",
                ));
            }
            None if layout.is_compiled => {
                let cause = "--checker openjml has nothing to decide: class files hold no JML";
                return Err(setup_error(cause, "leave it out, or give the sources"));
            }
            None => Rac::for_sources(
                openjml,
                launcher,
                &project.program,
                callables,
                &project.libraries,
                options,
                per_input,
            )?,
        };
        let at_once = if per_input { 1 } else { AT_ONCE };
        Ok((Self { rac: Mutex::new(rac), at_once, undecided: AtomicU64::new(0) }, notes))
    }

    /// Says how often OpenJML gave no answer, if ever.
    pub fn closing_note(&self) -> Option<Note> {
        let inputs = self.undecided.load(Ordering::Relaxed);
        (inputs > 0).then(|| Note::new(CampaignNote::OpenJmlUndecided { inputs }, None))
    }
}

impl ExternalChecker for OpenJmlChecker<'_> {
    fn count_valid_calls(&self, inputs: &[&[u8]]) -> Result<Vec<Option<usize>>> {
        let verdicts = lock(&self.rac).judge(&inputs[..inputs.len().min(self.at_once)])?;
        let count = |verdict| match verdict {
            Validity::Valid => Some(usize::MAX),
            Validity::Invalid { call } => Some(call),
            Validity::Unknown => {
                self.undecided.fetch_add(1, Ordering::Relaxed);
                None
            }
        };
        Ok(verdicts.into_iter().map(count).collect())
    }

    fn admits_arguments(&self, main_class: &str, arguments: &[String]) -> Result<bool> {
        lock(&self.rac).accepts_arguments(main_class, arguments)
    }
}
