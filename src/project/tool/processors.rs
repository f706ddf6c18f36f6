//! Tells Lombok from other annotation processors.
//!
//! Other processors only add files, which the build tool has written by now. Lombok changes the
//! classes that it runs on, so it must also run on the copies of the sources that hold the checks.

use super::facts::Facts;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const PROVIDERS: &str = "META-INF/services/javax.annotation.processing.Processor";

pub struct Processors {
    /// The jar that holds Lombok, if the build runs it.
    pub lombok: Option<PathBuf>,
    pub has_others: bool,
}

impl Processors {
    pub fn of(facts: &Facts<'_>) -> Self {
        let is_lombok = |class: &str| class.starts_with("lombok.");
        let named: Vec<_> = facts.all("processor").collect();
        let mut found =
            Self { lombok: None, has_others: !named.iter().all(|name| is_lombok(name)) };
        for entry in facts.paths("processor-path") {
            let listed = providers(&entry).unwrap_or_default();
            let classes = listed.lines().filter_map(|line| line.split('#').next()).map(str::trim);
            let is_run =
                |class: &&str| !class.is_empty() && (named.is_empty() || named.contains(class));
            for class in classes.filter(is_run) {
                if is_lombok(class) {
                    found.lombok.get_or_insert_with(|| entry.clone());
                } else {
                    found.has_others = true;
                }
            }
        }
        found
    }
}

fn providers(entry: &Path) -> io::Result<String> {
    if entry.is_dir() {
        return fs::read_to_string(entry.join(PROVIDERS));
    }
    io::read_to_string(
        zip::ZipArchive::new(io::BufReader::new(File::open(entry)?))?.by_name(PROVIDERS)?,
    )
}
