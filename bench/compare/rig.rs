//! What all measurements share: the JDK, the jars, the compiled harnesses and the core.

use std::env::join_paths;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::common::jdk::Jdk;
use crate::common::{files_under, in_project, maven, process};
use crate::machine::Placement;
use crate::subject::{self, Kind, OBJECTS, PARSERS, Subject};

const SANITIZERS: &str = "com/code_intelligence/jazzer/sanitizers/";

pub struct Rig {
    pub jdk: Jdk,
    pub placement: Placement,
    pub binary: PathBuf,
    pub jars: TempDir,
    /// The class names of Jazzer's sanitizers.
    pub sanitizers: Vec<String>,
    pub harnesses: TempDir,
}

impl Rig {
    pub fn new(binary: &Path) -> Result<Self> {
        let jars = maven::jars("bench/pom.xml")?;
        let jazzer = zip::ZipArchive::new(File::open(jars.path().join("jazzer.jar"))?)?;
        let classes = jazzer.file_names().flatten().map(String::from);
        let sanitizers = classes.filter(|name| name.starts_with(SANITIZERS) && !name.contains('$'));
        let rig = Self {
            jdk: Jdk::find()?,
            placement: Placement::one_core_if_possible()?,
            binary: std::path::absolute(which::which(binary)?)?,
            sanitizers: sanitizers
                .filter_map(|name| Some(name.strip_suffix(".class")?.replace('/', ".")))
                .collect(),
            jars,
            harnesses: TempDir::new()?,
        };
        // The harnesses need some version of each subject to compile. In a trial, the folder with
        // the right version, correct or buggy, comes first on the class path.
        let classes = OBJECTS.into_iter().filter(|subject| subject.kind == Kind::Class);
        let subjects = subject::planted_bugs().into_iter().chain(PARSERS).chain(classes);
        let harnesses = files_under(&in_project("bench/harnesses"));
        let mut javac = rig.jdk.javac();
        javac
            .arg("-cp")
            .arg(rig.class_path(rig.jars.path(), true)?)
            .arg("-d")
            .arg(rig.harnesses.path());
        process::stdout_of(javac.args(harnesses).args(subjects.map(|each| each.source())))?;
        Ok(rig)
    }

    pub fn jar(&self, name: &str) -> PathBuf {
        self.jars.path().join(format!("{name}.jar"))
    }

    /// The libraries that the parsers need. Their branches are not counted, and Jazzer and Zest add
    /// no probes to them.
    pub fn parser_libraries(&self) -> [PathBuf; 3] {
        ["commons-io", "commons-codec", "commons-lang3"].map(|name| self.jar(name))
    }

    /// Puts the classes whose branches count into a folder.
    pub fn provide(&self, subject: &Subject, classes: &Path) -> Result<()> {
        if let Kind::InGuava(package) = subject.kind {
            let mut jar = zip::ZipArchive::new(File::open(self.jar("guava"))?)?;
            let name = format!("{}.class", subject.class);
            let mut class = jar.by_name(&format!("{}/{name}", package.replace('.', "/")))?;
            std::io::copy(&mut class, &mut File::create(classes.join(name))?)?;
        } else {
            process::stdout_of(&mut self.javac(subject, classes))?;
        }
        Ok(())
    }

    /// Compiles a subject alone.
    pub fn javac(&self, subject: &Subject, classes: &Path) -> Command {
        let mut javac = self.jdk.javac();
        if subject.is_parser() {
            javac.arg("-cp").arg(self.jar(subject.name));
        }
        javac.arg("-d").arg(classes).arg(subject.source());
        self.placement.apply_to(&mut javac);
        javac
    }

    /// The class path for a harness. Zest needs all jars, which would slow the start of Jazzer.
    pub fn class_path(&self, classes: &Path, has_all_jars: bool) -> Result<OsString> {
        let mut path = vec![classes.to_owned(), self.harnesses.path().to_owned()];
        if has_all_jars {
            let jars = fs::read_dir(&self.jars)?.flatten();
            path.extend(jars.map(|jar| jar.path()));
        } else {
            path.extend(["jazzer", "jazzer-api", "guava"].map(|name| self.jar(name)));
            path.extend(PARSERS.map(|parser| self.jar(parser.name)));
            path.extend(self.parser_libraries());
        }
        Ok(join_paths(path)?)
    }
}
