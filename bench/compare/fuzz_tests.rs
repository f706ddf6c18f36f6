//! Other projects' fuzz tests, unchanged, under jmlfuzz and under Jazzer.

use std::env::{join_paths, split_paths};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::Options;
use crate::common::{files_under, jacoco, jmlfuzz, print_header, process};
use crate::measurement::{Spread, Tally};
use crate::rates::without_versions;
use crate::rig::Rig;

const SECONDS: u32 = 20;

/// Jazzer's provider needs the classes of this jar, which lies inside Jazzer's own.
const BOOTSTRAP_JAR: &str = "com/code_intelligence/jazzer/runtime/jazzer_bootstrap.jar";

/// A source file with a `fuzzerTestOneInput`, in the unnamed package.
#[derive(Clone)]
pub struct FuzzTest {
    source: PathBuf,
    /// The branches of the first are counted.
    jars: Vec<PathBuf>,
}

struct Trial<'a> {
    rig: &'a Rig,
    test: &'a FuzzTest,
    class: &'a str,
    /// Has the compiled test, its jars and Jazzer's.
    class_path: &'a [PathBuf],
    folder: &'a Path,
    seed: u32,
    seconds: u32,
}

impl FuzzTest {
    pub fn parse(text: &str) -> Result<Self> {
        let (source, jars) = text.split_once('=').context("write SOURCE=JAR, or SOURCE=JAR:JAR")?;
        let jars = split_paths(jars).map(fs::canonicalize).collect::<Result<_, _>>()?;
        Ok(Self { source: fs::canonicalize(source)?, jars })
    }
}

pub fn compare(rig: &Rig, options: &Options) -> Result<()> {
    println!();
    print_header(&["", "Branches, jmlfuzz", "Jazzer", "Runs per second, jmlfuzz", "Jazzer"]);
    let (jazzer, seconds) = (rig.jar("jazzer"), options.seconds.map_or(SECONDS, Into::into));
    let unpacked = TempDir::new()?;
    zip::ZipArchive::new(File::open(&jazzer)?)?.extract(&unpacked)?;
    for test in &options.fuzz_test {
        let class = test.source.file_stem().and_then(|it| it.to_str()).context("no class")?;
        let classes = TempDir::new()?;
        let own = [classes.path().to_owned(), rig.jar("jazzer-api"), jazzer.clone()];
        let class_path = &[&own[..], &test.jars].concat();
        let mut javac = rig.jdk.javac();
        javac.arg("-cp").arg(join_paths(class_path)?).arg("-d").arg(classes.path());
        process::stdout_of(javac.arg(&test.source))?;
        let mut samples = [const { Vec::new() }; 4];
        for seed in 1..=options.seeds.get() {
            for (index, run) in [Trial::jmlfuzz, Trial::jazzer].into_iter().enumerate() {
                let folder = TempDir::new()?;
                let trial =
                    Trial { rig, test, class, class_path, folder: folder.path(), seed, seconds };
                let (rate, inputs) = run(&trial)?;
                samples[index].push(trial.branches(&unpacked.path().join(BOOTSTRAP_JAR), &inputs)?);
                samples[2 + index].push(rate);
            }
        }
        let [ours, theirs, our_rate, their_rate] = samples.map(Spread::from_iter);
        let [ours, theirs] = [ours, theirs].map(|it| it.show(|count| count.to_string()));
        println!("| `{class}` | {ours} | {theirs} | {our_rate} | {their_rate} |");
    }
    Ok(())
}

impl Trial<'_> {
    /// Gives the runs per second, and the inputs that were kept.
    fn jmlfuzz(trial: &Trial<'_>) -> Result<(f64, Vec<PathBuf>)> {
        let Trial { rig, test, folder, seed, seconds, .. } = *trial;
        let output = folder.join("out");
        let mut command = jmlfuzz::run_command(&rig.binary, &test.source, &output);
        command.arg("--classpath").arg(join_paths(&trial.class_path[1..])?).current_dir(folder);
        command.args(["-j", "1", "--seed", &seed.to_string(), "--time", &format!("{seconds}s")]);
        rig.placement.apply_to(&mut command);
        command.output()?;
        let rate = Tally::of_summary(&jmlfuzz::read_summary(&output)?)?.runs_per_second();
        let is_input = |file: &PathBuf| {
            file.parent().is_some_and(|it| it.ends_with("queue") || it.ends_with("crashes"))
        };
        Ok((rate, files_under(&output).into_iter().filter(is_input).collect()))
    }

    /// With its defaults, but without its sanitizers, and it goes on after a finding.
    fn jazzer(trial: &Trial<'_>) -> Result<(f64, Vec<PathBuf>)> {
        let Trial { rig, class, class_path, folder, seed, seconds, .. } = *trial;
        let corpus = folder.join("corpus");
        fs::create_dir(&corpus)?;
        let mut java = rig.jdk.java();
        java.args(["-XX:+UseSerialGC", "-Xmx1g", "-cp"]).arg(join_paths(class_path)?);
        java.args([
            "com.code_intelligence.jazzer.Jazzer",
            "--keep_going=0",
            "-print_final_stats=1",
        ]);
        java.args([format!("--target_class={class}"), format!("-max_total_time={seconds}")]);
        java.arg(format!("--disabled_hooks={}", rig.sanitizers.join(":")));
        java.args([format!("-seed={seed}"), "-artifact_prefix=corpus/".to_owned()]).arg(&corpus);
        rig.placement.apply_to(java.current_dir(folder));
        let log = String::from_utf8_lossy(&java.output()?.stderr).into_owned();
        let rate = log.lines().find_map(|line| line.strip_prefix("stat::average_exec_per_sec:"));
        let rate = rate.with_context(|| format!("Jazzer has printed no rate:\n{log}"))?;
        Ok((rate.trim().parse()?, files_under(&corpus)))
    }

    /// The inputs of both tools are replayed through Jazzer's own provider.
    fn branches(&self, bootstrap_jar: &Path, inputs: &[PathBuf]) -> Result<f64> {
        let (rig, library) = (self.rig, without_versions(&self.test.jars[0])?);
        let more = [bootstrap_jar.to_owned(), rig.harnesses.path().to_owned()];
        let class_path = join_paths([self.class_path, &more].concat())?;
        let [covered, _] =
            jacoco::branches(&rig.jdk, rig.jars.path(), library.path(), |mut java| {
                java.arg("-cp").arg(class_path).args(["ReplayFuzzTest", self.class]).args(inputs);
                Ok(java)
            })?;
        Ok(covered as f64)
    }
}
