//! The arguments that say what to build and how to check it, for each command that runs inputs.

use super::command;
use super::sources;
use crate::campaign::{CommandTarget, OpenJmlChecker, unchecked_parts};
use crate::error::setup_error;
use crate::grammar::Grammar;
use crate::note::Note;
use crate::openjml::OpenJml;
use crate::project::Revision;
use crate::project::{self, GrammarFor, Project};
use crate::project::{DRIVER_BYTES, LONGEST_INPUT};
use crate::report::{Live, print_notes};
use crate::store::{CheckOptions, Identity, Origin};
use crate::worker::{ExternalChecker, Workers};
use anyhow::Result;
use clap::value_parser;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, clap::Args)]
#[group(skip)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Arguments {
    #[command(flatten)]
    pub sources: sources::Arguments,

    /// Compare with this version: sources, a project, a jar, or a Git revision as REV or REV:PATH
    #[arg(long, value_name = "OLD", conflicts_with_all = ["driver", "command", "openjml"])]
    pub old: Option<PathBuf>,
    /// Give only the sentences of this grammar to a String or byte[] parameter, a driver or a command;
    /// repeatable
    #[arg(long, value_name = "[PARAMETER=]FILE")]
    grammar: Vec<String>,

    #[command(flatten)]
    pub command: command::Arguments,

    /// An argument for the JVMs that run the program; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,

    /// How long an input may run, without checks, before it is called a hang
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = parse_duration)]
    pub timeout: Duration,

    /// Allow this exception, and its subclasses, wherever no contract forbids it; repeatable
    #[arg(long, value_name = "CLASS")]
    allow_exception: Vec<String>,

    /// The most elements in an array, characters in a string, or bytes for a driver [default:
    /// 1024; for a driver 4096, or as many as its longest seed has]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LONGEST_INPUT as i64))]
    max_len: Option<u32>,

    /// The most calls in one input [default: 256]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i16::MAX.into()))]
    max_calls: Option<u16>,

    /// Report integer overflow in the program's code, unless a class or method is code_java_math
    #[expect(clippy::doc_markdown, reason = "this is the help text")]
    #[arg(long)]
    check_overflow: bool,

    /// Take an input for invalid if integer arithmetic in the program's code overflows
    #[arg(long, conflicts_with = "check_overflow")]
    assume_no_overflow: bool,

    /// Take an input for invalid if it holds NaN or an infinity, or the program's code computes one
    #[arg(long)]
    assume_finite: bool,

    /// Also call methods in states that no calls lead to, by setting private fields within the invariants
    #[arg(long)]
    any_state: bool,

    /// Let generated calls start processes, use the network, and write or delete any file
    #[arg(long)]
    allow_side_effects: bool,

    /// What decides whether an input is valid
    #[arg(long, value_name = "NAME", default_value = "embedded")]
    checker: Checker,

    /// Where OpenJML is installed [default: $OPENJML, $OJ, or on PATH]
    #[arg(long, value_name = "PATH")]
    openjml: Option<PathBuf>,

    /// Start a new OpenJML process for each input, as JMLKelinci does
    #[arg(long)]
    rac_per_input: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Checker {
    /// jmlfuzz's own
    Embedded,
    /// OpenJML's runtime assertion checker, in a process of its own
    Openjml,
    /// Nothing: all JML is ignored
    None,
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(Duration::ZERO) => Err("it must be longer than zero".to_owned()),
        parsed => parsed
            .map_err(|_| "write a number and a unit, as in 500ms, 30s, 5m, 2h or 2d".to_owned()),
    }
}

/// A built program, with whatever judges its inputs.
pub struct Ready<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    /// The notes that are known before any input has run. They have been printed.
    pub known: &'a [Note],
    sources: &'a [PathBuf],
    external_checker: Option<&'a OpenJmlChecker<'a>>,
}

impl Ready<'_> {
    pub fn origin(&self) -> Origin {
        let sources = self.sources.iter().map(|path| path.display().to_string()).collect();
        Origin { sources, unchecked: unchecked_parts(self.project) }
    }

    /// What OpenJML has to say once the inputs have run.
    pub fn closing_note(&self) -> Option<Note> {
        self.external_checker?.closing_note()
    }

    /// OpenJML's notes, which a campaign's results do not have yet.
    pub fn late_notes(&self) -> impl Iterator<Item = Note> {
        self.known[self.project.notes.len()..].iter().cloned().chain(self.closing_note())
    }
}

impl Arguments {
    pub fn options(&self) -> Result<project::Options> {
        let (Some(old), [new, ..]) = (&self.old, &self.sources.paths[..]) else {
            return self.options_for(&self.sources);
        };
        // A revision stands for what the other side names, or else for the working folder.
        let like = [new, old]
            .into_iter()
            .find(|path| path.exists())
            .map_or(Path::new("."), PathBuf::as_path);
        let version = |given: &PathBuf| -> Result<_> {
            let revision = (!given.exists())
                .then(|| Revision::copy(&given.to_string_lossy(), like))
                .transpose()?;
            let mut sources = self.sources.clone();
            sources.paths = vec![revision.as_ref().map_or(given, |it| &it.path).clone()];
            Ok(project::Options { revision, ..self.options_for(&sources)? })
        };
        Ok(project::Options { old: Some(version(old)?.into()), ..version(new)? })
    }

