//! One file for each finding that has been explained. The file outlasts the fix, so that
//! `--pattern ID` can test the fix with inputs like the one that failed.

use super::file::read_json;
use super::nodes::is_plain_name;
use super::output::OutputFolder;
use super::own::OwnFile;
use crate::explain::Explanation;
use anyhow::Result;
use std::path::Path;

const FOLDER: &str = "explanations";

pub fn read_explanation(root: &Path, id: &str) -> Option<Explanation> {
    is_plain_name(id).then(|| read_json(&root.join(FOLDER).join(format!("{id}.json"))).ok())?
}

pub fn write_explanation(root: &Path, explanation: &Explanation) -> Result<()> {
    let output = OutputFolder::open(root)?;
    let (folder, name) = (root.join(FOLDER), format!("{}.json", explanation.id));
    output.or_unusable(std::fs::create_dir_all(&folder))?;
    let file = OwnFile { name: &name, start: &format!(r#"{{"id":"{}""#, explanation.id) };
    output.write(&folder, file, &(serde_json::to_string_pretty(explanation)? + "\n"))
}
