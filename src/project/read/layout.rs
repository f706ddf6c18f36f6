//! Recognises what the user's paths are: plain sources, compiled classes, or a project of Maven,
//! Gradle, Kelinci or JMLKelinci.

use super::sources;
use crate::java::SourceFile;
use crate::project::tool::BuildToolProject;
use std::fs;
use std::path::{Path, PathBuf};

const USUAL_DRIVER: &str = "KelinciDriverMain";

pub struct Layout {
    pub sources: Vec<PathBuf>,
    /// Set if `sources` are folders of a Maven or Gradle project.
    pub managed: Option<BuildToolProject>,
    /// Whether `sources` are jars and class folders.
    pub is_compiled: bool,
    /// The class that takes each input as bytes. Without a driver, every method is a target.
    pub driver: Option<String>,
    /// A JMLKelinci project's `jml` folder, whose `main` and stubs hold the precondition.
    pub stubs: Option<PathBuf>,
    /// The working folder of a driver, which also holds its seeds in `in_dir`.
    pub home: PathBuf,
}

impl Layout {
    /// A Kelinci project is a folder whose `src` holds `KelinciDriverMain`. Beside a `jml` folder,
    /// any `main` that runs `runrac` counts as the driver too.
    pub fn recognise(paths: &[PathBuf], driver: Option<&str>) -> Self {
        let driver = driver.map(str::to_owned);
        if let [root] = paths
            && let Some(found) = find_driver(root)
        {
            let stubs = Some(root.join("jml")).filter(|folder| has_sources(folder));
            return Self {
                sources: vec![root.join("src")],
                managed: None,
                is_compiled: false,
                driver: driver.or(Some(found)),
                stubs,
                home: root.clone(),
            };
        }
        let managed =
            BuildToolProject::of_plugin(paths).or_else(|| BuildToolProject::recognise(paths));
        let is_compiled = managed.is_none() && paths.iter().all(|path| holds_only_classes(path));
        Self {
            sources: paths.to_vec(),
            managed,
            is_compiled: is_compiled && !paths.is_empty(),
            driver,
            stubs: None,
            home: PathBuf::from("."),
        }
    }
}

/// The root of a JMLKelinci project whose `jml` and `src` folders are both among the files.
pub(in crate::project) fn project_among(files: &[SourceFile]) -> Option<&Path> {
    let folders = files.iter().filter_map(|file| file.path.parent());
    let roots = folders.filter(|folder| folder.ends_with("jml")).filter_map(Path::parent);
    roots
        .filter(|root| files.iter().any(|file| file.path.starts_with(root.join("src"))))
        .find(|root| find_driver(root).is_some())
}

fn holds_only_classes(path: &Path) -> bool {
    if !path.is_dir() {
        return path.is_file() && sources::is_compiled(path);
    }
    !sources::files_in(path).any(|file| sources::is_java(&file))
        && sources::files_in(path).any(|file| sources::has_extension(&file, "class"))
}

fn has_sources(folder: &Path) -> bool {
    sources::find(&[folder.to_owned()]).is_ok()
}

fn find_driver(root: &Path) -> Option<String> {
    let files = sources::find(&[root.join("src")]).ok()?.java;
    let is_usual = |file: &&PathBuf| file.file_stem().is_some_and(|name| name == USUAL_DRIVER);
    let runs_runrac = |file: &&PathBuf| {
        let text = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        text.contains("runrac") && text.contains("void main")
    };
    let other = || has_sources(&root.join("jml")).then(|| files.iter().find(runs_runrac))?;
    Some(files.iter().find(is_usual).or_else(other)?.file_stem()?.to_string_lossy().into_owned())
}
