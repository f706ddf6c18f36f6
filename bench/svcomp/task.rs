//! SV-COMP's tasks, as their YAML files define them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::common::files_under;

/// These test taint analysis through servlets, and need their mocks.
const LEFT_OUT: [&str; 2] = ["securibench", "juliet-java"];

const VERIFIER: &str = include_str!("Verifier.java");
const ENTRY: &str = include_str!("SvCompTask.java.in");

pub struct Task {
    /// Such as `algorithms/BellmanFord-FunSat01`.
    pub name: String,
    /// Whether no assertion can fail, as far as its file says.
    pub is_safe: bool,
    inputs: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Definition {
    input_files: Vec<PathBuf>,
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    property_file: String,
    expected_verdict: Option<bool>,
}

/// The tasks that have a verdict on their assertions.
pub fn all_in(root: &Path) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for file in files_under(root).iter().filter(|file| file.extension() == Some("yml".as_ref())) {
        let name = file.strip_prefix(root)?.with_extension("").display().to_string();
        if LEFT_OUT.iter().any(|folder| name.starts_with(folder)) {
            continue;
        }
        let definition: Definition = serde_norway::from_slice(&fs::read(file)?)
            .with_context(|| format!("cannot read {}", file.display()))?;
        let about_assertions =
            definition.properties.iter().find(|it| it.property_file.contains("assert"));
        if let Some(is_safe) = about_assertions.and_then(|property| property.expected_verdict) {
            let inputs =
                definition.input_files.iter().map(|input| file.with_file_name("").join(input));
            tasks.push(Task { name, is_safe, inputs: inputs.collect() });
        }
    }
    ensure!(
        !tasks.is_empty(),
        "{} holds no task; give the folder that has `common`",
        root.display()
    );
    Ok(tasks)
}

impl Task {
    pub fn group(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// Writes the task's sources, with our `Verifier` and an entry point. Some copies of the tasks
    /// have tests for JQF beside them, which are left out.
    pub fn write_sources(&self, folder: &Path) -> Result<()> {
        let (mut main, mut seen) = ("Main".to_owned(), HashSet::new());
        for (number, input) in self.inputs.iter().enumerate() {
            // One input folder may lie in another.
            for file in files_under(input).into_iter().filter(|file| seen.insert(file.clone())) {
                let text = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
                let is_source = file.extension() == Some("java".as_ref());
                if !is_source
                    || file.ends_with("Verifier.java")
                    || text.contains("edu.berkeley.cs.jqf")
                {
                    continue;
                }
                let package =
                    text.lines().find_map(|line| line.strip_prefix("package ")?.split_once(';'));
                if let Some((package, _)) = package.filter(|_| file.ends_with("Main.java")) {
                    main = format!("{package}.Main");
                }
                let copy = folder.join(number.to_string()).join(file.strip_prefix(input)?);
                fs::create_dir_all(copy.with_file_name(""))?;
                fs::copy(file, copy)?;
            }
        }
        fs::write(folder.join("Verifier.java"), VERIFIER)?;
        Ok(fs::write(folder.join("SvCompTask.java"), ENTRY.replace("MAIN_CLASS", &main))?)
    }
}
