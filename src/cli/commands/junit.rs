//! `jmlfuzz junit`

use crate::campaign::{Rerunner, Shrinking};
use crate::cli::Exit;
use crate::cli::args::earlier;
use crate::cli::args::program::Ready;
use crate::junit::{Exporter, Only, Version, version_in_use, write_suite};
use crate::progress;
use crate::report::{print_export, print_other_junit, print_suite};
use crate::store::Register;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Where tests go outside a Maven or Gradle project, within the output folder.
const DEFAULT_FOLDER: &str = "junit";

#[derive(clap::Args)]
pub struct Arguments {
    /// The source folder for the tests [default: the project's test folder, or fuzzer-out/junit]
    #[arg(long, value_name = "DIR")]
    dest: Option<PathBuf>,

    /// The version of JUnit that the tests are for
    #[arg(long, value_name = "VERSION", default_value = "5")]
    junit: Version,

    /// Write only one kind of test
    #[arg(long, value_name = "KIND")]
    only: Option<Only>,

    #[command(flatten)]
    common: earlier::Arguments,
}

pub fn run(Arguments { dest, junit, only, common }: &Arguments) -> Result<Exit> {
    let (files, register) = (common.files(None)?, &Register::read(&common.outcome.output)?);
    common.with_program(&files, |ready, live| {
        let Ready { project, workers, known, .. } = *ready;
        let inputs: Vec<_> =
            files.iter().filter_map(|file| file.decode(&project.targets)).collect();
        let of_findings = files.iter().filter(|file| file.is_of_finding);
        let once_failing =
            &of_findings.filter_map(|file| file.decode(&project.targets)).collect::<Vec<_>>();
        let timeout = common.program.timeout;
        let rerunner = Rerunner {
            project,
            workers,
            timeout,
            shrinking: Shrinking::BRIEF,
            store: None,
            register,
        };
        let mut rerun = rerunner.rerun(&inputs, Vec::new(), live)?;
        rerun.note_untested(project);
        let trying = progress::step("Trying tests");
        let mut notes = rerun.notes.clone();
        notes.extend(common.notes_on_open_findings(project)?);
        let suites = Exporter { project, workers, rerun: &rerun, once_failing, only: *only }
            .suites(&mut notes)?;
        drop(trying);
        notes.extend(ready.closing_note());
        let fallback = common.outcome.output.join(DEFAULT_FOLDER);
        let mut roots = BTreeSet::new();
        for suite in &suites {
            let own = || project.test_folder(&project.program.classes[suite.class].binary_name);
            let root = dest.as_deref().or_else(own).unwrap_or(&fallback);
            if let Some(written) = write_suite(project, suite, *junit, *only, root)? {
                print_suite(suite, &written);
                roots.insert(root);
            }
        }
        print_export(&rerun, files.len() - inputs.len(), &suites, (&notes, live.verbosity));
        for root in roots {
            if let Some(other) = version_in_use(root).filter(|other| other != junit) {
                print_other_junit(root, other);
            }
        }
        Ok(common.outcome.exit(&[], &[known, &notes].concat(), !rerun.valid.is_empty()))
    })
}
