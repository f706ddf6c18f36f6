//! `spec_public` members. They are made public only in the copy that is type-checked; the copy
//! that runs reaches them through accessors, since widening a member would change dispatch.

use super::attach::{Attached, Declaration};
use super::comments::Layers;
use super::header::{GENERATED, Moment, Signature, Visibility};
use super::weave::Edits;
use crate::java::{MemberUse, MethodId, Modifiers, Program, Span};
use std::collections::BTreeSet;

/// The members that specifications may use though Java would not let them.
#[derive(Default)]
pub struct Exposed(BTreeSet<Declaration>);

impl Exposed {
    pub fn of(attached: &Attached) -> Self {
        let is_exposed = |&declaration: &Declaration| {
            ["spec_public", "spec_protected"]
                .iter()
                .any(|word| attached.modifier(declaration, word).is_some())
        };
        Self(attached.modifiers.keys().copied().filter(is_exposed).collect())
    }

    pub fn contains(&self, declaration: Declaration) -> bool {
        self.0.contains(&declaration)
    }

    pub fn widen(&self, program: &Program, layers: &[Layers], edits: &mut Edits) {
        for &declaration in &self.0 {
            let (class, modifiers, span) = match declaration {
                Declaration::Field { class, index } => {
                    let field = &program.classes[class].fields[index];
                    (class, &field.modifiers, field.span)
                }
                Declaration::Method(id) if !program.method(id).is_constructor() => {
                    (id.class, &program.method(id).modifiers, program.method(id).span)
                }
                _ => continue,
            };
            let file = program.classes[class].file;
            if let Some(span) = span.filter(|_| !modifiers.has("public")) {
                let written = visibility_keyword(&layers[file].code, modifiers);
                edits.replace(
                    file,
                    written.unwrap_or(Span::new(span.start, span.start)),
                    "public ",
                );
            }
        }
    }

    /// The member that a use refers to, if the class that uses it needs an accessor.
    pub fn needing_accessor(
        &self,
        program: &Program,
        user: usize,
        member: &MemberUse,
        name: &str,
        is_call: bool,
    ) -> Option<Declaration> {
        let (class, index) = program.find_member(member, name, is_call)?;
        let declaration = if is_call {
            Declaration::Method(MethodId { class, index })
        } else {
            Declaration::Field { class, index }
        };
        (class != user && self.0.contains(&declaration)).then_some(declaration)
    }
}

fn visibility_keyword(code: &str, modifiers: &Modifiers) -> Option<Span> {
    let span = modifiers.span?;
    let keyword = ["private", "protected"].into_iter().find(|word| modifiers.has(word))?;
    let start = span.start + span.of(code).find(keyword)?;
    Some(Span::new(start, start + keyword.len()))
}

fn accessor_suffix(declaration: Declaration) -> String {
    match declaration {
        Declaration::Field { class, index } => format!("field{class}_{index}"),
        Declaration::Method(id) | Declaration::Parameter(id, _) => {
            format!("method{}_{}", id.class, id.index)
        }
        Declaration::Class(class) => format!("class{class}"),
    }
}

pub fn accessor_name(declaration: Declaration) -> String {
    format!("{GENERATED}{}", accessor_suffix(declaration))
}

pub fn write_accessor(program: &Program, declaration: Declaration, edits: &mut Edits) {
    match declaration {
        Declaration::Field { class, index } => {
            let field = &program.classes[class].fields[index];
            let words = if field.modifiers.has("static") { "public static" } else { "public" };
            let accessor = accessor_name(declaration);
            let text =
                format!("{words} {} {accessor}() {{ return {}; }}", field.ty.text, field.name);
            edits.members_of(program, class).push(&text);
        }
        Declaration::Method(id) => {
            let method = program.method(id);
            let signature = Signature::of(method);
            let header = signature.at(Moment::Entry);
            let visibility = Visibility::public_in(program, id.class);
            let header =
                header.declare(visibility, &method.result.text, &accessor_suffix(declaration), &[]);
            let arguments: Vec<_> = method.parameters.iter().map(|p| p.name.as_str()).collect();
            let call = format!("{}({})", method.name, arguments.join(", "));
            let text = format!("{header} throws java.lang.Throwable {{ return {call}; }}");
            edits.members_of(program, id.class).push(&text);
        }
        Declaration::Class(_) | Declaration::Parameter(..) => {}
    }
}
