//! Frame conditions: the locations that an `assignable` clause lets a method or a loop change.

use super::Expr;
use crate::note::contract::Unchecked;
use std::collections::BTreeSet;

/// One item of an `assignable` clause. The way to it may lead through slices: `rows[*].total` is
/// that field of every row.
#[derive(Debug)]
pub enum StoreRef {
    /// A field, with all the fields in its data group.
    Field(Holder, String),
    /// `x.*`
    AllFields(Holder),
    /// `a[i]` or `a[i .. j]`.
    Elements(Expr),
    /// All the locations in the value of a `\locset`.
    Set(Expr),
    /// What no caller can see change: a local variable, a field of a constructor's own object.
    Nothing(Expr),
    Unsupported(Unchecked),
}

/// Whose field a location is.
#[derive(Debug)]
pub enum Holder {
    This,
    /// The enclosing object of the class with this simple name.
    Outer(String),
    Static,
    Object(Expr),
}

impl StoreRef {
    /// The expression that leads to the location, if one is needed.
    pub fn operand(&self) -> Option<&Expr> {
        match self {
            Self::Field(Holder::Object(expr), _)
            | Self::AllFields(Holder::Object(expr))
            | Self::Elements(expr)
            | Self::Set(expr)
            | Self::Nothing(expr) => Some(expr),
            Self::Field(..) | Self::AllFields(_) | Self::Unsupported(_) => None,
        }
    }
}

/// JML's data groups: after `int low; //@ in total;`, a method that may assign `total` may assign
/// `low` too. Fields go by name alone, since at run time only an object's own fields can match.
#[derive(Default)]
pub struct DataGroups {
    /// A group, and a field that is `in` it.
    fields: BTreeSet<(String, String)>,
    /// A group, and a field whose object `maps` into it.
    mappings: BTreeSet<(String, String)>,
}

impl DataGroups {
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

    /// A field and all the fields in its group, directly or not.
    pub fn closure<'a>(&'a self, field: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![field]);
        while let Some(next) = pending.pop() {
            if found.insert(next) {
                let inside = self.fields.iter().filter(|(group, _)| group == next);
                pending.extend(inside.map(|(_, field)| &**field));
            }
        }
        found
    }

    /// The fields whose objects are mapped into one of the groups that a test accepts.
    pub fn mapped(&self, accepts: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
        self.mappings.iter().filter(move |(group, _)| accepts(group)).map(|(_, field)| &**field)
    }
}
