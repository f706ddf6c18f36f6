//! Pairs each mutant with its verified program.

use anyhow::{Result, bail, ensure};

use super::program::Program;

/// A verified program, and those of its mutants that were asked for.
pub struct Family {
    pub verified: Program,
    pub mutants: Vec<Program>,
}

/// The families that `--only` asks for. A verified program is selected whenever one of its mutants
/// is, since only its own findings tell which of the mutant's findings come from the planted bug.
pub fn select(
    verified: Vec<Program>,
    mutants: Vec<Program>,
    only: &[String],
) -> Result<Vec<Family>> {
    let mut families: Vec<_> =
        verified.into_iter().map(|verified| Family { verified, mutants: Vec::new() }).collect();
    for mutant in mutants.into_iter().filter(|mutant| mutant.is_selected_by(only)) {
        let twin = families.iter_mut().find(|family| family.verified.has_the_files_of(&mutant));
        let Some(twin) = twin else {
            bail!(
                "no verified program has the same Java files as {}; give the whole of Java-JML",
                mutant.name
            );
        };
        twin.mutants.push(mutant);
    }
    families.retain(|family| family.verified.is_selected_by(only) || !family.mutants.is_empty());
    ensure!(!families.is_empty(), "--only matches no program; names are like Time or Time/bug3");
    Ok(families)
}
