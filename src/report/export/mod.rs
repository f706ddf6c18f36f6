//! The files that `jmlfuzz report` writes. Each format is a function from [`Details`] to text.

mod fingerprint;
mod html;
mod jacoco;
mod junit;
mod lines;
mod markup;
mod repository;
mod rules;
mod sarif;

use super::Details;
use anyhow::Result;

/// Each report has one of these near its start. A file without one is never replaced by a report.
const SIGNATURES: [&str; 2] = ["<!-- Written by jmlfuzz report -->", r#""name": "jmlfuzz","#];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// One page with everything, for people
    Html,
    /// SARIF 2.1.0: findings and notes, for code scanning
    Sarif,
    /// JUnit XML: a test case for each target and each note
    Junit,
    /// JaCoCo XML: the coverage of the saved inputs
    Jacoco,
}

impl Format {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Html => "report.html",
            Self::Sarif => "report.sarif",
            Self::Junit => "junit.xml",
            Self::Jacoco => "jacoco.xml",
        }
    }

    pub fn render(self, details: &Details) -> Result<String> {
        match self {
            Self::Html => html::render(details),
            Self::Sarif => Ok(sarif::render(details)),
            Self::Junit => junit::render(details),
            Self::Jacoco => jacoco::render(details),
        }
    }
}

/// Whether a file that starts with this text is a report, in any format.
pub fn is_report(start: &str) -> bool {
    SIGNATURES.iter().any(|signature| start.contains(signature))
}
