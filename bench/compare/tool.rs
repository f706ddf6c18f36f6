//! The fuzzers, and the command that runs each on a subject.

use std::env::join_paths;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::common::{in_project, jmlfuzz};
use crate::rig::Rig;
use crate::subject::{Kind, Subject};
use crate::techniques::Removal;

/// The longest input of Jazzer and Zest. It equals jmlfuzz's limit for drivers, and holds an `int[]`
/// of the 1,024 elements that jmlfuzz allows.
const MOST_BYTES: usize = 4096;

/// Zest needs a seed to make bytes of any length, so every tool gets this one for the parsers.
const PARSER_SEEDS: &str = "in_dir";

/// On one core the parallel collector was slower, and a small young generation was no faster.
const COLLECTOR: &str = "-XX:+UseSerialGC";

/// jmlfuzz runs every program with this JIT option, so the other tools get it too.
const JIT: &str = "-XX:Tier4BackEdgeThreshold=2000000";

/// jmlfuzz runs large programs with these JIT options, and they speed Jazzer up too.
const PARSER_JIT: [&str; 4] = [
    "-XX:FreqInlineSize=50",
    "-XX:MaxInlineLevel=4",
    "-XX:PerMethodTrapLimit=0",
    "-XX:PerBytecodeTrapLimit=0",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Jmlfuzz,
    /// jmlfuzz, built without one technique.
    Without(&'static Removal),
    /// With edge coverage only, for the most runs: tracing a comparison is a call into native code.
    Jazzer,
    /// With comparisons traced, and for contracts with their value profile, for the best search.
    JazzerTracing,
    Zest,
}

/// One run of a tool.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub subject: &'a Subject,
    /// The subject, compiled.
    pub classes: &'a Path,
    /// An empty folder for the run's output.
    pub folder: &'a Path,
    pub seed: u32,
    pub seconds: u32,
}

impl Tool {
    pub fn parse(name: &str) -> Result<Self> {
        match (name, name.strip_prefix("without-")) {
            (_, Some(technique)) => Ok(Self::Without(Removal::of(technique)?)),
            ("jmlfuzz", _) => Ok(Self::Jmlfuzz),
            ("jazzer", _) => Ok(Self::Jazzer),
            ("jazzer-tracing", _) => Ok(Self::JazzerTracing),
            ("zest", _) => Ok(Self::Zest),
            _ => bail!("use jmlfuzz, jazzer, jazzer-tracing, zest or without-TECHNIQUE"),
        }
    }

    pub fn title(self) -> String {
        match self {
            Self::Jmlfuzz => "jmlfuzz".to_owned(),
            Self::Without(removal) => format!("Without {}", removal.technique),
            Self::Jazzer => "Jazzer".to_owned(),
            Self::JazzerTracing => "Jazzer, tracing".to_owned(),
            Self::Zest => "Zest".to_owned(),
        }
    }

    pub fn is_ours(self) -> bool {
        matches!(self, Self::Jmlfuzz | Self::Without(_))
    }

    pub fn removal(self) -> Option<&'static Removal> {
        if let Self::Without(removal) = self { Some(removal) } else { None }
    }

    /// The command for one trial, which ends at its first finding or when the time is up.
    pub fn command(self, rig: &Rig, trial: Trial<'_>) -> Result<Command> {
        let mut command = match self {
            Self::Jmlfuzz => jmlfuzz(rig, &rig.binary, trial)?,
            Self::Without(removal) => jmlfuzz(rig, &removal.binary(), trial)?,
            Self::Jazzer | Self::JazzerTracing => jazzer(rig, trial, self != Self::Jazzer)?,
            Self::Zest => zest(rig, trial)?,
        };
        // Jazzer writes a crash file and a reproducer to its working directory.
        command.current_dir(trial.folder);
        rig.placement.apply_to(&mut command);
        Ok(command)
    }

    /// The files of the inputs that a trial has kept. For jmlfuzz, this works only on a parser.
    pub fn corpus(self, folder: &Path) -> Result<Vec<PathBuf>> {
        let inputs = folder.join(if self.is_ours() { "out/afl/queue" } else { "corpus" });
        let entries = fs::read_dir(inputs)?.flatten().map(|entry| entry.path());
        Ok(entries.filter(|path| path.is_file()).collect())
    }
}

