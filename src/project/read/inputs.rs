//! What a program is built from: the user's paths, or what a build tool says.

use super::class_path;
use super::modules::Modules;
use super::sources::{self, Sources};
use crate::jvm::Launcher;
use crate::project::cache::Cache;
use crate::project::compile::javac_options::JavacOptions;
use crate::project::{Layout, Options};
use anyhow::Result;

pub struct BuildInputs {
    pub sources: Sources,
    /// Absolute paths. Those from `--classpath` come before those from the build tool.
    pub libraries: Vec<String>,
    pub javac_options: JavacOptions,
    pub modules: Modules,
}

impl BuildInputs {
    pub fn gather(options: &Options, launcher: &Launcher, cache: &Cache) -> Result<Self> {
        let Layout { managed, sources: paths, is_compiled, .. } = &options.layout;
        let Some(project) = managed else {
            return Ok(Self {
                sources: if *is_compiled { Sources::default() } else { sources::find(paths)? },
                libraries: class_path::expand(&options.class_path)?,
                javac_options: JavacOptions::default(),
                modules: Modules::default(),
            });
        };
        let named = class_path::expand(&options.class_path)?;
        let mut modules = Modules::select(project, project.modules(launcher, cache)?)?;
        if options.layout.driver.is_none() {
            modules.add_tests(&options.excludes.iter().collect::<Vec<_>>());
        }
        Ok(Self {
            sources: modules.sources(),
            libraries: [named, modules.class_path()].concat(),
            javac_options: JavacOptions::of(&modules.all, launcher.jdk())?,
            modules,
        })
    }
}
