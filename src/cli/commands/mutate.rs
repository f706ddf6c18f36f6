//! `jmlfuzz mutate`

use super::run;
use crate::cli::exit::{Exit, handle_signals};
use crate::report::print;
use crate::store::RecordedOptions;
use anyhow::Result;
use console::style;

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("time", |time| {
    time.help("How long to search, a third of it on the original [default: some seconds, and more for many mutants]")
}))]
#[command(mut_args(run::hiding_other_modes()))]
pub struct Arguments {
    #[command(flatten)]
    run: run::Arguments,
    /// Exit with status 1 if a smaller share of the mutants that differ is killed, as in 80% or 0.8
    #[arg(long, value_name = "SHARE", value_parser = parse_share, conflicts_with = "old")]
    min_score: Option<f64>,
}

/// A number above 1 can only mean a percentage.
fn parse_share(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse::<f64>().ok();
    let share = number.map(|it| if text.ends_with('%') || it > 1.0 { it / 100.0 } else { it });
    share
        .filter(|it| (0.0..=1.0).contains(it))
        .ok_or("write a share from 0% to 100%, as in 80% or 0.8")
}

pub fn run(Arguments { run, min_score }: &Arguments, record: &RecordedOptions) -> Result<Exit> {
    handle_signals()?;
    let ended = run.mutate(record)?;
    let mutants = ended.results.mutants.clone().unwrap_or_default();
    let exit = run::conclude(ended, &run.outcome)?;
    let (Some(least), Exit::Clean) = (*min_score, exit) else { return Ok(exit) };
    let complaint = match mutants.counts.score {
        _ if mutants.untried > 0 => "Not all mutants were tried, so --min-score is not met.",
        None if mutants.counts.unreached > 0 => {
            "No mutant differs from the original, so --min-score is not met."
        }
        Some(score) if score < least => "The score is below --min-score.",
        _ => return Ok(exit),
    };
    print(&style(complaint).red().bold().to_string());
    Ok(Exit::Findings)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_share_is_a_fraction_or_a_percentage() {
        let shares = ["0.8", "80", "80%", "1", "1%", "101", "-1", "NaN"]
            .map(|it| super::parse_share(it).ok());
        assert_eq!(
            shares,
            [Some(0.8), Some(0.8), Some(0.8), Some(1.0), Some(0.01), None, None, None]
        );
    }
}
