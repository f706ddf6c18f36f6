//! The seeds and the dictionaries that a run is given.

use crate::error::setup_error;
use crate::project::Project;
use crate::store::{read_inputs, refuse_huge};
use crate::value::parse_tokens;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::{fs, io};

const SEED_HELP: &str = "-i takes a folder of files for a driver, or of inputs that jmlfuzz saved";
const TOKEN_HELP: &str =
    r#"write one token on each line, as "text" or name="text", with \\, \" and \xNN as escapes"#;

fn contents(folder: &Path) -> io::Result<Vec<Vec<u8>>> {
    Ok(read_inputs(folder)?.into_iter().map(|(_, content)| content).collect())
}

pub fn read_seeds(folder: &Path) -> Result<Vec<Vec<u8>>> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .try_for_each(|file| refuse_huge(&file.path()))?;
    contents(folder).map_err(|error| {
        setup_error(format!("cannot read {}: {error}", folder.display()), SEED_HELP)
    })
}

pub fn check_seeds(folder: Option<&Path>, seeds: &[Vec<u8>], project: &Project) -> Result<()> {
    let fits = |seed: &Vec<u8>| {
        project.targets.every_unit().any(|unit| unit.menu.decode_exactly(seed).is_some())
    };
    match folder {
        Some(folder) if !seeds.is_empty() && !seeds.iter().any(fits) => Err(setup_error(
            format!("no file in {} is an input for any target", folder.display()),
            SEED_HELP,
        )),
        _ => Ok(()),
    }
}

pub fn read_tokens(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let mut tokens = Vec::new();
    for path in paths {
        let unreadable =
            |error| setup_error(format!("cannot read {}: {error}", path.display()), "correct -x");
        let malformed = |line| {
            setup_error(
                format!("{}:{line}: this is no token of an AFL dictionary", path.display()),
                TOKEN_HELP,
            )
        };
        tokens.extend(if path.is_dir() {
            contents(path).map_err(unreadable)?
        } else {
            parse_tokens(&fs::read(path).map_err(unreadable)?).map_err(malformed)?
        });
    }
    Ok(tokens)
}
