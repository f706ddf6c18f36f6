//! Builds the Java agent with Maven, for the binary to embed.
//!
//! Maven writes beside its sources, which cargo does not allow in a packaged crate. So it works on a
//! copy, which is kept from one build to the next, and in which only the files that differ change.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};
use walkdir::WalkDir;

const AGENT: &str = "java-agent";
const AGENT_SOURCES: [&str; 2] = ["pom.xml", "src/main"];

/// Maven ends too soon for the optimising JIT to pay. Without that, it takes less than half the time.
const QUICK_JIT: &str = "-XX:TieredStopAtLevel=1";

fn main() -> ExitCode {
    match build_agent() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn build_agent() -> Result<(), String> {
    let out_dir = env::var_os("OUT_DIR").ok_or("OUT_DIR is not set: build with cargo")?;
    let copy = PathBuf::from(out_dir).join(AGENT);
    update_copy(&copy).map_err(|error| format!("cannot copy {AGENT}/: {error}"))?;

    let maven = Command::new("mvn")
        .args(["--batch-mode", "--quiet", "-Dmaven.test.skip=true", "package"])
        .env("MAVEN_OPTS", format!("{QUICK_JIT} {}", env::var("MAVEN_OPTS").unwrap_or_default()))
        .current_dir(&copy)
        .output()
        .map_err(|error| {
            format!("cannot run `mvn`: {error}\nhelp: install Maven and a JDK, 17 or later")
        })?;
    if maven.status.success() {
        return Ok(());
    }
    Err(format!(
        "Maven could not build the agent:\n{}{}\nhelp: it needs a JDK, 17 or later; see `mvn --version`",
        String::from_utf8_lossy(&maven.stdout),
        String::from_utf8_lossy(&maven.stderr),
    ))
}

fn update_copy(copy: &Path) -> io::Result<()> {
    let agent = Path::new(AGENT);
    let is_alike = |file: &Path| fs::read(agent.join(file)).ok() == fs::read(copy.join(file)).ok();
    let has_lost_a_file = || -> io::Result<bool> {
        Ok(source_files(copy)?.iter().any(|file| !agent.join(file).exists()))
    };
    // Maven would leave the output of other settings, and of removed files, in the jar.
    if copy.exists() && (!is_alike(Path::new("pom.xml")) || has_lost_a_file()?) {
        fs::remove_dir_all(copy)?;
    }
    for file in source_files(agent)?.into_iter().filter(|file| !is_alike(file)) {
        let to = copy.join(&file);
        fs::create_dir_all(to.parent().unwrap_or(copy))?;
        fs::copy(agent.join(file), to)?;
    }
    for source in AGENT_SOURCES {
        println!("cargo::rerun-if-changed={AGENT}/{source}");
    }
    Ok(())
}

/// The files of the agent's project in `root`, relative to it.
fn source_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let sources = AGENT_SOURCES.map(|source| root.join(source));
    for entry in sources.iter().filter(|source| source.exists()).flat_map(WalkDir::new) {
        let path = entry?.into_path();
        if path.is_file() {
            files.extend(path.strip_prefix(root).map(Path::to_owned));
        }
    }
    Ok(files)
}
