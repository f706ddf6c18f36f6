//! The arguments that make any program the target.

use crate::command::Command;
use crate::error::setup_error;
use anyhow::Result;
use clap::value_parser;
use std::time::Duration;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Fuzz this program instead of Java, with --grammar. @@ stands for a file with the input, which
    /// is otherwise the standard input. No shell reads the line
    #[arg(long, value_name = "'PROGRAM @@'", requires = "grammar")]
    #[arg(conflicts_with_all = ["paths", "driver", "target", "classpath", "checker", "jvm_arg", "allow_exception"])]
    command: Option<String>,

    /// An exit status by which the command says that its input is invalid; a list, or repeatable
    #[arg(long, value_name = "N", value_delimiter = ',', requires = "command")]
    #[arg(value_parser = value_parser!(u8).range(1..))]
    invalid_status: Vec<u8>,

    /// The most memory for one run of the command, as in 512M or 4G
    #[arg(long, value_name = "SIZE", default_value = "2G", requires = "command")]
    #[arg(value_parser = parse_size)]
    memory_limit: u64,

    /// The most words by which the outputs of one failure may differ, beside numbers and echoes
    #[arg(long, value_name = "N", default_value = "0", requires = "command")]
    max_distance: u16,
}

fn parse_size(text: &str) -> Result<u64, String> {
    let size = [("M", 20), ("G", 30)].into_iter().find_map(|(unit, bits)| {
        let number =
            text.to_uppercase().trim_end_matches(['B', 'I']).strip_suffix(unit)?.parse().ok();
        number.filter(|&number: &u32| number > 0).map(|number| u64::from(number) << bits)
    });
    size.ok_or_else(|| "write a whole number and M or G, as in 512M".to_owned())
}

impl Arguments {
    pub fn is_given(&self) -> bool {
        self.command.is_some()
    }

    pub fn command(&self, timeout: Duration) -> Result<Command> {
        let line = self.command.as_deref().unwrap_or_default();
        let words = shell_words::split(line).ok().filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| {
            let help = "write a program and its arguments, with each quote closed, as in 'lua @@'";
            setup_error(format!("--command `{line}` names no program"), help)
        })?;
        if let Some(word) =
            words.iter().find(|word| ["<", ">", "|", "&&", "2>&1"].contains(&word.as_str()))
        {
            let help = "without @@ the input is the standard input; put anything else in a script";
            return Err(setup_error(
                format!("--command has `{word}`, but no shell reads it"),
                help,
            ));
        }
        Ok(Command {
            words,
            invalid_statuses: self.invalid_status.clone(),
            timeout,
            memory_limit: self.memory_limit,
            max_distance: self.max_distance.into(),
        })
    }
}
