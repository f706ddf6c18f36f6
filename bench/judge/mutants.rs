//! How long `mutate` takes with its defaults, and what it says.

use crate::common::dataset::program::Program;
use crate::{Bench, summary};
use anyhow::{Result, ensure};

const COUNTS: [&str; 4] = ["total", "killed", "survived", "alike"];

/// The programs run one after the other, each on all cores, as a user would run them.
pub fn score(bench: &Bench<'_>, programs: &[(usize, Program)]) -> Result<()> {
    ensure!(!programs.is_empty(), "--only matches no program");
    let (mut times, mut sums) = (Vec::new(), [0; 4]);
    println!(
        "| Program | Mutants | Killed | Survived | Alike | Seconds |\n|---|--:|--:|--:|--:|--:|"
    );
    for (dataset, program) in programs {
        let folder = program.copy_under(&bench.root.join(dataset.to_string()))?;
        let seconds = bench.jmlfuzz(
            &folder,
            &["mutate", "src", "-o", "out", "--seed", &bench.options.seed.to_string()],
        )?;
        let mutants = &summary(&folder.join("out"))?["mutants"];
        let counts = COUNTS.map(|name| mutants[name].as_u64().unwrap_or(0));
        println!(
            "| {} | {} | {seconds:.1} |",
            program.name,
            counts.map(|it| it.to_string()).join(" | ")
        );
        sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        times.push(seconds);
    }
    times.sort_by(f64::total_cmp);
    let median = f64::midpoint(times[(times.len() - 1) / 2], times[times.len() / 2]);
    println!(
        "| All, and the median time | {} | {median:.1} |",
        sums.map(|it| it.to_string()).join(" | ")
    );
    Ok(())
}
