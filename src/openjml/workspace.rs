//! A private folder with copies of the sources, so that OpenJML writes nothing beside the user's
//! files and sees none of their stale classes.

use super::caller::{Caller, text_with_callers};
use crate::error::setup_error;
use crate::java::Program;
use crate::jvm::Launcher;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const SOURCES: &str = "sources";
pub const CLASSES: &str = "classes";

pub struct Workspace {
    folder: TempDir,
    pub copies: Vec<SourceCopy>,
}

pub struct SourceCopy {
    /// Relative to the workspace. The compiler is given this path, and prints it in messages.
    pub path: PathBuf,
    pub text: String,
    /// The path of the user's file, to show in messages instead.
    pub origin: String,
}

impl Workspace {
    pub fn new(launcher: &Launcher) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("rac-").tempdir_in(launcher.folder())?;
        fs::create_dir(folder.path().join(CLASSES))?;
        Ok(Self { folder, copies: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn add(&mut self, name: &Path, text: &str, origin: &Path) -> Result<()> {
        let path = Path::new(SOURCES).join(name);
        let file = self.path().join(&path);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, text)?;
        self.copies.push(SourceCopy {
            path,
            text: text.to_owned(),
            origin: origin.display().to_string(),
        });
        Ok(())
    }

    /// Copies the Java and specification files below a folder.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let remedy = "a JMLKelinci project keeps JMLDriver.java and the precondition in jml/";
        let unreadable = |path: &Path, error: std::io::Error| {
            setup_error(format!("cannot read {}: {error}", path.display()), remedy)
        };
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry.map_err(|error| unreadable(folder, error.into()))?.into_path();
            if path.is_file() && (has_extension(&path, "java") || has_extension(&path, "jml")) {
                let bytes = fs::read(&path).map_err(|error| unreadable(&path, error))?;
                let (text, _, _) = match str::from_utf8(&bytes) {
                    Ok(_) => encoding_rs::UTF_8.decode(&bytes),
                    Err(_) => encoding_rs::WINDOWS_1252.decode(&bytes),
                };
                self.add(path.strip_prefix(folder)?, &text, &path)?;
            }
        }
        if self.java_files().next().is_none() {
            return Err(setup_error(format!("{} holds no Java file", folder.display()), remedy));
        }
        Ok(())
    }

    /// Copies each file that declares a class into its package's folder, with its callers inserted.
    pub fn add_program(&mut self, program: &Program, callers: &[Caller]) -> Result<()> {
        for (id, file) in program.files.iter().enumerate() {
            let class = program.classes_in(id).next().map(|class| &program.classes[class]);
            let Some((class, name)) = class.zip(file.path.file_name()) else { continue };
            let mut path = PathBuf::from(class.binary_name.replace('.', "/")).with_file_name(name);
            // Two source folders may each have a file of this name.
            if self.path().join(SOURCES).join(&path).exists() {
                path = Path::new(&id.to_string()).join(path);
            }
            self.add(&path, &text_with_callers(program, id, callers), &file.path)?;
        }
        Ok(())
    }

    pub fn java_files(&self) -> impl Iterator<Item = &Path> {
        self.copies
            .iter()
            .map(|copy| copy.path.as_path())
            .filter(|path| has_extension(path, "java"))
    }

    /// The binary names of the classes that were compiled.
    pub fn class_names(&self) -> Vec<String> {
        let classes = self.path().join(CLASSES);
        let files = WalkDir::new(&classes).sort_by_file_name().into_iter().flatten();
        let name = |path: &Path| {
            Some(
                path.strip_prefix(&classes)
                    .ok()?
                    .to_str()?
                    .strip_suffix(".class")?
                    .replace('/', "."),
            )
        };
        files.filter_map(|file| name(file.path())).collect()
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}
