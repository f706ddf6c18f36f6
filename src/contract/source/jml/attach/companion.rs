//! Separate `.jml` files. What such a file says takes the place of the JML in its source.

use super::{Attached, Modifier};
use crate::contract::model::{Declaration, Problem};
use crate::contract::source::jml::comments::Layers;
use crate::contract::source::jml::syntax::{
    Clause, ClauseKind, Consequence, Item, ItemKind, SpecCase,
};
use crate::java::{FileId, Method, MethodId, Program, Span};
use crate::note::contract::Misplaced;
use std::mem::{Discriminant, discriminant};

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
            match self.declaration(declaration) {
                Some(own) => drop(into.modifiers.entry(own).or_default().splice(..0, modifiers)),
                None => {
                    for Modifier { file, span, .. } in modifiers {
                        into.refuse(file, span, Misplaced::NoSuchDeclaration);
                    }
                }
            }
        }
        for (id, (file, mut cases)) in written.cases {
            let Some(own) = self.method(id) else {
                into.refuse_cases(file, cases, &Misplaced::NoSuchMethod.into());
                continue;
            };
            if !have_the_same_parameters(self.program.method(own), self.outline.method(id)) {
                into.refuse_cases(file, cases, &Misplaced::ClauseWithOtherNames.into());
                cases = vec![unknown_case(self.outline.method(id))];
            }
            if let Some((file, replaced)) = into.cases.insert(own, (file, cases)) {
                into.refuse_cases(file, replaced, &Misplaced::ReplacedByJmlFile.into());
            }
        }
        for (class, items) in written.items {
            let (refused, reason) = match self.class(class) {
                Some(own) => {
                    let of_source = into.items.remove(&own).unwrap_or_default();
                    let (kept, replaced): (Vec<_>, _) =
                        of_source.into_iter().partition(|(_, item)| stays(item, &items));
                    into.items.insert(own, items.into_iter().chain(kept).collect());
                    (replaced, Misplaced::ReplacedByJmlFile)
                }
                None => (items, Misplaced::NoSuchClass),
            };
            for (file, item) in refused {
                into.refuse(file, item.span, reason);
            }
        }
        self.add_imports(layers, into);
    }

    /// A clause may use a class that only the `.jml` file imports.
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

    /// The method of the sources that one in a `.jml` file stands for. javac may not have resolved
    /// the types in that file's header, so their simple names must do.
    fn method(&self, id: MethodId) -> Option<MethodId> {
        let (class, wanted) = (self.class(id.class)?, self.outline.method(id));
        let is_alike = |&own: &MethodId| {
            let own = self.program.method(own);
            own.name == wanted.name && simple_types(own).eq(simple_types(wanted))
        };
        let alike: Vec<_> = self.program.methods_of(class).filter(is_alike).collect();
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

fn simple_types(method: &Method) -> impl Iterator<Item = Option<&str>> {
    method.parameters.iter().map(|parameter| parameter.erased.rsplit('.').next())
}

/// What the source declares or defines stays in force, unless the `.jml` file does the same.
fn stays(own: &Item, of_companion: &[(FileId, Item)]) -> bool {
    fn subject(item: &Item) -> Option<(Discriminant<ItemKind>, &str)> {
        let name = match &item.kind {
            ItemKind::Represents(assignment) => assignment.children().first()?.member_name()?,
            ItemKind::Variable { local, .. } => &local.name,
            ItemKind::Method(method) => &method.result.name,
            _ => return None,
        };
        Some((discriminant(&item.kind), name))
    }
    matches!(own.kind, ItemKind::Import)
        || (subject(own).is_some()
            && of_companion.iter().all(|(_, other)| subject(other) != subject(own)))
}

fn have_the_same_parameters(one: &Method, other: &Method) -> bool {
    one.parameters.iter().map(|p| &p.name).eq(other.parameters.iter().map(|p| &p.name))
}

/// A contract of which nothing is known, not even which inputs it admits.
fn unknown_case(method: &Method) -> SpecCase {
    let at = method.span.unwrap_or_default().start;
    let problem = Problem::mistake(at, Misplaced::HeaderWithOtherNames);
    let clause = Clause {
        span: Span::new(at, at),
        kind: ClauseKind::Unchecked(problem, Consequence::Validity),
    };
    SpecCase { clauses: vec![clause], ..SpecCase::default() }
}
