//! The modules of a project, from the facts that its build tool wrote.

use super::facts::Facts;
use super::processors::Processors;
use super::watch::WatchedFiles;
use crate::project::read::sources::{self, has_extension};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use wildmatch::WildMatch;

const OTHER_LANGUAGES: [&str; 3] = ["kt", "scala", "groovy"];

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub modules: Vec<Module>,
    pub watch: WatchedFiles,
}

/// One compilation of a project's main sources.
#[derive(Serialize, Deserialize)]
pub struct Module {
    pub folder: PathBuf,
    pub test_folder: Option<PathBuf>,
    pub tests: Tests,
    pub source_folders: Vec<PathBuf>,
    pub written: BTreeSet<PathBuf>,
    /// The Java files that the build has generated. `written` holds the handwritten ones.
    pub generated: BTreeSet<PathBuf>,
    /// Its `module-info.java`, if the build compiles one.
    pub declaration: Option<PathBuf>,
    /// A source file in another language of the JVM, if there is any.
    pub foreign: Option<PathBuf>,
    /// Where the build has put its classes and resources.
    pub outputs: Vec<PathBuf>,
    /// The folders of the modules that it depends on, directly or not.
    pub siblings: BTreeSet<PathBuf>,
    pub libraries: Vec<Library>,
    /// The first library that it needs only to run, and that the tool could not get.
    pub unresolved: Option<String>,
    /// The Java language level, such as 17.
    pub level: Option<u32>,
    /// Whether `level` also selects the version of the JDK's classes, as `--release` does.
    pub is_release: bool,
    pub encoding: Option<String>,
    /// Arguments for javac.
    pub options: Vec<String>,
    pub lombok: Option<PathBuf>,
}

/// How a module's tests would be compiled. The build tool does not compile them.
#[derive(Serialize, Deserialize)]
pub struct Tests {
    pub source_folders: Vec<PathBuf>,
    /// Their libraries and resources. It may repeat entries of the main class path.
    pub class_path: Vec<PathBuf>,
    /// The first of their dependencies that the tool could not get, in the tool's words.
    pub unresolved: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    /// The group, the artifact and any classifier, but no version. Empty for a plain file.
    pub name: String,
    pub file: PathBuf,
}

impl Answer {
    pub fn read(text: &str, root: &Path, scripts: Vec<PathBuf>) -> Self {
        let facts = Facts::parse(text);
        let mut watch = WatchedFiles::default();
        watch.scripts.extend(facts.paths("script").chain(scripts));
        watch.inputs.extend(facts.paths("input"));
        let mut modules: Vec<_> =
            facts.by_module().map(|own| Module::read(&own, &mut watch)).collect();
        // Puts each module after those that it depends on, since Gradle answers in any order. A
        // module has more siblings than any of those.
        modules.sort_by_key(|module| module.siblings.len());
        let builds: Vec<_> = facts.paths("build").collect();
        let is_made = |path: &PathBuf| builds.iter().any(|build| path.starts_with(build));
        // A path that holds a build file is a whole module's folder. Most plugins are given that
        // folder and few read all of it, so it is not watched.
        let holds_build_file =
            |path: &PathBuf| watch.scripts.iter().any(|script| script.starts_with(path));
        let named = facts.paths("named").filter(|path| path.starts_with(root));
        let named: Vec<_> = named.filter(|path| !holds_build_file(path)).collect();
        watch.inputs.extend(named);
        for paths in [&mut watch.inputs, &mut watch.folders] {
            paths.retain(|path| !is_made(path));
        }
        Self { modules, watch }
    }
}

