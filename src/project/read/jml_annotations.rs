//! Lets sources that use JML's Java annotations compile without OpenJML's jar.

use crate::contract::java_annotations;
use crate::java::SourceFile;
use crate::project::compile::compiler::{Compiler, Job};
use anyhow::{Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

/// If any source names the annotations' package, compiles them to a jar in `folder` and returns the
/// jar's path.
pub fn supply(
    compiler: &mut Compiler<'_>,
    sources: &[PathBuf],
    folder: &Path,
) -> Result<Option<String>> {
    // A file that cannot be read gets its error when it is compiled.
    let names_them = |path: &PathBuf| {
        fs::read(path).is_ok_and(|it| java_annotations::are_named_in(&String::from_utf8_lossy(&it)))
    };
    if !sources.iter().any(names_them) {
        return Ok(None);
    }
    let files: Vec<_> = java_annotations::sources()
        .map(|(name, text)| SourceFile::new(name.into(), &text))
        .collect();
    let texts = files.iter().map(|file| file.text.as_str()).enumerate().collect();
    let jar = folder.join("jml-annotations.jar").to_string_lossy().into_owned();
    let errors =
        compiler.compile_woven(&Job { class_path: &[], files: &files, texts }, &jar)?.errors;
    ensure!(errors.is_empty(), "cannot compile JML's annotations: {}", errors[0].message);
    Ok(Some(jar))
}
