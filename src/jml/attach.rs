//! Decides which Java declaration each JML comment speaks of, and parses it.

use super::ast::{Annotation, ClauseKind, Problem, SpecCase};
use super::comments::Layers;
use super::parser::parse;
use crate::java::{Class, ClassKind, FileId, Method, MethodId, Program, Span};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A Java declaration that can carry JML modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Declaration {
    Class(usize),
    Field { class: usize, index: usize },
    Method(MethodId),
    Parameter(MethodId, usize),
}

/// The JML of a whole program, sorted by what it speaks of.
#[derive(Default)]
pub struct Attached {
    pub modifiers: BTreeMap<Declaration, Vec<(String, Span)>>,
    pub cases: HashMap<MethodId, Vec<SpecCase>>,
    /// What belongs to no method's contract, and is not checked.
    pub unchecked: Vec<(FileId, Span, Problem)>,
    /// The names of ghost and model members.
    pub specification_only: HashSet<String>,
    pub classes_with_jml: HashSet<usize>,
}

/// Comments in the same place are parsed as one text, since a clause may run over several.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Before a declaration, or among its modifiers.
    Before(Declaration),
    /// Between a method's parameters and its body.
    AfterHeader(MethodId),
    /// In code, or where no declaration follows. The offset tells such places apart.
    Elsewhere(usize),
}

impl Attached {
    pub fn of(program: &Program, layers: &[Layers]) -> Self {
        let mut attached = Self::default();
        for (file, layers) in layers.iter().enumerate() {
            let placer = Placer { program, code: &layers.code, classes: program.classes_in(file) };
            let mut groups: Vec<(Place, Span)> = Vec::new();
            for &comment in &layers.annotations {
                let (place, class) = placer.place(comment.start);
                attached.classes_with_jml.extend(class);
                match groups.last_mut() {
                    Some((last, span)) if *last == place => span.end = comment.end,
                    _ => groups.push((place, comment)),
                }
            }
            for (place, span) in groups {
                attached.add(file, place, parse(&layers.jml, span));
            }
        }
        attached.share_field_modifiers(program);
        attached
    }

    pub fn modifier(&self, declaration: Declaration, word: &str) -> Option<Span> {
        let modifiers = self.modifiers.get(&declaration)?;
        modifiers.iter().find(|(own, _)| own == word).map(|&(_, span)| span)
    }

    fn add(&mut self, file: FileId, place: Place, annotation: Annotation) {
        let unchecked = annotation.unchecked.into_iter();
        self.unchecked.extend(unchecked.map(|(span, problem)| (file, span, problem)));
        self.specification_only.extend(annotation.declared);
        let declaration = match place {
            Place::Before(declaration) => Some(declaration),
            Place::AfterHeader(method) => Some(Declaration::Method(method)),
            Place::Elsewhere(_) => None,
        };
        if let Some(declaration) = declaration {
            self.modifiers.entry(declaration).or_default().extend(annotation.modifiers);
        }
        if let Some(Declaration::Method(method)) = declaration {
            self.cases.entry(method).or_default().extend(annotation.cases);
        } else {
            self.add_stray(file, annotation.cases);
        }
    }

    fn add_stray(&mut self, file: FileId, cases: Vec<SpecCase>) {
        for case in cases {
            for clause in case.clauses {
                let problem = match clause.kind {
                    ClauseKind::Unchecked(problem, _) => problem,
                    _ => {
                        Problem::unsupported(clause.span.start, "it does not stand before a method")
                    }
                };
                self.unchecked.push((file, clause.span, problem));
            }
            self.add_stray(file, case.nested);
        }
    }

    /// In `int a, b;` the modifiers are found before the first field, and hold for all.
    fn share_field_modifiers(&mut self, program: &Program) {
        for (class, declared) in program.classes.iter().enumerate() {
            for (index, pair) in declared.fields.windows(2).enumerate() {
                let start = |side: usize| pair[side].span.map(|span| span.start);
                let earlier = self.modifiers.get(&Declaration::Field { class, index });
                if let Some(shared) = earlier.filter(|_| start(0) == start(1)).cloned() {
                    self.modifiers.insert(Declaration::Field { class, index: index + 1 }, shared);
                }
            }
        }
    }
}

struct Placer<'a> {
    program: &'a Program,
    code: &'a str,
    classes: std::ops::Range<usize>,
}

impl Placer<'_> {
    /// The place of a comment, and the class that holds it.
    fn place(&self, offset: usize) -> (Place, Option<usize>) {
        let classes = &self.program.classes;
        let holds = |class: &usize| classes[*class].span.is_none_or(|span| span.contains(offset));
        let inside = self.classes.clone().rfind(holds);
        let next_code = offset + self.code[offset..].len() - self.code[offset..].trim_start().len();
        let elsewhere = Place::Elsewhere(next_code);
        let starts_next =
            |class: &usize| classes[*class].span.is_some_and(|span| span.start == next_code);
        if let Some(class) = self.classes.clone().find(starts_next) {
            return (Place::Before(Declaration::Class(class)), Some(class));
        }
        let Some(class) = inside else { return (elsewhere, None) };
        if let Some(component) = self.record_component(class, offset, next_code) {
            return (Place::Before(component), inside);
        }
        if self.in_header(&classes[class], offset) {
            return (Place::Before(Declaration::Class(class)), inside);
        }
        (self.in_body(class, offset).unwrap_or(elsewhere), inside)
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

    fn in_body(&self, class: usize, offset: usize) -> Option<Place> {
        let declared = &self.program.classes[class];
        let member = *declared.members.iter().filter(|member| member.end > offset).min()?;
        if let Some(index) = declared.fields.iter().position(|field| field.span == Some(member)) {
            let in_initializer =
                member.start < offset && self.code[member.start..offset].contains('=');
            return (!in_initializer).then_some(Place::Before(Declaration::Field { class, index }));
        }
        let index = declared.methods.iter().position(|method| method.span == Some(member))?;
        self.in_method(MethodId { class, index }, member, offset)
    }

    fn in_method(&self, id: MethodId, span: Span, offset: usize) -> Option<Place> {
        let method = self.program.method(id);
        if method.body.is_some_and(|body| body.start < offset) {
            return None;
        }
        if offset < header_end(self.code, method, span) {
            return Some(Place::Before(Declaration::Method(id)));
        }
        let parameter =
            method.parameters.iter().position(|p| p.span.is_some_and(|p| p.end > offset));
        Some(parameter.map_or(Place::AfterHeader(id), |index| {
            Place::Before(Declaration::Parameter(id, index))
        }))
    }
}

/// Where a method's name ends: at its parameters, or at the body of a compact constructor.
pub fn header_end(code: &str, method: &Method, span: Span) -> usize {
    let from = method.modifiers.span.map_or(span.start, |modifiers| modifiers.end);
    code[from..span.end].find(['(', '{']).map_or(span.end, |length| from + length)
}
