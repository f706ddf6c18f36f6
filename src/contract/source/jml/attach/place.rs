//! Decides which Java declaration or statement a JML comment speaks of.

use crate::contract::model::Declaration;
use crate::java::{Class, ClassKind, Method, MethodId, Nesting, Program, Span};

/// Where a comment stands. The comments in one place are parsed as one text, since a clause may
/// run over several lines of `//@`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Before a declaration, or among its modifiers.
    Before(Declaration),
    /// Between a method's parameters and its body.
    AfterHeader(MethodId),
    /// In a method's body, or with None in an initialiser. It comes with the offset of the code that follows.
    InCode(Option<MethodId>, usize),
    /// Where no declaration follows. The offset tells such places apart.
    Elsewhere(usize),
}

/// For the comments of one file.
pub struct Placer<'a> {
    pub program: &'a Program,
    pub code: &'a str,
    pub classes: std::ops::Range<usize>,
}

impl Placer<'_> {
    /// The place of a comment, and the class that holds it.
    pub fn place(&self, offset: usize) -> (Place, Option<usize>) {
        let classes = &self.program.classes;
        let holds = |class: &usize| classes[*class].span.is_none_or(|span| span.contains(offset));
        let inside = self.classes.clone().rfind(holds);
        let next_code = offset + self.code[offset..].len() - self.code[offset..].trim_start().len();
        let elsewhere = Place::Elsewhere(next_code);
        let starts_next =
            |class: &usize| classes[*class].span.is_some_and(|span| span.start == next_code);
        let is_member =
            |class: &usize| matches!(classes[*class].nesting, Nesting::TopLevel | Nesting::Member);
        if let Some(class) = self.classes.clone().find(starts_next).filter(is_member) {
            return (Place::Before(Declaration::Class(class)), inside);
        }
        let Some(class) = inside else { return (elsewhere, None) };
        if let Some(component) = self.record_component(class, offset, next_code) {
            return (Place::Before(component), inside);
        }
        if self.in_header(&classes[class], offset) {
            return (Place::Before(Declaration::Class(class)), inside);
        }
        (self.in_body(class, offset, next_code).unwrap_or(elsewhere), inside)
    }

    fn in_header(&self, class: &Class, offset: usize) -> bool {
        let Some(span) = class.span else { return false };
        let after_modifiers = class.modifiers.span.map_or(span.start, |modifiers| modifiers.end);
        offset < after_modifiers || !self.code[after_modifiers..offset].contains('{')
    }

    fn record_component(
        &self,
        class: usize,
        offset: usize,
        next_code: usize,
    ) -> Option<Declaration> {
        let declared = &self.program.classes[class];
        let open = self.code[declared.span?.start..offset].contains('(');
        if declared.kind != ClassKind::Record || !open || !self.in_header(declared, offset) {
            return None;
        }
        let name_follows = |name: &str| {
            let component = self.code[next_code..].split([',', ')']).next().unwrap_or_default();
            component.split_whitespace().last() == Some(name)
        };
        let index = declared.fields.iter().position(|field| name_follows(&field.name))?;
        Some(Declaration::Field { class, index })
    }

    fn in_body(&self, class: usize, offset: usize, next_code: usize) -> Option<Place> {
        let declared = &self.program.classes[class];
        let member = *declared.members.iter().filter(|member| member.end > offset).min()?;
        if let Some(index) = declared.fields.iter().position(|field| field.span == Some(member)) {
            let in_initializer =
                member.start < offset && self.code[member.start..offset].contains('=');
            let field = Place::Before(Declaration::Field { class, index });
            return Some(if in_initializer { Place::InCode(None, next_code) } else { field });
        }
        let Some(index) = declared.methods.iter().position(|method| method.span == Some(member))
        else {
            return member.contains(offset).then_some(Place::InCode(None, next_code));
        };
        Some(self.in_method(MethodId { class, index }, member, offset, next_code))
    }

    /// The names of the fields whose declaration comes last before an offset.
    pub fn fields_before(&self, class: usize, offset: usize) -> Vec<String> {
        let declared = &self.program.classes[class];
        let last = declared.members.iter().filter(|member| member.end <= offset).max();
        let shares_start =
            |span: Option<Span>| span.zip(last).is_some_and(|(a, b)| a.start == b.start);
        declared
            .fields
            .iter()
            .filter(|field| shares_start(field.span))
            .map(|field| field.name.clone())
            .collect()
    }

    fn in_method(&self, id: MethodId, span: Span, offset: usize, next_code: usize) -> Place {
        let method = self.program.method(id);
        if method.body.is_some_and(|body| body.start < offset) {
            return Place::InCode(Some(id), next_code);
        }
        if offset < header_end(self.code, method, span) {
            return Place::Before(Declaration::Method(id));
        }
        let parameter =
            method.parameters.iter().position(|p| p.span.is_some_and(|p| p.end > offset));
        parameter.map_or(Place::AfterHeader(id), |index| {
            Place::Before(Declaration::Parameter(id, index))
        })
    }
}

/// Where a method's name ends: at its parameters, or at the body of a compact constructor.
pub fn header_end(code: &str, method: &Method, span: Span) -> usize {
    let from = method.modifiers.span.map_or(span.start, |modifiers| modifiers.end);
    code[from..span.end].find(['(', '{']).map_or(span.end, |length| from + length)
}
