//! The seeds that a run is given.

use crate::error::setup_error;
use crate::note::campaign::SEED_RULE;
use crate::note::{CampaignNote, Note};
use crate::project::Unit;
use crate::store::{LARGEST_FILE, seed_files};
use crate::user_file;
use anyhow::Result;
use std::path::Path;

const SEED_HELP: &str = "-i takes a folder of files for a driver, or of inputs that jmlfuzz saved";

/// All seeds are held in memory.
const LARGEST_SEEDS: usize = 1 << 30;

pub fn read_seeds(folder: &Path) -> Result<Vec<Vec<u8>>> {
    let files = seed_files(folder).map_err(|error| {
        setup_error(format!("cannot read {}: {error}", folder.display()), SEED_HELP)
    })?;
    // Each file is checked first, so that the error names the file and not its folder.
    for file in &files {
        user_file::check_total(file, std::slice::from_ref(file), "an input", LARGEST_FILE)?;
    }
    user_file::check_total(folder, &files, "all seeds together", LARGEST_SEEDS)?;
    files.iter().map(|file| user_file::read(file, "an input", LARGEST_FILE, SEED_HELP)).collect()
}

/// Fails if no seed in the folder fits any unit. Gives a note if a grammar keeps some seeds out.
pub fn check_seeds(
    folder: Option<&Path>,
    seeds: &[Vec<u8>],
    units: &[&Unit],
) -> Result<Option<Note>> {
    let has_grammar = units.iter().any(|unit| unit.table.has_grammar);
    let fits =
        |seed: &&Vec<u8>| units.iter().any(|unit| unit.table.codec().read_seed(seed).is_some());
    let fitting = seeds.iter().filter(fits).take(if has_grammar { usize::MAX } else { 1 }).count();
    if let Some(folder) = folder.filter(|_| fitting == 0 && !seeds.is_empty()) {
        let cause = format!("no file in {} is an input for any target", folder.display());
        return Err(setup_error(cause, if has_grammar { SEED_RULE } else { SEED_HELP }));
    }
    let (unfit, all) = (seeds.len() - fitting, seeds.len());
    Ok((has_grammar && unfit > 0).then(|| Note::new(CampaignNote::UnfitSeeds { unfit, all }, None)))
}
