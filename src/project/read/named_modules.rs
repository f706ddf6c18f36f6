//! The Java modules that a program declares. The agent's `ProgramModules` is the other side.

use super::modules::Modules;
use super::{class_path, sources};
use crate::java::{CompileError, Program};
use crate::note::{BuildNote, Note};
use crate::project::Options;
use crate::project::compile::compiler::Compiler;
use crate::project::compile::messages::DeclaredModule;
use crate::worker::ModulePath;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// javac's one complaint about correct sources that are compiled outside their module.
const SEALED_ACROSS_PACKAGES: &str =
    "compiler.err.class.in.unnamed.module.cant.extend.sealed.in.diff.package";

pub struct NamedModules<'a> {
    pub options: &'a Options,
    pub modules: &'a Modules,
}

impl NamedModules<'_> {
    /// Whether sources were refused for something that the module of theirs allows.
    pub fn would_mend(&self, paths: &[&PathBuf], errors: &[CompileError]) -> bool {
        let sealed = errors.iter().filter(|error| error.code == SEALED_ACROSS_PACKAGES);
        sealed
            .filter_map(|error| error.file)
            .any(|file| self.declaration(paths[file], usize::MAX).is_some())
    }

    /// The `module-info.java` of a source file. Without a build tool, it is the nearest in the
    /// file's folder or so many above, even if the user has named only a part of the module.
    fn declaration(&self, file: &Path, most_levels: usize) -> Option<PathBuf> {
        let found = if self.options.layout.managed.is_some() {
            self.modules.declaration_for(file)?.to_owned()
        } else {
            let file = std::path::absolute(file).ok()?;
            let folders = file.ancestors().skip(1).take(most_levels.saturating_add(1));
            folders.map(|folder| folder.join(sources::MODULE_INFO)).find(|each| each.is_file())?
        };
        let excludes: Vec<_> = self.options.excludes.iter().collect();
        (!sources::is_excluded(&found, &excludes)).then_some(found)
    }

    /// The class path starts with the program's classes. If its modules do not fit together, it runs
    /// on the class path alone, with a note.
    pub fn module_path(
        &self,
        program: &Program,
        compiler: &mut Compiler<'_>,
        class_path: &[String],
        notes: &mut Vec<Note>,
    ) -> Result<ModulePath> {
        let layout = &self.options.layout;
        let (declared, precompiled) = if layout.is_compiled {
            (Vec::new(), class_path::absolute(&layout.sources)?)
        } else {
            (self.declared(program, &class_path[0], notes)?, Vec::new())
        };
        if declared.is_empty() && precompiled.is_empty() {
            return Ok(ModulePath::default());
        }
        let assembled = compiler.assemble_modules(class_path, &declared, &precompiled)?;
        if let Some(reason) = assembled.failure {
            notes.push(Note::new(BuildNote::ModulesRefused(reason), None));
            return Ok(ModulePath::default());
        }
        let own = declared.into_iter().map(|module| module.jar).chain(assembled.precompiled);
        Ok(ModulePath { own: own.collect(), libraries: assembled.libraries })
    }

    /// Their jars will lie beside the program's.
    fn declared(
        &self,
        program: &Program,
        program_jar: &str,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<DeclaredModule>> {
        let by_file: BTreeMap<_, _> = (0..program.classes.len())
            .map(|class| (&program.file_of(class).path, program.package_of(class)))
            .collect();
        let mut packages: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
        for (file, package) in by_file.into_iter().filter(|(_, package)| !package.is_empty()) {
            if let Some(declaration) = self.declaration(file, package.split('.').count()) {
                packages.entry(declaration).or_default().insert(package.to_owned());
            }
        }
        let declare = |(index, (file, packages)): (usize, (PathBuf, BTreeSet<String>))| {
            Ok(DeclaredModule {
                text: sources::read(&file, self.options.encoding, notes)?.text,
                packages: packages.into_iter().collect(),
                jar: format!("{program_jar}-module-{index}.jar"),
            })
        };
        packages.into_iter().enumerate().map(declare).collect()
    }
}
