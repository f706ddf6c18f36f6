//! The jars of Guava.

use std::env::join_paths;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::ZipArchive;

use crate::common::{files_under, maven};

pub struct Library {
    /// Its jar of sources lies beside it, as it does in a user's Maven repository.
    pub jar: PathBuf,
    dependencies: Vec<PathBuf>,
}

impl Library {
    /// Has Maven fetch the jars into a folder, which outlasts this run if the runs' folders do.
    pub fn fetch(folder: &Path) -> Result<Self> {
        let fetched = maven::jars("bench/contest/pom.xml")?;
        fs::create_dir_all(folder)?;
        for jar in files_under(fetched.path()) {
            fs::copy(&jar, folder.join(jar.strip_prefix(&fetched)?))?;
        }
        let (jar, mut dependencies) = (folder.join("guava.jar"), files_under(folder));
        dependencies.retain(|each| *each != jar && !each.ends_with("guava-sources.jar"));
        Ok(Self { jar, dependencies })
    }

    pub fn path_of_dependencies(&self) -> Result<OsString> {
        Ok(join_paths(&self.dependencies)?)
    }

    pub fn with_dependencies(&self) -> Vec<PathBuf> {
        [std::slice::from_ref(&self.jar), &self.dependencies].concat()
    }

    /// Copies one class, without those that are nested in it, into a class folder.
    pub fn extract(&self, class: &str, folder: &Path) -> Result<()> {
        let name = format!("{}.class", class.replace('.', "/"));
        let mut archive = ZipArchive::new(File::open(&self.jar)?)?;
        let mut entry = archive.by_name(&name).with_context(|| format!("Guava has no {class}"))?;
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        io::copy(&mut entry, &mut File::create(file)?)?;
        Ok(())
    }
}
