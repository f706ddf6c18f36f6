//! The modules that a run needs, taken together as one program.

use super::sources::{self, Sources};
use super::test_sources::{self, TestSources, Wanted};
use crate::error::nothing_to_fuzz;
use crate::java::{Class, Location, Program};
use crate::note::{BuildNote, Note};
use crate::project::tool::{BuildToolProject, Module};
use anyhow::Result;
use encoding_rs::Encoding;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::env;
use std::path::{Path, PathBuf};

/// Without a build tool, there are none.
#[derive(Default)]
pub struct Modules {
    /// Those that the user has chosen, and those that they depend on.
    pub all: Vec<Module>,
    is_chosen: Vec<bool>,
    /// By the path that is shown for a Java file: its module, and whether it can hold no
    /// target, since the build has made it or it is test code.
    files: HashMap<PathBuf, (usize, bool)>,
    pub tests: TestSources,
    here: PathBuf,
}

impl Modules {
    /// Fails unless the chosen modules have written sources, or test sources that are wanted.
    pub fn select(
        project: &BuildToolProject,
        mut all: Vec<Module>,
        (excludes, wanted): (&[&String], Wanted<'_>),
    ) -> Result<Self> {
        let chosen = all.iter().filter(|module| project.chooses(module));
        let mut needed: BTreeSet<_> = chosen.map(|module| module.folder.clone()).collect();
        for module in all.iter().rev() {
            if needed.contains(&module.folder) {
                needed.extend(module.siblings.iter().cloned());
            }
        }
        all.retain(|module| needed.contains(&module.folder));
        let mut modules = Self {
            is_chosen: all.iter().map(|module| project.chooses(module)).collect(),
            here: env::current_dir()?.canonicalize()?,
            ..Self::default()
        };
        for (index, module) in all.iter().enumerate() {
            for (files, is_generated) in [(&module.written, false), (&module.generated, true)] {
                for file in files {
                    modules.files.insert(modules.shown(file).to_owned(), (index, is_generated));
                }
            }
        }
        modules.all = all;
        modules.add_tests(excludes, wanted);
        let has_sources = |module: &Module| project.chooses(module) && !module.written.is_empty();
        if !modules.all.iter().any(has_sources) && modules.tests.files().next().is_none() {
            let (tool, root) = (project.tool_name(), project.root().display());
            return Err(nothing_to_fuzz(
                format!("{tool} compiles no Java sources in this part of {root}"),
                "give a module that has some, or the source folders themselves",
                !project.is_of_plugin(),
            ));
        }
        Ok(modules)
    }

    /// Adds those test sources of the chosen modules that are wanted.
    fn add_tests(&mut self, excludes: &[&String], wanted: Wanted<'_>) {
        let mut found = BTreeMap::new();
        for (index, module) in self.all.iter().enumerate().filter(|&(at, _)| self.is_chosen[at]) {
            let folders = module.tests.source_folders.iter();
            for file in folders.flat_map(|folder| test_sources::files_in(folder)) {
                found.insert(self.shown(&file).to_owned(), index);
            }
        }
        found.retain(|file, _| {
            !self.files.contains_key(file) && !sources::is_excluded(file, excludes)
        });
        let main: Vec<_> = self.files.keys().cloned().collect();
        self.tests = TestSources::pick(&main, &found.keys().cloned().collect::<Vec<_>>(), wanted);
        self.files.extend(self.tests.files().map(|file| (file.clone(), (found[file], true))));
    }

    /// The modules some of whose test sources are used.
    fn with_tests(&self) -> impl Iterator<Item = &Module> {
        let used: BTreeSet<_> = self.tests.files().map(|file| self.files[file].0).collect();
        used.into_iter().map(|index| &self.all[index])
    }

    /// The binary names of the classes that come from test sources.
    pub fn test_classes(&self, program: &Program) -> Vec<String> {
        let is_test = |class: &&Class| {
            program.files.get(class.file).is_some_and(|file| self.tests.holds(&file.path))
        };
        program.classes.iter().filter(is_test).map(|class| class.binary_name.clone()).collect()
    }

    fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.here).unwrap_or(path)
    }

    /// Files of specifications are looked for anew, since no build tool knows of them.
    pub fn sources(&self) -> Sources {
        let mut java: Vec<_> = self.files.keys().cloned().collect();
        // Of two classes with one name, javac refuses the later, and that must be the test's.
        java.sort_by_cached_key(|file| (self.tests.holds(file), file.clone()));
        let folders = self.all.iter().flat_map(|module| &module.source_folders);
        let files = folders.flat_map(|folder| sources::files_in(folder));
        let jml = files.filter(|file| sources::has_extension(file, "jml"));
        let jml: BTreeSet<_> = jml.map(|file| self.shown(&file).to_owned()).collect();
        Sources { java, jml: jml.into_iter().collect() }
    }

    /// The outputs give the resources, and the classes of other languages.
    pub fn class_path(&self) -> Vec<String> {
        let outputs = self.all.iter().rev().flat_map(|module| &module.outputs);
        let libraries = self.versions().into_iter().map(|(_, files)| files[0]);
        let of_tests = self.with_tests().flat_map(|module| &module.tests.class_path);
        let entries =
            outputs.map(PathBuf::as_path).chain(libraries).chain(of_tests.map(PathBuf::as_path));
        let mut seen = BTreeSet::new();
        let entries = entries.filter(|entry| entry.exists() && seen.insert(*entry));
        entries.map(|entry| entry.to_string_lossy().into_owned()).collect()
    }

    /// The files of each library. The first is that of the module which is built last, since that
    /// is the likeliest to be the application.
    fn versions(&self) -> Vec<(&str, Vec<&Path>)> {
        let (mut versions, mut known) = (Vec::new(), BTreeMap::new());
        for library in self.all.iter().rev().flat_map(|module| &module.libraries) {
            let identity = (&library.name, library.name.is_empty().then_some(&library.file));
            let index = *known.entry(identity).or_insert_with(|| {
                versions.push((library.name.as_str(), Vec::new()));
                versions.len() - 1
            });
            if !versions[index].1.contains(&library.file.as_path()) {
                versions[index].1.push(&library.file);
            }
        }
        versions
    }

    /// False for what the build has made, for test code, and in a module that is merely depended on.
    pub fn may_hold_targets(&self, file: &Path) -> bool {
        self.files.get(file).is_none_or(|&(module, is_made)| self.is_chosen[module] && !is_made)
    }

    /// Whether some modules are there only because others depend on them.
    pub fn is_narrowed(&self) -> bool {
        self.is_chosen.contains(&false)
    }

    fn holding(&self, file: &Path) -> Option<&Module> {
        Some(&self.all[self.files.get(&file.with_extension("java"))?.0])
    }

    /// A build may compile the `module-info.java` apart, to keep the rest fit for Java 8.
    pub fn declaration_for(&self, file: &Path) -> Option<&Path> {
        let folder = &self.holding(file)?.folder;
        let mut compilations = self.all.iter().filter(|module| module.folder == *folder);
        compilations.find_map(|module| module.declaration.as_deref())
    }

    pub fn encoding_of(&self, file: &Path) -> Option<&'static Encoding> {
        Encoding::for_label_no_replacement(self.holding(file)?.encoding.as_ref()?.as_bytes())
    }

    pub fn folder_of(&self, file: &Path) -> Option<&Path> {
        Some(&self.holding(file)?.folder)
    }

    pub fn test_folder_for(&self, file: &Path) -> Option<&Path> {
        Some(self.shown(self.holding(file)?.test_folder.as_ref()?))
    }

    /// Test code is only there for its own module.
    pub fn can_use(&self, user: &Path, other: &Path) -> bool {
        let is_shared = !self.tests.holds(other);
        self.holding(user).zip(self.holding(other)).is_none_or(|(user, other)| {
            user.folder == other.folder || (is_shared && user.siblings.contains(&other.folder))
        })
    }

    pub fn notes(&self) -> Vec<Note> {
        let foreign = self.all.iter().filter_map(|module| module.foreign.as_ref()).map(|file| {
            let location = Location { file: self.shown(file).display().to_string(), line: None };
            Note::new(BuildNote::OtherLanguages, Some(location))
        });
        let clashes = self.versions().into_iter().filter(|(_, files)| files.len() > 1);
        let clashes = clashes.map(|(name, files)| {
            let used = files[0].file_name().unwrap_or_default().display().to_string();
            Note::new(
                BuildNote::VersionClash { library: name.to_owned(), versions: files.len(), used },
                None,
            )
        });
        let unresolved = self.with_tests().find_map(|module| module.tests.unresolved.clone());
        let unresolved = unresolved.map(|name| Note::new(BuildNote::TestsUnresolved(name), None));
        let missing = self.all.iter().filter_map(|module| module.unresolved.clone());
        let missing = missing.map(|name| Note::new(BuildNote::LibraryUnresolved(name), None));
        foreign.chain(clashes).chain(unresolved).chain(missing).collect()
    }
}