impl Module {
    /// Also adds the files that the module's facts depend on to `watch`.
    fn read(facts: &Facts<'_>, watch: &mut WatchedFiles) -> Self {
        let folder = facts.paths("module").next().unwrap_or_default();
        let made: Vec<_> = facts.paths("build").chain(facts.paths("generated")).collect();
        let is_made = |path: &PathBuf| made.iter().any(|folder| path.starts_with(folder));
        let (made_folders, source_folders): (Vec<_>, Vec<_>) =
            facts.paths("sources").chain(facts.paths("generated")).partition(is_made);
        let files = source_files(facts);
        let declaration = files.iter().find(|file| file.ends_with(sources::MODULE_INFO)).cloned();
        let (generated, written): (BTreeSet<_>, BTreeSet<_>) =
            files.into_iter().filter(|file| sources::is_java(file)).partition(is_made);
        let (processors, main) = (Processors::of(facts), folder.join("src/main"));
        let libraries = facts.all("library").filter_map(|library| library.split_once('='));
        let libraries: Vec<_> = libraries
            .map(|(name, file)| Library { name: name.into(), file: file.into() })
            .collect();

        watch.folders.extend(source_folders.iter().cloned().chain(facts.paths("resources")));
        watch.folders.insert(main.clone());
        watch.outputs.extend(facts.paths("output").chain(made_folders));
        watch.needed.extend(libraries.iter().map(|library| library.file.clone()));
        watch.needed.extend(processors.lombok.clone());
        let tests = Tests {
            source_folders: facts.paths("test-sources").collect(),
            class_path: facts.paths("test-library").chain(facts.paths("test-resources")).collect(),
            unresolved: facts
                .first("unresolved")
                .and_then(|all| all.lines().next())
                .map(Into::into),
        };
        watch.needed.extend(tests.class_path.iter().cloned());
        let is_foreign =
            |file: &PathBuf| OTHER_LANGUAGES.iter().any(|each| has_extension(file, each));
        let foreign = sources::files_in(&main).find(is_foreign);
        if processors.has_others || foreign.is_some() {
            // Another processor or compiler may read the Java sources, those of earlier modules
            // too. So an edit of any of them must run the build tool again.
            watch.by_name.clear();
        } else {
            watch.by_name.extend(written.iter().cloned());
        }
        let options: Vec<_> = facts.all("option").flat_map(str::split_whitespace).collect();
        let typed = options.windows(2).find(|pair| pair[0] == "--release").map(|pair| pair[1]);
        let release = facts.first("release").or(typed);
        Self {
            folder,
            test_folder: facts.paths("tests").next(),
            tests,
            source_folders,
            written,
            generated,
            declaration,
            foreign,
            outputs: facts.paths("output").collect(),
            siblings: facts.paths("sibling").collect(),
            libraries,
            unresolved: facts.first("unresolved-library").map(str::to_owned),
            level: release.or(facts.first("source")).and_then(level),
            is_release: release.is_some(),
            encoding: facts.first("encoding").map(str::to_owned),
            options: options.into_iter().map(str::to_owned).collect(),
            lombok: processors.lombok,
        }
    }
}

/// Parses a language level: `1.8` is 8, and `17` is 17.
fn level(version: &str) -> Option<u32> {
    version.trim().trim_start_matches("1.").parse().ok()
}

/// The files that javac is given. Gradle lists them, while Maven gives folders and patterns.
fn source_files(facts: &Facts<'_>) -> BTreeSet<PathBuf> {
    let mut files: BTreeSet<_> = facts.paths("file").collect();
    let is_listed = !files.is_empty();
    for folder in facts.paths("sources").filter(|_| !is_listed) {
        files.extend(sources::files_in(&folder).filter(|file| {
            let path = file.strip_prefix(&folder).unwrap_or(file).to_string_lossy();
            let any = |name| facts.all(name).any(|pattern| matches_ant(pattern, &path));
            (facts.first("include").is_none() || any("include")) && !any("exclude")
        }));
    }
    files.extend(facts.paths("generated").flat_map(|folder| sources::files_in(&folder)));
    files
}

/// In Ant's patterns, `**` stands for any folders, and so does a slash at the end.
fn matches_ant(pattern: &str, path: &str) -> bool {
    fn matches(pattern: &[&str], names: &[&str]) -> bool {
        match (pattern, names) {
            ([], _) => names.is_empty(),
            (["**" | "", rest @ ..], _) => (0..=names.len()).any(|at| matches(rest, &names[at..])),
            ([first, rest @ ..], [name, others @ ..]) => {
                WildMatch::new(first).matches(name) && matches(rest, others)
            }
            (_, []) => false,
        }
    }
    let pattern: Vec<_> = pattern.trim().split(['/', '\\']).collect();
    matches(&pattern, &path.split('/').collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_within_a_name_and_two_span_folders() {
        let path = "shop/old/Till.java";
        for pattern in ["**/*.java", "**/old/**", "shop/", "shop/**/old/T???.java", r"shop\old\*"] {
            assert!(matches_ant(pattern, path), "{pattern}");
        }
        for pattern in ["*.java", "shop/*.java", "**/old", "old/**"] {
            assert!(!matches_ant(pattern, path), "{pattern}");
        }
    }
}
