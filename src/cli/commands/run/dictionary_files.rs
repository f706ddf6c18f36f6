//! Finds and reads the files and folders that `-x` names, and warns of their faults.

use crate::error::setup_error;
use crate::input::parse_tokens;
use crate::report::print_warning;
use crate::store::visible_entries;
use crate::user_file;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The limit for a file, and for all the files of a folder together.
const LARGEST_DICTIONARY: usize = 16 << 20;

/// A file that is no dictionary at all would otherwise fill the screen.
const MOST_WARNINGS: usize = 10;

const HELP: &str = "-x takes FILE, FILE@LEVEL, or a folder with one token in each file";

pub fn read_tokens(given: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let mut all = Vec::new();
    for name in given {
        let tokens = match split_level(name) {
            (path, None) if path.is_dir() => read_folder(path)?,
            (path, Some(_)) if path.is_dir() => {
                return Err(setup_error(
                    format!("{}: a folder has no levels", name.display()),
                    HELP,
                ));
            }
            (path, level) => read_file(path, level)?,
        };
        if tokens.is_empty() {
            print_warning(&format!("{} gives no token", name.display()));
        }
        all.extend(tokens);
    }
    Ok(all)
}

/// Splits `FILE@LEVEL`. An existing file whose own name has an `@` is taken as it is.
fn split_level(name: &Path) -> (&Path, Option<u32>) {
    let parts = name.to_str().and_then(|text| text.rsplit_once('@')).filter(|_| !name.exists());
    let leveled =
        parts.and_then(|(file, level)| Some((Path::new(file), Some(level.parse().ok()?))));
    leveled.unwrap_or((name, None))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    user_file::read(path, "a dictionary", LARGEST_DICTIONARY, HELP)
}

fn read_file(path: &Path, level: Option<u32>) -> Result<Vec<Vec<u8>>> {
    let (name, found) = (path.display(), parse_tokens(&read(path)?, level.unwrap_or(0)));
    for (line, fault) in found.faults.iter().take(MOST_WARNINGS) {
        print_warning(&format!("{name}:{line}: {fault}"));
    }
    if found.faults.len() > MOST_WARNINGS {
        print_warning(&format!(
            "{name}: {} more lines are faulty",
            found.faults.len() - MOST_WARNINGS
        ));
    }
    if level.is_none() && found.above_level > 0 {
        print_warning(&format!(
            "{name}: the tokens with a level are left out; -x {name}@LEVEL takes them"
        ));
    }
    Ok(found.tokens)
}

fn read_folder(folder: &Path) -> Result<Vec<Vec<u8>>> {
    let name = folder.display();
    let files = visible_entries(folder)
        .map_err(|error| setup_error(format!("cannot read {name}: {error}"), HELP))?;
    let files: Vec<_> = files.into_iter().filter(|file| file.is_file()).collect();
    user_file::check_total(folder, &files, "a dictionary", LARGEST_DICTIONARY)?;
    let tokens = files.iter().map(|file| read(file));
    tokens.filter(|token| !token.as_ref().is_ok_and(Vec::is_empty)).collect()
}
