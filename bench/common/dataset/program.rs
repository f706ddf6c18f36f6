//! The programs in a checkout.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wildmatch::WildMatch;

/// Where the mutants are in their repository, beside other collections.
const MUTANTS_FOLDER: &str = "BuggyJava+JML";

/// The authors' tests, which lie beside some mutants and need JUnit.
const TEST_PREFIXES: [&str; 2] = ["JUnit", "TestRunner"];

pub struct Program {
    /// Such as `Time` or `Time/bug3`.
    pub name: String,
    pub folder: PathBuf,
    /// The names of its Java files. One called `*Driver.java` is a verified class like any other.
    pub files: Vec<String>,
}

impl Program {
    /// None if the folder holds no Java.
    fn at(root: &Path, name: String) -> Result<Option<Self>> {
        let folder = root.join(&name);
        let mut files = entries(&folder)?;
        files.retain(|file| {
            Path::new(file).extension().is_some_and(|ending| ending == "java")
                && !TEST_PREFIXES.iter().any(|prefix| file.starts_with(prefix))
        });
        Ok((!files.is_empty()).then_some(Self { name, folder, files }))
    }

    /// Copies the program's files to `ROOT/NAME/src`, and returns `ROOT/NAME`.
    pub fn copy_under(&self, root: &Path) -> Result<PathBuf> {
        let folder = root.join(&self.name);
        fs::create_dir_all(folder.join("src"))?;
        for file in &self.files {
            fs::copy(self.folder.join(file), folder.join("src").join(file))?;
        }
        Ok(folder)
    }

    /// The name without the bug: `Time` for `Time/bug3`.
    pub fn family(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(family, _)| family)
    }

    pub fn is_selected_by(&self, patterns: &[String]) -> bool {
        let mut matchers = patterns.iter().map(|pattern| WildMatch::new(pattern));
        patterns.is_empty()
            || matchers.any(|matcher| matcher.matches(&self.name) || matcher.matches(self.family()))
    }

    /// Mutants are matched by file names, since the two datasets name some folders differently.
    pub fn has_the_files_of(&self, other: &Self) -> bool {
        self.files == other.files
    }
}

pub fn verified(checkout: &Path) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for name in folders(checkout)? {
        programs.extend(Program::at(checkout, name)?);
    }
    ensure!(
        !programs.is_empty(),
        "{} holds no PROGRAM/*.java; give the checkout of Java-JML first",
        checkout.display()
    );
    Ok(programs)
}

pub fn mutants(checkout: &Path) -> Result<Vec<Program>> {
    let inner = checkout.join(MUTANTS_FOLDER);
    let root = if inner.is_dir() { &inner } else { checkout };
    let mut programs = Vec::new();
    for family in folders(root)? {
        for bug in folders(&root.join(&family))? {
            programs.extend(Program::at(root, format!("{family}/{bug}"))?);
        }
    }
    ensure!(
        !programs.is_empty(),
        "{} holds no PROGRAM/bugN/*.java; give the checkout of BuggyJavaJML second",
        checkout.display()
    );
    Ok(programs)
}

fn folders(parent: &Path) -> Result<Vec<String>> {
    let mut names = entries(parent)?;
    names.retain(|name| !name.starts_with('.') && parent.join(name).is_dir());
    Ok(names)
}

fn entries(folder: &Path) -> Result<Vec<String>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()));
    let mut names = Vec::new();
    for entry in listing? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names)
}
