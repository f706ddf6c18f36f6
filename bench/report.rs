//! The results, as Markdown.

use crate::common::print_header;
use crate::first_finding::{self, Latency};
use crate::machine::Placement;
use crate::measurement::{Comparison, Rate};

pub fn print_setup(cpu_model: &str, jdk_version: &str, placement: Placement) {
    println!("- CPU: {cpu_model}");
    println!("- JDK: {jdk_version}");
    println!("- Processes: {placement}");
}

pub fn print_rates(comparisons: &[Comparison], seeds: usize, seconds: u32) {
    println!("\nRuns per second (median of {seeds} seeds, {seconds} s each):\n");
    print_rate_table(comparisons, |rate| rate.runs_per_second);
    println!("\nValid runs per second, in the same measurements:\n");
    print_rate_table(comparisons, |rate| rate.valid_runs_per_second);

    println!("\nPeak resident memory of jmlfuzz's Rust process, without its JVMs:\n");
    print_header(&["Example", "MiB"]);
    for comparison in comparisons {
        let mib = comparison
            .peak_kib
            .map_or_else(|| "not measured".to_owned(), |kib| figure(f64::from(kib) / 1024.0));
        println!("| `{}` | {mib} |", comparison.example);
    }
}

pub fn print_project(jmlfuzz: Rate, jvm_per_input: Rate) {
    println!();
    print_header(&["Runs per second", "Valid ones", "JVM per input", "jmlfuzz / JVM per input"]);
    let (runs, baseline) = (jmlfuzz.runs_per_second, jvm_per_input.runs_per_second);
    let cells = [runs, jmlfuzz.valid_runs_per_second, baseline, runs / baseline].map(figure);
    println!("| {} |", cells.join(" | "));
}

pub fn print_latencies(latencies: &[Latency]) {
    println!(
        "\nTime to the first finding in `{}` (median of {}):\n",
        first_finding::EXAMPLE,
        first_finding::REPETITIONS,
    );
    print_header(&["Processes", "jmlfuzz", "javac", "jmlfuzz / javac"]);
    for latency in latencies {
        println!(
            "| {} | {} s | {} s | {} |",
            latency.placement,
            figure(latency.finding_seconds),
            figure(latency.javac_seconds),
            figure(latency.finding_seconds / latency.javac_seconds),
        );
    }
}

fn print_rate_table(comparisons: &[Comparison], per_second: fn(Rate) -> f64) {
    print_header(&[
        "Example",
        "jmlfuzz",
        "Jazzer",
        "JVM per input",
        "jmlfuzz / Jazzer",
        "jmlfuzz / JVM per input",
    ]);
    for comparison in comparisons {
        let jmlfuzz = per_second(comparison.jmlfuzz);
        let jazzer = per_second(comparison.jazzer);
        let jvm = per_second(comparison.jvm_per_input);
        let cells = [jmlfuzz, jazzer, jvm, jmlfuzz / jazzer, jmlfuzz / jvm].map(figure);
        println!("| `{}` | {} |", comparison.example, cells.join(" | "));
    }
}

/// About three significant digits: the noise between runs swamps any more.
fn figure(value: f64) -> String {
    match value {
        1e6.. => format!("{}M", figure_below_a_thousand(value / 1e6)),
        1e3.. => format!("{}k", figure_below_a_thousand(value / 1e3)),
        _ => figure_below_a_thousand(value),
    }
}

fn figure_below_a_thousand(value: f64) -> String {
    match value {
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
