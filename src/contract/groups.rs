//! Data groups: which fields an `assignable` clause names besides the one that is written there.
//! They go by name alone, since at run time only an object's own fields can match.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Groups {
    /// A group, and a field that is `in` it.
    fields: BTreeSet<(String, String)>,
    /// A group, and a field whose object `maps` into it.
    mappings: BTreeSet<(String, String)>,
}

impl Groups {
    pub fn add_fields(&mut self, groups: &[String], fields: &[String]) {
        for group in groups {
            self.fields.extend(fields.iter().map(|field| (group.clone(), field.clone())));
        }
    }

    pub fn add_mapping(&mut self, groups: &[String], field: &str) {
        self.mappings.extend(groups.iter().map(|group| (group.clone(), field.to_owned())));
    }

    pub fn merge(&mut self, other: Self) {
        self.fields.extend(other.fields);
        self.mappings.extend(other.mappings);
    }

    /// A field and all that are in its group, directly or not.
    pub fn closure<'a>(&'a self, field: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![field]);
        while let Some(next) = pending.pop() {
            if found.insert(next) {
                pending.extend(
                    self.fields
                        .iter()
                        .filter(|(group, _)| group == next)
                        .map(|(_, field)| &**field),
                );
            }
        }
        found
    }

    /// The fields that are mapped into one of the groups that a test accepts.
    pub fn mapped(&self, accepts: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
        self.mappings.iter().filter(move |(group, _)| accepts(group)).map(|(_, field)| &**field)
    }
}
