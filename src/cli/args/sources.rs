//! The arguments that say what to build.

use crate::error::setup_error;
use crate::project::{self, Layout, Project, parse_encoding};
use crate::report::{Verbosity, print_notes};
use anyhow::Result;
use encoding_rs::Encoding;
use std::path::PathBuf;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Java files or folders of them; jars or class folders; or a project of Maven, Gradle or
    /// JMLKelinci
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Fuzz only these: Class, Class#method or Class#method(int,int[]), with * and ?; repeatable
    #[arg(long, value_name = "PATTERN")]
    target: Vec<String>,

    /// Leave out these files, folders or targets; repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Fuzz only this class: its main reads the file named by its argument, or it has a fuzz test
    #[arg(long, value_name = "CLASS", conflicts_with = "target")]
    driver: Option<String>,

    /// Take the contracts from these .jml or .java files, and none from the sources; repeatable
    #[arg(long, value_name = "PATH")]
    pub spec: Vec<PathBuf>,
    /// The jars and class folders that the sources need
    #[arg(long, value_name = "CP")]
    classpath: Vec<String>,

    /// Run Maven or Gradle without the network
    #[arg(long)]
    offline: bool,

    /// The encoding of the sources [default: UTF-8, or a guess where that does not fit]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,

    /// References may be null unless they are declared non_null
    #[expect(clippy::doc_markdown, reason = "this is the help text")]
    #[arg(long)]
    pub nullable_by_default: bool,

    /// Stop with status 2 if any JML does not parse or type-check
    #[arg(long)]
    strict: bool,
}

impl Arguments {
    pub fn options(&self) -> project::Options {
        project::Options {
            targets: self.target.clone(),
            excludes: self.exclude.clone(),
            class_path: self.classpath.clone(),
            specifications: self.spec.clone(),
            is_offline: self.offline,
            encoding: self.encoding,
            is_nullable_by_default: self.nullable_by_default,
            ..project::Options::new(Layout::recognise(&self.paths, self.driver.as_deref()))
        }
    }

    pub fn enforce_strictness(&self, project: &Project) -> Result<()> {
        let mistakes = || project.notes.iter().filter(|note| note.mistake.is_some());
        if !self.strict || mistakes().next().is_none() {
            return Ok(());
        }
        print_notes(mistakes(), Verbosity::ALL);
        Err(setup_error(
            "some JML does not parse or type-check",
            "correct it, or leave out --strict to check the rest",
        ))
    }
}
