//! What a build tool writes: facts of the form `name=value`, each ended by a zero byte.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Facts<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Facts<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self(text.split('\0').filter_map(|fact| fact.split_once('=')).collect())
    }

    /// Splits the facts by module. Each `module` fact starts those of one compilation.
    pub fn by_module(&self) -> impl Iterator<Item = Self> {
        let groups = self.0.chunk_by(|_, (name, _)| *name != "module");
        groups.filter(|group| group[0].0 == "module").map(|group| Self(group.to_vec()))
    }

    pub fn all(&self, wanted: &'static str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |(name, value)| *name == wanted && !value.is_empty());
        named.map(|(_, value)| *value)
    }

    pub fn first(&self, wanted: &'static str) -> Option<&'a str> {
        self.all(wanted).next()
    }

    pub fn paths(&self, wanted: &'static str) -> impl Iterator<Item = PathBuf> {
        self.all(wanted).map(|path| resolved(Path::new(path)))
    }
}

/// Canonicalises the part of a path that exists, so that two spellings of a path compare equal.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    })
}
