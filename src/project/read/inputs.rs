//! What a program is built from: the user's paths, or what a build tool says.

use super::class_path;
use super::modules::Modules;
use super::sources::{self, Sources};
use super::test_sources::Wanted;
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
                sources: if *is_compiled {
                    Sources::default()
                } else {
                    sources::find(paths)?.specified_by(&options.specifications)?
                },
                libraries: class_path::expand(&options.class_path)?,
                javac_options: JavacOptions::default(),
                modules: Modules::default(),
            });
        };
        let named = class_path::expand(&options.class_path)?;
        let wanted = options.layout.driver.as_deref().map_or(Wanted::All, Wanted::Driver);
        let all = project.modules(launcher, cache, options.is_offline)?;
        let modules = Modules::select(project, all, (&Vec::from_iter(&options.excludes), wanted))?;
        Ok(Self {
            sources: modules.sources().specified_by(&options.specifications)?,
            libraries: [named, modules.class_path()].concat(),
            javac_options: JavacOptions::of(&modules.all, launcher.jdk())?,
            modules,
        })
    }
}
