//! The jars and class folders that a program needs.

use super::sources::{files_in, has_extension};
use crate::error::setup_error;
use crate::java::{Class, Program};
use crate::project::Layout;
use crate::project::cache::{Cache, Digest, Key};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Turns the values of `--classpath` into absolute entries. `folder/*` stands for the jars in a
/// folder, as it does for `java`.
pub fn expand(given: &[String]) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    for entry in
        given.iter().flat_map(std::env::split_paths).filter(|entry| !entry.as_os_str().is_empty())
    {
        let missing = |error| {
            setup_error(
                format!("cannot read the class path entry {}: {error}", entry.display()),
                "correct --classpath",
            )
        };
        let absolute = std::path::absolute(&entry).map_err(missing)?;
        match absolute.parent().filter(|_| absolute.ends_with("*")) {
            Some(folder) => {
                let files =
                    fs::read_dir(folder).map_err(missing)?.flatten().map(|file| file.path());
                let mut jars: Vec<_> = files.filter(|file| has_extension(file, "jar")).collect();
                jars.sort();
                entries.extend(jars);
            }
            None => entries.push(absolute.canonicalize().map_err(missing)?),
        }
    }
    Ok(entries.iter().map(|entry| entry.to_string_lossy().into_owned()).collect())
}

pub fn absolute(paths: &[PathBuf]) -> io::Result<Vec<String>> {
    paths.iter().map(|path| Ok(path.canonicalize()?.to_string_lossy().into_owned())).collect()
}

/// The class path entries in which plain `java` would find the program's resources. A Maven or
/// Gradle project needs none, since its output folders hold the resources.
pub fn resources(layout: &Layout, program: &Program) -> io::Result<Vec<String>> {
    match layout.managed {
        Some(_) => Ok(Vec::new()),
        None if layout.is_compiled => absolute(&layout.sources),
        None => Ok(source_roots(program)),
    }
}

/// The folders in which the packages start: `src` for `src/shop/Till.java` in the package `shop`.
fn source_roots(program: &Program) -> Vec<String> {
    let root = |class: &Class| {
        let file = std::path::absolute(&program.files[class.file].path).ok()?;
        let packages = class.binary_name.rsplit('.').skip(1);
        let mut folder = file.parent()?;
        for package in packages {
            folder = folder.parent().filter(|_| folder.ends_with(package))?;
        }
        Some(folder.to_string_lossy().into_owned())
    };
    program.classes.iter().filter_map(root).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A digest of everything that javac may read in a jar or a class folder.
pub fn digest(entry: &Path, cache: &Cache) -> Digest {
    let mut key = Key::new("class path");
    for file in files_in(entry).filter(|file| file == entry || has_extension(file, "class")) {
        cache.add_contents(key.add_name(file.strip_prefix(entry).unwrap_or(&file)), &file);
    }
    key.digest()
}
