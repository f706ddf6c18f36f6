//! OpenJML as the workers' referee.

use super::lock;
use crate::error::setup_error;
use crate::note::{Note, NoteKind};
use crate::project::{Layout, Project};
use crate::rac::{OpenJml, Rac, Verdict};
use crate::worker::Referee;
use anyhow::Result;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// One checking process serves all workers.
pub struct OpenJmlReferee<'a> {
    rac: Mutex<Rac<'a>>,
    undecided: AtomicU64,
}

impl<'a> OpenJmlReferee<'a> {
    /// The notes tell which clauses OpenJML cannot run.
    pub fn start(
        openjml: &OpenJml,
        project: &'a Project,
        layout: &Layout,
        per_input: bool,
    ) -> Result<(Self, Vec<Note>)> {
        let (launcher, callables) = (&project.image.launcher, &project.targets.callables);
        let (rac, notes) = match &layout.stubs {
            Some(folder) => Rac::for_project(openjml, launcher, folder, per_input)?,
            None if layout.driver.is_some() => {
                let cause = "--checker openjml has nothing to decide: every input is valid for a plain driver";
                return Err(setup_error(
                    cause,
                    "leave it out, or give the folder that holds src/ and jml/",
                ));
            }
            None => Rac::for_sources(
                openjml,
                launcher,
                &project.program,
                callables,
                &project.libraries,
                per_input,
            )?,
        };
        Ok((Self { rac: Mutex::new(rac), undecided: AtomicU64::new(0) }, notes))
    }

    /// Says how often OpenJML gave no answer, if ever.
    pub fn closing_note(&self) -> Option<Note> {
        let calls = self.undecided.load(Ordering::Relaxed);
        let message = format!(
            "OpenJML could not judge {calls} calls, which the embedded checker judged instead"
        );
        (calls > 0).then(|| Note::new(NoteKind::Unchecked, None, message))
    }
}

impl Referee for OpenJmlReferee<'_> {
    fn admits_call(&self, input: &[u8], call: usize) -> Result<Option<bool>> {
        Ok(match lock(&self.rac).judge(&[input])?[..] {
            [Verdict::Valid] => Some(true),
            [Verdict::Invalid { call: first_invalid }] => Some(call < first_invalid),
            _ => {
                self.undecided.fetch_add(1, Ordering::Relaxed);
                None
            }
        })
    }

    fn admits_arguments(&self, main_class: &str, arguments: &[String]) -> Result<bool> {
        lock(&self.rac).accepts_arguments(main_class, arguments)
    }
}
