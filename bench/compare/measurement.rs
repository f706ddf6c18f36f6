//! The figures that the benchmark collects.

use std::fmt;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::common::jmlfuzz::Reach;

/// The runs of one trial, from jmlfuzz's `summary.json` or from the line that a harness prints.
#[derive(Clone, Copy, Deserialize)]
pub struct Tally {
    runs: f64,
    valid_runs: f64,
    /// A summary has them for each target, and a harness only for a class with instance methods.
    #[serde(default)]
    valid_calls: f64,
    pub seconds: f64,
}

impl Tally {
    pub fn printed_in(output: &str) -> Result<Self> {
        let line = output.lines().rfind(|line| line.starts_with("{\"runs\""));
        Ok(serde_json::from_str(line.with_context(|| format!("no tally in:\n{output}"))?)?)
    }

    pub fn of_summary(summary: &str) -> Result<Self> {
        let valid_calls = serde_json::from_str::<Reach>(summary)?.valid_calls() as f64;
        Ok(Self { valid_calls, ..serde_json::from_str(summary)? })
    }

    pub fn valid_calls_per_second(self) -> f64 {
        self.valid_calls / self.seconds
    }

    pub fn runs_per_second(self) -> f64 {
        self.runs / self.seconds
    }

    pub fn valid_runs_per_second(self) -> f64 {
        self.valid_runs / self.seconds
    }
}

/// The samples of one figure, over the seeds. An infinite one is a bug that was not found.
pub struct Spread(Vec<f64>);

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut sorted = Vec::from_iter(samples);
        sorted.sort_by(f64::total_cmp);
        Self(sorted)
    }
}

impl Spread {
    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2]
    }

    /// The median and the range.
    pub fn show(&self, number: fn(f64) -> String) -> String {
        let [median, least, most] =
            [self.median(), self.0[0], self.0[self.0.len() - 1]].map(number);
        if least == most { median } else { format!("{median} ({least}–{most})") }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.show(figure))
    }
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

/// About three significant digits: the noise between runs swamps any more.
pub fn figure(value: f64) -> String {
    match value {
        f64::INFINITY => "never".to_owned(),
        1e6.. => format!("{}M", figure(value / 1e6)),
        1e3.. => format!("{}k", figure(value / 1e3)),
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}
