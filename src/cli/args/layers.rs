//! Completes the command line from two more layers: the options of the latest run, and below those
//! `jmlfuzz.toml`. What the user has typed always wins.
//!
//! Both files are turned into words for clap, so an option is defined and checked in one place.

use super::outcome::DEFAULT_OUTPUT;
use super::program;
use crate::cli::Cli;
use crate::error::setup_error;
use crate::store::{
    LARGEST_OPTIONS, OPTIONS_FILE, PRIVATE_OPTIONS_FILE, RecordedOptions, check_format,
};
use crate::user_file;
use anyhow::{Context, Result};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, CommandFactory};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const CONFIGURATION: &str = "jmlfuzz.toml";
const LAYERED_COMMANDS: [&str; 14] = [
    "run", "diff", "mutate", "suggest", "list", "replay", "reduce", "explain", "junit", "report",
    "status", "merge", "dismiss", "accept",
];

const LARGEST_CONFIGURATION: usize = 1 << 20;

/// The option whose values may be passwords, and so are recorded where only the user can read them.
const PRIVATE_KEY: &str = "jvm-arg";

/// Stands for `--jvm-arg` among the options that all may read, so that another user's command fails
/// and does not silently run without those arguments.
const PRIVATE_MARK: &str = "has-private-jvm-args";

/// How alike an unknown key and a known one must be for a suggestion.
const LEAST_LIKENESS: f64 = 0.7;

pub struct Layered {
    pub words: Vec<OsString>,
    /// The options that were typed or recorded, and that decide what is built.
    pub record: RecordedOptions,
}

pub fn complete(mut words: Vec<OsString>) -> Result<Layered> {
    let Some(typed) = typed_options(&words) else {
        return Ok(Layered { words, record: RecordedOptions::default() });
    };
    let mut cli = Cli::command();
    cli.build();
    let command = cli.find_subcommand(&words[1]).context("clap has lost a command")?;
    // `mutate` has all options of `run`, and one more.
    let run = cli.find_subcommand("mutate").unwrap_or(command);
    let configured = read(Path::new(CONFIGURATION), LARGEST_CONFIGURATION)?;
    check_all(Path::new(CONFIGURATION), &configured, run)?;
    let reads_a_run = option(command, "paths").is_some_and(|paths| !paths.is_positional());
    let recorded = if reads_a_run && !is_typed(&typed, "paths") {
        let others = typed.try_get_many::<PathBuf>("folders").ok().flatten().into_iter().flatten();
        let mut folders = std::iter::once(output(&typed, &configured)).chain(others.cloned());
        let folder = folders.find(|folder| folder.join(OPTIONS_FILE).exists());
        let read = |folder: PathBuf| read_record(&folder, &typed, run);
        let mut recorded = folder.map(read).transpose()?.unwrap_or_default();
        // The latest run's `--target` is kept only for `junit`, `suggest` and `replay` of all inputs. A named
        // input may be any target's, and `merge` and `explain` are for all that is saved.
        if !matches!(command.get_name(), "junit" | "replay" | "suggest")
            || is_typed(&typed, "input")
        {
            recorded.remove("target");
        }
        recorded
    } else {
        Table::new()
    };

    let mut taken: Vec<_> =
        command.get_arguments().filter(|arg| is_typed(&typed, arg.get_id().as_str())).collect();
    for (key, value) in recorded.iter().chain(&configured) {
        let Some(arg) = option(command, key) else { continue };
        let excludes =
            |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
        if !taken.iter().any(|&other| other == arg || excludes(arg, other) || excludes(other, arg))
        {
            taken.push(arg);
            add(&mut words, arg, spell(arg, value).unwrap_or_default());
        }
    }
    let mut shared: Table = recorded.into_iter().chain(record(&typed)).collect();
    let private: Table = shared.remove_entry(PRIVATE_KEY).into_iter().collect();
    shared.extend((!private.is_empty()).then(|| (PRIVATE_MARK.to_owned(), true.into())));
    Ok(Layered { words, record: RecordedOptions { shared, private } })
}

/// The options of the latest run in an output folder.
fn read_record(folder: &Path, typed: &ArgMatches, run: &Command) -> Result<Table> {
    check_format(folder)?;
    let path = folder.join(OPTIONS_FILE);
    let mut recorded = read(&path, LARGEST_OPTIONS)?;
    if recorded.remove(PRIVATE_MARK).is_some() && !is_typed(typed, "jvm_arg") {
        let path = folder.join(PRIVATE_OPTIONS_FILE);
        let private = read(&path, LARGEST_OPTIONS).ok().filter(|private| !private.is_empty());
        recorded.extend(private.ok_or_else(|| {
            let cause = format!(
                "the latest run had --jvm-arg, and its values cannot be read from {}",
                path.display()
            );
            setup_error(
                cause,
                "only the user who did the run can read that file; give --jvm-arg again",
            )
        })?);
    }
    check_all(&path, &recorded, run).map(|()| recorded)
}

/// Parses the command line leniently. None for a command that takes no options from files: some of
/// those, such as `runrac`, start once for each input and must be quick.
fn typed_options(words: &[OsString]) -> Option<ArgMatches> {
    words.get(1).filter(|name| LAYERED_COMMANDS.iter().any(|layered| name == layered))?;
    let mut lenient = Cli::command().ignore_errors(true).try_get_matches_from(words).ok()?;
    Some(lenient.remove_subcommand()?.1)
}

