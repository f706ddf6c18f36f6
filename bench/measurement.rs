//! The figures that the benchmark collects.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Rate {
    pub runs_per_second: f64,
    pub valid_runs_per_second: f64,
}

impl Rate {
    /// Reads `runs`, `valid_runs` and `seconds` from `summary.json` or from a harness's tally.
    pub fn from_json(text: &str) -> Result<Self> {
        let json: Value = serde_json::from_str(text)?;
        let number =
            |key: &str| json[key].as_f64().with_context(|| format!("no number `{key}` in {text}"));
        let seconds = number("seconds")?;
        ensure!(seconds > 0.0, "no time was spent fuzzing: {text}");
        Ok(Self {
            runs_per_second: number("runs")? / seconds,
            valid_runs_per_second: number("valid_runs")? / seconds,
        })
    }

    pub fn median(rates: &[Self]) -> Self {
        Self {
            runs_per_second: median(rates.iter().map(|rate| rate.runs_per_second)),
            valid_runs_per_second: median(rates.iter().map(|rate| rate.valid_runs_per_second)),
        }
    }
}

/// How the three ways of testing did on one example.
pub struct Comparison {
    pub example: &'static str,
    pub jmlfuzz: Rate,
    pub jazzer: Rate,
    pub jvm_per_input: Rate,
    /// Of jmlfuzz's Rust process, over all seeds.
    pub peak_kib: Option<u32>,
}

/// The middle one of an odd number of samples.
pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = samples.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