fn jmlfuzz(rig: &Rig, binary: &Path, trial: Trial<'_>) -> Result<Command> {
    let Trial { subject, folder, seed, seconds, .. } = trial;
    let is_in_guava = matches!(subject.kind, Kind::InGuava(_));
    let program = if is_in_guava { rig.jar("guava") } else { subject.source() };
    let mut command = jmlfuzz::run_command(binary, &program, &folder.join("out"));
    if is_in_guava {
        command.args(["--target", subject.class, "--classpath"]).arg(rig.jar("failureaccess"));
        // As in the harnesses: bytes do not readily make streams, and an empty sample has no mean.
        command.args(["--exclude", "*#addAll", "--allow-exception", "IllegalStateException"]);
    } else if subject.is_parser() {
        // As a user has it: the driver is a source, and the parser only one of its dependencies.
        let jars = std::iter::once(rig.jar(subject.name)).chain(rig.parser_libraries());
        command.args(["--driver", &subject.driver(), "--classpath"]).arg(join_paths(jars)?);
        command.arg("-i").arg(in_project(PARSER_SEEDS));
    } else {
        command.arg("--fail-fast");
    }
    command.args(["-j", "1", "--seed", &seed.to_string(), "--time", &format!("{seconds}s")]);
    Ok(command)
}

fn java_for(rig: &Rig, subject: &Subject) -> Command {
    let mut java = rig.jdk.java();
    java.args([COLLECTOR, JIT, "-Xmx1g"]).args(subject.has_bug().then_some("-Drace=true"));
    java.args(PARSER_JIT.iter().filter(|_| subject.is_parser()));
    java
}

fn jazzer(rig: &Rig, trial: Trial<'_>, traces: bool) -> Result<Command> {
    let Trial { subject, classes, folder, seed, seconds } = trial;
    let corpus = folder.join("corpus");
    fs::create_dir(&corpus)?;
    let mut java = java_for(rig, subject);
    java.arg("-cp").arg(rig.class_path(classes, false)?);
    java.arg("com.code_intelligence.jazzer.Jazzer");
    java.arg(format!("--target_class={}", subject.harness()));
    // Sanitizers look for faults that no contract speaks of. They are disabled by name, because
    // Jazzer traces comparisons of strings with hooks too.
    java.arg(format!("--disabled_hooks={}", rig.sanitizers.join(":")));
    if traces {
        java.args((!subject.is_parser()).then_some("-use_value_profile=1"));
    } else {
        java.args(["--trace=cov", "--custom_hook_excludes=**"]);
    }
    // The harness stays instrumented, so that its precondition guides the search.
    java.arg(match subject.kind {
        Kind::Parser(package) => format!("--instrumentation_includes={package}.**"),
        Kind::InGuava(_) => {
            format!("--instrumentation_includes=com.google.**:{}", subject.harness())
        }
        _ => "--instrumentation_excludes=Tally:Bytes".to_owned(),
    });
    // libFuzzer overruns its time by up to a second, so rates use the time that the harness prints.
    java.args([format!("-max_len={MOST_BYTES}"), format!("-max_total_time={seconds}")]);
    java.arg(format!("-seed={seed}")).arg(corpus);
    java.args(subject.is_parser().then(|| in_project(PARSER_SEEDS)));
    Ok(java)
}

fn zest(rig: &Rig, trial: Trial<'_>) -> Result<Command> {
    let Trial { subject, classes, folder, seed, seconds } = trial;
    let instrumented = match subject.kind {
        Kind::Parser(package) => package.replace('.', "/"),
        _ => format!("{},Harness", subject.class),
    };
    let mut agent = OsString::from("-javaagent:");
    agent.push(rig.jar("jqf-instrument"));
    let mut java = java_for(rig, subject);
    java.arg(agent);
    // Zest's stream of choices has no end unless it is told so, and a parser reads to the end.
    java.args(subject.is_parser().then_some("-Djqf.ei.GENERATE_EOF_WHEN_OUT=true"));
    // The empty prefix excludes every class from instrumentation, and the includes override that.
    java.args(["-Djanala.excludes=,none", &format!("-Djanala.includes={instrumented}")]);
    java.args(["-DuseFastNonCollidingCoverageInstrumentation=true", "-Djqf.ei.QUIET_MODE=true"]);
    java.args(["-Djqf.ei.EXIT_ON_CRASH=true", &format!("-Djqf.ei.MAX_INPUT_SIZE={MOST_BYTES}")]);
    java.arg("-cp").arg(rig.class_path(classes, true)?);
    java.args(["ZestMain", &subject.harness(), &seconds.to_string(), &seed.to_string()]);
    java.arg(folder).args(subject.is_parser().then(|| in_project(PARSER_SEEDS).join("seed")));
    Ok(java)
}