/// An option's key in a file is its long name, or else the name of its field, such as `output`.
fn key(arg: &Arg) -> String {
    arg.get_id().as_str().replace('_', "-")
}

fn option<'c>(command: &'c Command, wanted: &str) -> Option<&'c Arg> {
    options(command).find(|arg| key(arg) == wanted)
}

fn options(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|arg| !matches!(arg.get_action(), ArgAction::Help))
}

fn is_typed(typed: &ArgMatches, id: &str) -> bool {
    typed.try_contains_id(id).is_ok() && typed.value_source(id) == Some(ValueSource::CommandLine)
}

fn output(typed: &ArgMatches, configured: &Table) -> PathBuf {
    let given = typed.get_one::<PathBuf>("output").filter(|_| is_typed(typed, "output"));
    let otherwise = configured.get("output").and_then(Value::as_str).unwrap_or(DEFAULT_OUTPUT);
    given.cloned().unwrap_or_else(|| otherwise.into())
}

fn add(words: &mut Vec<OsString>, arg: &Arg, spelt: Vec<String>) {
    let spelt = spelt.into_iter().map(OsString::from);
    if arg.is_positional() {
        let has_separator = words.iter().any(|word| word == "--");
        words.extend((!has_separator).then(|| "--".into()).into_iter().chain(spelt));
    } else {
        words.splice(2..2, spelt);
    }
}

/// The command-line words for a value from a file. The error says what kind of value is expected.
fn spell(arg: &Arg, value: &Value) -> Result<Vec<String>, &'static str> {
    let long = arg.get_long().map(|long| format!("--{long}"));
    let flag = long.or_else(|| arg.get_short().map(|short| format!("-{short}")));
    let word = |value: &Value| {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            _ => return Err("it takes a string or a whole number"),
        };
        Ok(flag.as_ref().map_or_else(|| text.clone(), |flag| format!("{flag}={text}")))
    };
    match (arg.get_action(), value) {
        (ArgAction::SetTrue, Value::Boolean(is_set)) => {
            Ok(flag.iter().filter(|_| *is_set).cloned().collect())
        }
        (ArgAction::SetTrue, _) => Err("it takes true or false"),
        (ArgAction::Append, Value::Array(values)) => values.iter().map(word).collect(),
        (_, value) => Ok(vec![word(value)?]),
    }
}

/// A file that is not there has no options.
fn read(path: &Path, most_bytes: usize) -> Result<Table> {
    if !path.exists() {
        return Ok(Table::new());
    }
    let (name, help) = (path.display(), "it must be a readable file in UTF-8");
    let text = String::from_utf8(user_file::read(path, "a file of options", most_bytes, help)?);
    let text = text.map_err(|error| setup_error(format!("cannot read {name}: {error}"), help))?;
    text.parse().map_err(|error: toml::de::Error| {
        let help = r#"write lines such as time = "30s" or paths = ["src"]"#;
        setup_error(format!("{name}: {}", error.to_string().trim_end()), help)
    })
}

fn check_all(path: &Path, table: &Table, run: &Command) -> Result<()> {
    let name = path.display();
    for (written, value) in table {
        let arg = option(run, written).ok_or_else(|| unknown_key(path, written, run))?;
        check(run, arg, value).map_err(|reason| {
            let cause = format!("{name}: `{written}` cannot be {value}: {reason}");
            setup_error(cause, "`jmlfuzz run --help` describes each option")
        })?;
    }
    Ok(())
}

fn check(run: &Command, arg: &Arg, value: &Value) -> Result<(), String> {
    let mut words = vec![OsString::from("jmlfuzz"), run.get_name().into()];
    add(&mut words, arg, spell(arg, value)?);
    match Cli::command().try_get_matches_from(words) {
        Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => {
            let text = error.to_string();
            let message = text.trim_start_matches("error: ").split("\n\n").next();
            Err(message.unwrap_or_default().to_owned())
        }
        _ => Ok(()),
    }
}

fn unknown_key(path: &Path, written: &str, run: &Command) -> anyhow::Error {
    let likeness = |known: &String| strsim::normalized_damerau_levenshtein(written, known);
    let keys: Vec<_> = options(run).map(key).collect();
    let nearest = keys.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let help = match nearest.filter(|key| likeness(key) >= LEAST_LIKENESS) {
        Some(key) => format!("did you mean `{key}`?"),
        None => format!("the keys are {}", keys.join(", ")),
    };
    setup_error(format!("{}: unknown key `{written}`", path.display()), help)
}

/// The typed options that decide what is built.
fn record(typed: &ArgMatches) -> Table {
    let program = program::Arguments::augment_args(Command::new("program"));
    let entry = |arg: &Arg| {
        let id = Some(arg.get_id().as_str()).filter(|&id| is_typed(typed, id))?;
        let mut values = typed.get_raw(id)?.map(|raw| Value::from(&*raw.to_string_lossy()));
        let value = match arg.get_action() {
            ArgAction::SetTrue => Value::Boolean(true),
            ArgAction::Append => Value::Array(values.collect()),
            _ => values.next()?,
        };
        Some((key(arg), value))
    };
    program.get_arguments().filter_map(entry).collect()
}
