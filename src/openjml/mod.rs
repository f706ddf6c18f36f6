//! Lets the real OpenJML decide which inputs are valid, with its runtime assertion checker (RAC) in
//! a JVM of its own.
//!
//! OpenJML compiles only copies of the sources, so the user's folders stay as they are. A JVM that
//! is stuck or dead is replaced, and never makes an input invalid.

mod caller;
mod compiler;
mod diagnostics;
mod installation;
mod process;
mod runrac;
mod verified;
mod workspace;

pub use runrac::runrac;
pub use verified::OpenJml;

use crate::error::setup_error;
use crate::input::Callable;
use crate::java::Program;
use crate::jvm::Launcher;
use crate::note::Note;
use anyhow::Result;
use caller::Caller;
use process::{Answer, Process, Setup};
use std::path::Path;
use std::sync::Arc;
use workspace::Workspace;

/// The most inputs in one request. If the JVM is lost, all of them are tried again one by one.
const MOST_AT_ONCE: usize = 256;

/// What OpenJML says of one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validity {
    Valid,
    /// A precondition is false or undefined. `call` is the number of calls before that one,
    /// counting each repetition.
    Invalid {
        call: usize,
    },
    /// The check did not end, ended the JVM, or could not run.
    Unknown,
}

/// OpenJML's runtime assertion checker: the classes that it has compiled, and a JVM to run them.
pub struct Rac<'a> {
    /// `None` once the JVM is lost, or after each input with `per_input`. The next input starts a
    /// new one.
    process: Option<Process>,
    compiled: Compiled,
    launcher: &'a Launcher,
    per_input: bool,
}

struct Compiled {
    setup: Setup,
    /// Set if OpenJML has a JDK of its own, which must then run the classes.
    launcher: Option<Launcher>,
    _workspace: Workspace,
}

impl<'a> Rac<'a> {
    /// Compiles the `jml/` folder of a JMLKelinci project, for [`Self::accepts_arguments`].
    pub fn for_project(
        openjml: &OpenJml,
        launcher: &'a Launcher,
        jml_folder: &Path,
        options: Vec<String>,
        per_input: bool,
    ) -> Result<(Self, Vec<Note>)> {
        let mut workspace = Workspace::new(launcher)?;
        workspace.add_folder(jml_folder)?;
        Self::build(openjml, launcher, workspace, &[], Vec::new(), options, per_input)
    }

    /// Compiles a program with a caller for each callable, for [`Self::judge`]. The class path
    /// holds the libraries, as absolute paths.
    pub fn for_sources(
        openjml: &OpenJml,
        launcher: &'a Launcher,
        program: &Program,
        callables: &[Arc<Callable>],
        class_path: &[String],
        options: Vec<String>,
        per_input: bool,
    ) -> Result<(Self, Vec<Note>)> {
        let mut workspace = Workspace::new(launcher)?;
        let callers: Vec<_> =
            callables.iter().filter_map(|callable| Caller::of(program, callable)).collect();
        workspace.add_program(program, &callers)?;
        Self::build(openjml, launcher, workspace, class_path, callers, options, per_input)
    }

    fn build(
        openjml: &OpenJml,
        launcher: &'a Launcher,
        workspace: Workspace,
        libraries: &[String],
        callers: Vec<Caller>,
        options: Vec<String>,
        per_input: bool,
    ) -> Result<(Self, Vec<Note>)> {
        let compilation = openjml.compiler.compile(&workspace, libraries)?;
        if !compilation.succeeded {
            return Err(diagnostics::compile_failure(&compilation.output, &workspace.copies));
        }
        let setup = Setup::new(&workspace, &openjml.runtime_jar, libraries, callers, options);
        let own_launcher = openjml.jdk.clone().map(Launcher::new).transpose()?;
        let mut process = Process::start(own_launcher.as_ref().unwrap_or(launcher), &setup)?;
        let refusals = process.prepare(&workspace.class_names())?;

        let mut notes = diagnostics::unrunnable_clauses(&compilation.output, &workspace.copies);
        notes.extend(diagnostics::refusal_notes(&refusals, &workspace.copies));
        notes.sort();
        notes.dedup();
        let compiled = Compiled { setup, launcher: own_launcher, _workspace: workspace };
        Ok((Self { process: Some(process), compiled, launcher, per_input }, notes))
    }

    /// Runs a class's `main`, and tells whether it threw nothing. A `main` that exits or hangs
    /// counts as accepting its arguments.
    pub fn accepts_arguments(&mut self, main_class: &str, arguments: &[String]) -> Result<bool> {
        match self.ask(|process| process.run_main(main_class, arguments))? {
            Some(Answer::Accepted) | None => Ok(true),
            Some(Answer::Rejected) => Ok(false),
            Some(Answer::Unusable(error)) => Err(setup_error(
                format!("{main_class} does not run as OpenJML compiled it: {error}"),
                "jml/ must hold its source, with a `main`; after a VerifyError, rewrite the clause that the note names",
            )),
        }
    }

    /// One verdict for each input. The precondition of an input's last call is checked, but that
    /// call is not made.
    pub fn judge(&mut self, encoded_inputs: &[&[u8]]) -> Result<Vec<Validity>> {
        let mut verdicts = Vec::with_capacity(encoded_inputs.len());
        let mut suspects_end = 0;
        while verdicts.len() < encoded_inputs.len() {
            let start = verdicts.len();
            let most = if self.per_input || start < suspects_end { 1 } else { MOST_AT_ONCE };
            let inputs = &encoded_inputs[start..encoded_inputs.len().min(start + most)];
            match self.ask(|process| process.judge(inputs))? {
                Some(given) => verdicts.extend(given),
                None if inputs.len() == 1 => verdicts.push(Validity::Unknown),
                None => suspects_end = start + inputs.len(),
            }
        }
        Ok(verdicts)
    }

    /// Asks the JVM, starting one if need be. It is kept only if it has answered and may be reused.
    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Process) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let answer = question(&mut process)?;
        self.process = (answer.is_some() && !self.per_input).then_some(process);
        Ok(answer)
    }

    fn start(&self) -> Result<Process> {
        Process::start(
            self.compiled.launcher.as_ref().unwrap_or(self.launcher),
            &self.compiled.setup,
        )
    }
}

#[cfg(test)]
mod slow_tests;
