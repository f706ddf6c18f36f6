//! Separate files of specifications. What one says is moved to the declarations in the sources.

use super::ast::Problem;
use super::attach::{Attached, Declaration};
use super::clauses::{Clause, ClauseKind, Consequence, Item, ItemKind, SpecCase};
use super::comments::Layers;
use crate::java::{Method, MethodId, Program, Span};

const REPLACED: &str = "the .jml file takes its place";

/// The declarations of the sources, beside those that javac found in the `.jml` files.
pub struct Companions<'a> {
    pub program: &'a Program,
    pub outline: &'a Program,
}

impl Companions<'_> {
    pub fn merge(&self, layers: &[Layers], into: &mut Attached) {
        let written = Attached::of(self.outline, layers);
        into.unchecked.extend(written.unchecked);
        into.groups.merge(written.groups);
        into.classes_with_jml
            .extend(written.classes_with_jml.iter().filter_map(|&class| self.class(class)));
        for (declaration, modifiers) in written.modifiers {
            if let Some(declaration) = self.declaration(declaration) {
                into.modifiers.entry(declaration).or_default().splice(..0, modifiers);
            }
        }
        for (id, (file, mut cases)) in written.cases {
            let Some(own) = self.method(id) else {
                into.refuse_cases(file, cases, "the sources have no such method");
                continue;
            };
            if !have_the_same_parameters(self.program.method(own), self.outline.method(id)) {
                into.refuse_cases(file, cases, "the source gives the parameters other names");
                cases = vec![unknown_case(self.outline.method(id))];
            }
            if let Some((file, replaced)) = into.cases.insert(own, (file, cases)) {
                into.refuse_cases(file, replaced, REPLACED);
            }
        }
        for (class, items) in written.items {
            let (refused, reason) = match self.class(class) {
                Some(own) => (into.items.insert(own, items).unwrap_or_default(), REPLACED),
                None => (items, "the sources have no such class"),
            };
            for (file, item) in refused {
                into.refuse(file, item.span, reason);
            }
        }
        self.add_imports(layers, into);
    }

    /// A specification may use what only its own file imports.
    fn add_imports(&self, layers: &[Layers], into: &mut Attached) {
        for (index, class) in self.outline.classes.iter().enumerate() {
            let is_first = self.outline.classes_in(class.file).start == index;
            let (Some(own), Some(span), true) = (self.class(index), class.span, is_first) else {
                continue;
            };
            let mut start = 0;
            for statement in layers[class.file].code[..span.start].split_inclusive(';') {
                let end = start + statement.len();
                if statement.split_whitespace().next() == Some("import") {
                    let span = Span::new(end - statement.trim_start().len(), end);
                    let import = Item { span, is_static: false, kind: ItemKind::Import };
                    into.items.entry(own).or_default().push((class.file, import));
                }
                start = end;
            }
        }
    }

    fn class(&self, class: usize) -> Option<usize> {
        self.program.class_index(&self.outline.classes[class].binary_name)
    }

    /// If a type in its header is not found, its name and its number of parameters must do.
    fn method(&self, id: MethodId) -> Option<MethodId> {
        let (class, wanted) = (self.class(id.class)?, self.outline.method(id));
        let alike: Vec<_> = self
            .program
            .methods_of(class)
            .filter(|&own| {
                let own = self.program.method(own);
                own.name == wanted.name && own.parameters.len() == wanted.parameters.len()
            })
            .collect();
        let exact =
            alike.iter().find(|&&own| self.program.method(own).descriptor == wanted.descriptor);
        exact.or(alike.first().filter(|_| alike.len() == 1)).copied()
    }

    fn declaration(&self, declaration: Declaration) -> Option<Declaration> {
        Some(match declaration {
            Declaration::Class(class) => Declaration::Class(self.class(class)?),
            Declaration::Method(id) => Declaration::Method(self.method(id)?),
            Declaration::Parameter(id, index) => Declaration::Parameter(self.method(id)?, index),
            Declaration::Field { class, index } => {
                let name = &self.outline.classes[class].fields[index].name;
                let class = self.class(class)?;
                let index = self.program.classes[class]
                    .fields
                    .iter()
                    .position(|field| field.name == *name)?;
                Declaration::Field { class, index }
            }
        })
    }
}

fn have_the_same_parameters(one: &Method, other: &Method) -> bool {
    one.parameters.iter().map(|p| &p.name).eq(other.parameters.iter().map(|p| &p.name))
}

/// A contract of which nothing is known, not even which inputs it admits.
fn unknown_case(method: &Method) -> SpecCase {
    let at = method.span.unwrap_or_default().start;
    let problem =
        Problem::mistake(at, "the parameters must have the names that they have in the source");
    let clause = Clause {
        span: Span::new(at, at),
        kind: ClauseKind::Unchecked(problem, Consequence::Validity),
    };
    SpecCase { clauses: vec![clause], ..SpecCase::default() }
}
