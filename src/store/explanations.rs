//! One file for each finding that has been explained. It outlasts the fix, which its pattern tests.

use super::Store;
use super::file::read_json;
use super::node::is_plain_name;
use super::own::OwnFile;
use crate::explain::Explanation;
use anyhow::Result;
use std::path::Path;

const FOLDER: &str = "explanations";

pub fn read_explanation(root: &Path, id: &str) -> Option<Explanation> {
    is_plain_name(id).then(|| read_json(&root.join(FOLDER).join(format!("{id}.json"))).ok())?
}

impl Store {
    pub fn write_explanation(&self, explanation: &Explanation) -> Result<()> {
        let (folder, name) = (self.root.join(FOLDER), format!("{}.json", explanation.id));
        std::fs::create_dir_all(&folder).map_err(|error| self.unusable(&error))?;
        let file = OwnFile { name: &name, start: &format!(r#"{{"id":"{}""#, explanation.id) };
        self.write(&folder, file, &(serde_json::to_string_pretty(explanation)? + "\n"))
    }
}