    fn options_for(&self, sources: &sources::Arguments) -> Result<project::Options> {
        let sources = sources.options();
        Ok(project::Options {
            grammars: self.grammars()?,
            checks_overflow: self.check_overflow,
            assumes_no_overflow: self.assume_no_overflow,
            assumes_finite: self.assume_finite,
            tries_any_state: self.any_state,
            allows_side_effects: self.allow_side_effects,
            max_calls: self.max_calls.map_or(sources.max_calls, usize::from),
            checks_contracts: self.checker != Checker::None,
            allowed_exceptions: self.allow_exception.clone(),
            jvm_args: self.jvm_arg.clone(),
            max_len: self.max_len.map_or(sources.max_len, |most| most as usize),
            ..sources
        })
    }

    /// Parameters that name the same file share one grammar, so that their derivation trees can be mixed.
    pub fn grammars(&self) -> Result<Vec<GrammarFor>> {
        let (mut by_file, mut given) = (HashMap::new(), Vec::new());
        for text in &self.grammar {
            let parts = text.split_once('=').filter(|_| !Path::new(text).exists());
            let file = parts.map_or(text.as_str(), |(_, file)| file);
            if !by_file.contains_key(file) {
                by_file.insert(file, Arc::new(Grammar::read(Path::new(file))?));
            }
            let parameter = parts.map(|(parameter, _)| parameter.to_owned());
            given.push(GrammarFor {
                parameter,
                grammar: Arc::clone(&by_file[file]),
                has_pattern: false,
            });
        }
        Ok(given)
    }

    /// For `--command`.
    pub fn command_target(&self, grammars: &[GrammarFor], max_len: usize) -> Result<CommandTarget> {
        let [GrammarFor { parameter: None, grammar, has_pattern }] = grammars else {
            return Err(setup_error(
                "a command has one input, and no parameters",
                "write --grammar FILE, once",
            ));
        };
        grammar.check_length(max_len)?;
        Ok(CommandTarget::new(
            self.command.command(self.timeout)?,
            Arc::clone(grammar),
            max_len,
            *has_pattern,
        ))
    }

    pub fn identity(&self, node: Option<&str>, has_driver: bool) -> Identity {
        Identity::new(node, has_driver, self.checks())
    }

    pub fn checks(&self) -> CheckOptions {
        let flags = [
            (self.checker == Checker::None).then(|| "--checker=none".to_owned()),
            self.check_overflow.then(|| "--check-overflow".to_owned()),
            self.assume_no_overflow.then(|| "--assume-no-overflow".to_owned()),
            self.assume_finite.then(|| "--assume-finite".to_owned()),
            self.any_state.then(|| "--any-state".to_owned()),
            self.old.is_some().then(|| "--old".to_owned()),
            self.sources.nullable_by_default.then(|| "--nullable-by-default".to_owned()),
        ];
        let allowed = self.allow_exception.iter().map(|class| format!("--allow-exception={class}"));
        let flags: Vec<_> = flags.into_iter().flatten().chain(allowed).collect();
        CheckOptions::new(&flags, &self.jvm_arg)
    }

    /// For inputs that are just bytes, raises the default `--max-len` to the length of the longest input at hand.
    pub fn make_room(&self, options: &mut project::Options, inputs: &[Vec<u8>]) {
        (options.max_bytes, options.is_max_len_given) =
            (self.max_bytes(inputs), self.max_len.is_some());
    }

    pub fn max_bytes(&self, inputs: &[Vec<u8>]) -> usize {
        let longest = inputs.iter().map(Vec::len).max().unwrap_or(0);
        self.max_len.map_or(longest.clamp(DRIVER_BYTES, LONGEST_INPUT), |most| most as usize)
    }

    /// Builds the program and starts any external checker, and keeps both ready while `work` runs.
    pub fn with_program<T>(
        &self,
        options: &project::Options,
        live: &mut Live<'_>,
        work: impl FnOnce(&Ready<'_>, &mut Live<'_>) -> Result<T>,
    ) -> Result<T> {
        let openjml = self.openjml()?;
        let project = &Project::build(options)?;
        self.sources.enforce_strictness(project)?;
        let start =
            |openjml| OpenJmlChecker::start(openjml, project, &options.layout, self.rac_per_input);
        let (external_checker, warnings) = openjml.as_ref().map(start).transpose()?.unzip();
        let known = &[project.notes.clone(), warnings.unwrap_or_default()].concat();
        print_notes(known.iter(), live.verbosity);
        let external_checker = external_checker.as_ref();
        let deciding =
            external_checker.map(|external_checker| external_checker as &dyn ExternalChecker);
        let workers = Workers { executable: &project.executable, external_checker: deciding };
        work(
            &Ready { project, workers, known, sources: &options.layout.sources, external_checker },
            live,
        )
    }

    fn openjml(&self) -> Result<Option<OpenJml>> {
        if self.checker == Checker::Openjml {
            return OpenJml::find(self.openjml.as_deref()).map(Some);
        } else if self.openjml.is_some() || self.rac_per_input {
            return Err(setup_error(
                "--openjml and --rac-per-input have no effect on this checker",
                "add --checker openjml",
            ));
        }
        Ok(None)
    }
}
