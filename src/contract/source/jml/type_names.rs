//! The qualified names of the types that clauses name, for Java that stands in another file.

use super::syntax;
use crate::contract::model::TypeName;
use crate::java::{FileId, Program};
use std::cell::OnceCell;
use std::collections::HashMap;

/// For each file, the qualified names by the simple ones. A file is only read if a clause in it
/// names a type, and then once.
pub struct TypeNames<'a> {
    program: &'a Program,
    files: Vec<OnceCell<HashMap<String, String>>>,
}

impl<'a> TypeNames<'a> {
    pub fn of(program: &'a Program) -> Self {
        Self { program, files: vec![OnceCell::new(); program.files.len()] }
    }

    /// A type that a clause in a class names.
    pub fn resolve(&self, class: usize, ty: &syntax::TypeName) -> TypeName {
        let (written, file) = (ty.nearest_java(), self.program.classes[class].file);
        let root = written.split(['.', '<', '[']).next().unwrap_or(written);
        let known = self.files[file].get_or_init(|| known_in(self.program, file));
        let qualified =
            format!("{}{}", known.get(root).map_or(root, String::as_str), &written[root.len()..]);
        TypeName { written: written.to_owned(), qualified }
    }
}

/// The classes of a file, and its single-type imports. A class hides an import of the same name.
fn known_in(program: &Program, file: FileId) -> HashMap<String, String> {
    let near = program.classes_in(file).map(|class| program.classes[class].name.as_str());
    let imports = program.files[file].text.lines().filter_map(|line| {
        line.trim().strip_prefix("import ")?.split(';').next()?.split_whitespace().last()
    });
    let mut known = HashMap::new();
    for name in near.chain(imports) {
        known
            .entry(name.rsplit('.').next().unwrap_or(name).to_owned())
            .or_insert_with(|| name.to_owned());
    }
    known
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::model::build::example;
    use crate::java::SourceFile;

    #[test]
    fn a_name_is_qualified_by_a_class_of_its_file_or_else_by_an_import() {
        let (mut program, _) = example([]);
        let imports = "import java.util.Map;\nimport other.Example;\n";
        program.files[0] = SourceFile::new("Example.java".into(), imports);
        let names = TypeNames::of(&program);
        let qualified = |text: &str| names.resolve(0, &syntax::TypeName(text.into())).qualified;
        assert_eq!(qualified("Map.Entry[]"), "java.util.Map.Entry[]");
        assert_eq!(qualified("Example"), "Example");
        assert_eq!(qualified("Error"), "Error");
    }
}
