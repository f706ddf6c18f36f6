//! Where in a value a contract allows null.

/// For `List<@Nullable String>`, the list may not be null and its first part may.
#[derive(Default)]
pub struct Nullable {
    pub is_allowed: bool,
    /// For the element of an array, or for each type argument.
    parts: Vec<Nullable>,
}

static NOWHERE: Nullable = Nullable { is_allowed: false, parts: Vec::new() };

impl Nullable {
    pub fn nowhere() -> &'static Self {
        &NOWHERE
    }

    pub fn part(&self, index: usize) -> &Self {
        self.parts.get(index).unwrap_or(&NOWHERE)
    }

    /// The path has the index of a part, then that of a part within it, and so on.
    pub fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |outer, &index| outer.part(index))
    }

    pub fn allow(&mut self, path: &[usize]) {
        let Some((&index, rest)) = path.split_first() else {
            self.is_allowed = true;
            return;
        };
        self.parts.resize_with(self.parts.len().max(index + 1), Self::default);
        self.parts[index].allow(rest);
    }
}
