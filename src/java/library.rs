//! The classes of the JDK and the dependencies that inputs use, beside the program's own.
//!
//! A *library class* has an index like any other, so a [`MethodId`] can name its methods. But it is
//! only found by the functions that say so in their names: to contracts, targets and reports, the
//! program is its own classes alone.

use super::{Class, Generic, MethodId, Program, SourceFile};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut, Index, IndexMut, Range};

/// As a slice, these are the program's own classes. An index can also name a library class.
pub struct Classes {
    own: Vec<Class>,
    libraries: Vec<Class>,
    libraries_by_name: HashMap<String, usize>,
    /// One without text for each top-level library class. They are numbered after the program's.
    pub(super) library_files: Vec<SourceFile>,
}

impl Classes {
    pub(super) fn new(own: Vec<Class>) -> Self {
        let (libraries, libraries_by_name, library_files) = Default::default();
        Self { own, libraries, libraries_by_name, library_files }
    }
}

impl Deref for Classes {
    type Target = [Class];

    fn deref(&self) -> &[Class] {
        &self.own
    }
}

impl DerefMut for Classes {
    fn deref_mut(&mut self) -> &mut [Class] {
        &mut self.own
    }
}

impl Index<usize> for Classes {
    type Output = Class;

    fn index(&self, index: usize) -> &Class {
        self.own.get(index).unwrap_or_else(|| &self.libraries[index - self.own.len()])
    }
}

impl IndexMut<usize> for Classes {
    fn index_mut(&mut self, index: usize) -> &mut Class {
        &mut self.own[index]
    }
}

impl Program {
    /// This is done once, when the program has all its own files.
    pub fn set_libraries(&mut self, mut classes: Vec<Class>) {
        classes.retain(|class| self.class_index(&class.binary_name).is_none());
        let key = |class: &Class| (class.compiled_from.clone(), class.binary_name.clone());
        classes.sort_by_cached_key(key);
        classes.dedup_by(|one, other| one.binary_name == other.binary_name);
        let files = &mut self.classes.library_files;
        for in_file in classes.chunk_by_mut(|one, next| one.compiled_from == next.compiled_from) {
            for class in &mut *in_file {
                class.file = self.files.len() + files.len();
            }
            let path = in_file[0].compiled_from.clone().unwrap_or_default();
            files.push(SourceFile::new(path.into(), ""));
        }
        let names = classes.iter().map(|class| class.binary_name.clone());
        self.classes.libraries_by_name = names.zip(self.classes.len()..).collect();
        self.classes.libraries = classes;
    }

    pub fn is_library(&self, class: usize) -> bool {
        class >= self.classes.len()
    }

    /// The program's own classes, and then the library classes.
    pub fn own_and_library_classes(&self) -> Range<usize> {
        0..self.classes.len() + self.classes.libraries.len()
    }

    pub fn own_or_library_index(&self, binary_name: &str) -> Option<usize> {
        let of_library = || self.classes.libraries_by_name.get(binary_name).copied();
        self.class_index(binary_name).or_else(of_library)
    }

    pub fn own_or_library_class(&self, ty: &Generic) -> Option<usize> {
        self.own_or_library_index(&ty.class()?.binary_name)
    }

    /// The methods that a method overrides, as far as their classes are known.
    pub fn own_or_library_overridden(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        let method = self.method(id);
        method.overrides.iter().filter_map(|other| {
            self.methods_of(self.own_or_library_index(&other.class)?).find(|&id| {
                let found = self.method(id);
                found.name == method.name && found.descriptor == other.descriptor
            })
        })
    }
}

/// Whether a binary name is that of a class of the JDK, going by its package.
pub fn is_of_jdk(binary_name: &str) -> bool {
    const EXTENSIONS: [&str; 12] = [
        "crypto",
        "imageio",
        "lang",
        "management",
        "naming",
        "net",
        "script",
        "security",
        "sound",
        "sql",
        "swing",
        "xml",
    ];
    match binary_name.split('.').collect::<Vec<_>>()[..] {
        ["java" | "jdk" | "sun", _, ..] | ["com", "sun", _, ..] => true,
        ["javax", extension, ..] => EXTENSIONS.contains(&extension),
        _ => false,
    }
}
