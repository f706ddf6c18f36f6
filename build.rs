//! Builds the Java agent with Maven, for the binary to embed.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const AGENT_SOURCES: [&str; 2] = ["pom.xml", "src/main"];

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
    // Maven writes beside its sources, which cargo does not allow in a packaged crate.
    let project = PathBuf::from(out_dir).join("java-agent");
    copy_sources(&project).map_err(|error| format!("cannot copy java-agent/: {error}"))?;

    let maven = Command::new("mvn")
        .args(["--batch-mode", "--quiet", "-Dmaven.test.skip=true", "package"])
        .current_dir(&project)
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

fn copy_sources(project: &Path) -> io::Result<()> {
    if project.exists() {
        fs::remove_dir_all(project)?;
    }
    fs::create_dir_all(project)?;
    for source in AGENT_SOURCES {
        println!("cargo::rerun-if-changed=java-agent/{source}");
        copy(&Path::new("java-agent").join(source), &project.join(source))?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}
