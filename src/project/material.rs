//! What a program is built from: the user's paths, or what a build tool says.

use super::cache::Cache;
use super::dialect::Dialect;
use super::modules::Modules;
use super::sources::{self, Sources};
use super::{Layout, Options, class_path};
use crate::jvm::Launcher;
use anyhow::Result;

pub struct Material {
    pub sources: Sources,
    /// Absolute paths. Those from `--classpath` come before those from the build tool.
    pub libraries: Vec<String>,
    pub dialect: Dialect,
    pub modules: Modules,
}

impl Material {
    pub fn gather(options: &Options, launcher: &Launcher, cache: &Cache) -> Result<Self> {
        let Layout { managed, sources: paths, is_compiled, .. } = &options.layout;
        let Some(project) = managed else {
            return Ok(Self {
                sources: if *is_compiled { Sources::default() } else { sources::find(paths)? },
                libraries: class_path::expand(&options.class_path)?,
                dialect: Dialect::default(),
                modules: Modules::default(),
            });
        };
        let named = class_path::expand(&options.class_path)?;
        let modules = Modules::select(project, project.modules(launcher, cache)?)?;
        Ok(Self {
            sources: modules.sources(),
            libraries: [named, modules.class_path()].concat(),
            dialect: Dialect::of(&modules.all, launcher.jdk())?,
            modules,
        })
    }
}
