//! How to ask Gradle: the init script `facts.gradle` adds a task that writes the facts.

use super::{Tool, is_build_output};
use crate::jvm::Launcher;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};
use walkdir::WalkDir;

const SCRIPT: &str = include_str!("facts.gradle");
const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const SCRIPT_ENDINGS: [&str; 4] = [".gradle", ".gradle.kts", "gradle.properties", ".lockfile"];

pub const GRADLE: Tool = Tool {
    name: "Gradle",
    program: "gradle",
    wrapper: "gradlew",
    goal: "classes",
    build_files: &["build.gradle", "build.gradle.kts", SETTINGS[0], SETTINGS[1]],
    variables: &["GRADLE_", "ORG_GRADLE_"],
    root_of,
    prepare,
    scripts,
    complaint,
};

fn root_of(project: &Path) -> PathBuf {
    let has_settings = |folder: &&Path| SETTINGS.iter().any(|name| folder.join(name).is_file());
    project.ancestors().find(has_settings).unwrap_or(project).to_owned()
}

fn prepare(command: &mut Command, launcher: &Launcher) -> io::Result<()> {
    let script = launcher.folder().join("facts.gradle");
    fs::write(&script, SCRIPT)?;
    // No daemon is left behind. The configuration cache is off, since it forbids a task to read the
    // project while it runs.
    command.args(["--no-daemon", "--no-configuration-cache", "--quiet", "--console=plain"]);
    // Isolated projects need that cache. The build's own warnings are no concern here.
    command.args(["-Dorg.gradle.unsafe.isolated-projects=false", "--warning-mode=none"]);
    command.arg("-Dorg.gradle.isolated-projects=false");
    command.arg("--init-script").arg(script).arg("jmlfuzzFacts");
    Ok(())
}

/// Any script can apply any other, so every script in the project is watched.
fn scripts(root: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).into_iter().filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || is_build_output(entry.path()))
    });
    let is_script = |path: &PathBuf| {
        SCRIPT_ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending))
    };
    let found = entries.flatten().map(walkdir::DirEntry::into_path).filter(is_script);
    let home = env::var_os("GRADLE_USER_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".gradle"))).unwrap_or_default();
    let personal = ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d"];
    let usual = ["gradle", "buildSrc", SETTINGS[0], SETTINGS[1]].map(|name| root.join(name));
    found.chain(usual).chain(personal.map(|name| home.join(name))).collect()
}

fn complaint(log: &str) -> Vec<&str> {
    let said = log.lines().take_while(|line| *line != "* Try:");
    said.filter(|line| !line.trim().is_empty() && !line.starts_with("FAILURE:")).collect()
}
