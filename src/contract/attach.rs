//! Parses the JML of a program, and sorts it by what it speaks of.

use super::ast::{Local, Problem};
use super::clauses::{Annotation, ClauseKind, Item, ItemKind, SpecCase};
use super::comments::Layers;
use super::groups::Groups;
use super::nullness::forbids_null_in_local;
use super::parser::parse;
use super::place::{Place, Placer};
use super::points::{Anchor, InCode};
use crate::java::{Body, FileId, LocalVariable, Method, MethodId, Program, Span};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// A Java declaration that can carry JML modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Declaration {
    Class(usize),
    Field { class: usize, index: usize },
    Method(MethodId),
    Parameter(MethodId, usize),
}

#[derive(Clone)]
pub struct Modifier {
    pub word: String,
    pub file: FileId,
    pub span: Span,
}

#[derive(Default)]
pub struct Attached {
    pub modifiers: BTreeMap<Declaration, Vec<Modifier>>,
    pub cases: BTreeMap<MethodId, (FileId, Vec<SpecCase>)>,
    /// What stands among the members of each class.
    pub items: BTreeMap<usize, Vec<(FileId, Item)>>,
    pub code: BTreeMap<MethodId, Vec<InCode>>,
    pub groups: Groups,
    /// What belongs to nothing, or is not understood.
    pub unchecked: Vec<(FileId, Span, Problem)>,
    pub classes_with_jml: HashSet<usize>,
}

impl Attached {
    pub fn of(program: &Program, layers: &[Layers]) -> Self {
        let mut attached = Self::default();
        for (file, layers) in layers.iter().enumerate() {
            if !program.classes_in(file).is_empty() {
                attached.add_file(program, file, layers);
            }
        }
        attached.share_field_modifiers(program);
        attached
    }

    pub fn modifier(&self, declaration: Declaration, word: &str) -> Option<&Modifier> {
        self.modifiers.get(&declaration)?.iter().find(|modifier| modifier.word == word)
    }

    /// Which of two opposite modifiers a declaration has, if any.
    pub fn choice(&self, declaration: Declaration, yes: &str, no: &str) -> Option<bool> {
        let has = |word| self.modifier(declaration, word).is_some();
        (has(yes) || has(no)).then(|| has(yes))
    }

    fn add_file(&mut self, program: &Program, file: FileId, layers: &Layers) {
        let placer = Placer { program, code: &layers.code, classes: program.classes_in(file) };
        let mut comments: Vec<((Place, Option<usize>), Span)> = Vec::new();
        for &comment in &layers.annotations {
            let place = placer.place(comment.start);
            match comments.last_mut() {
                Some((last, span)) if *last == place => span.end = comment.end,
                _ => comments.push((place, comment)),
            }
        }
        // Each ghost variable so far, with the end of its scope.
        let mut ghosts: Vec<(Arc<Local>, usize)> = Vec::new();
        for ((place, holder), span) in comments {
            ghosts.retain(|&(_, end)| span.start < end);
            let in_scope: Vec<_> = ghosts.iter().map(|(ghost, _)| Arc::clone(ghost)).collect();
            let in_code = matches!(place, Place::InCode(..));
            let mut annotation = parse(&layers.jml, span, in_code.then_some(&in_scope));
            let items = std::mem::take(&mut annotation.items);
            let is_about_inner_class =
                matches!(place, Place::Before(Declaration::Class(_))) && items.is_empty();
            self.classes_with_jml.extend(holder.filter(|_| !is_about_inner_class));
            match place {
                Place::InCode(Some(method), next_code) => {
                    let anchor =
                        Anchor::find(program.method(method), &layers.code, span.start, next_code);
                    ghosts.extend(items.iter().filter_map(|item| match &item.kind {
                        ItemKind::Variable { local, .. } => {
                            Some((Arc::clone(local), anchor.scope_end))
                        }
                        _ => None,
                    }));
                    let body = program.method(method).statements.as_ref();
                    let modifiers = annotation.modifiers.iter().cloned();
                    let non_null = modifiers
                        .map(|(word, span)| Modifier { word, file, span })
                        .filter(|modifier| forbids_null_in_local(modifier, &layers.code))
                        .flat_map(|it| self.locals_under(&it, body, next_code))
                        .collect();
                    self.code.entry(method).or_default().push(InCode { anchor, items, non_null });
                    self.note_misplaced_cases(
                        program.method(method),
                        file,
                        layers,
                        next_code,
                        &mut annotation,
                    );
                }
                Place::InCode(None, _) => self.add_initialiser_items(file, holder, items),
                _ => self.add_items(&placer, file, holder, items),
            }
            self.add(file, place, annotation);
        }
    }

    /// The variables of the declaration that a modifier in a body stands before, or in.
    fn locals_under(
        &mut self,
        modifier: &Modifier,
        body: Option<&Body>,
        next_code: usize,
    ) -> Vec<LocalVariable> {
        let locals = body.into_iter().flat_map(|body| &body.locals);
        let is_meant = |it: &&LocalVariable| (it.start..=it.name.start).contains(&next_code);
        let found: Vec<_> = locals.filter(is_meant).cloned().collect();
        if found.is_empty() {
            self.refuse(
                modifier.file,
                modifier.span,
                "it is only checked on a local variable in a method's own body",
            );
        }
        found
    }

    /// Cases at the top of a body, with no block for them to speak of, were meant for the method.
    fn note_misplaced_cases(
        &mut self,
        method: &Method,
        file: FileId,
        layers: &Layers,
        next_code: usize,
        annotation: &mut Annotation,
    ) {
        let before = method.body.map(|body| layers.code[body.start..next_code].trim_end());
        let is_about_block = layers.code[next_code..].starts_with('{')
            || !annotation.unchecked.is_empty()
            || annotation.cases.iter().any(|case| case.behavior.is_some());
        if before == Some("{") && !is_about_block {
            let message = "a method's contract must stand before its header, and not in its body";
            for clause in annotation.cases.drain(..).flat_map(|case| case.clauses) {
                self.unchecked.push((
                    file,
                    clause.span,
                    Problem::mistake(clause.span.start, message),
                ));
            }
        }
    }

    fn add_items(
        &mut self,
        placer: &Placer<'_>,
        file: FileId,
        holder: Option<usize>,
        items: Vec<Item>,
    ) {
        let before = |item: &Item| Some(placer.fields_before(holder?, item.span.start));
        let mut last_fields = items.first().and_then(before).unwrap_or_default();
        let mut last_declaration = None;
        for item in items {
            match &item.kind {
                ItemKind::Variable { local, .. } => {
                    if last_declaration.replace(item.span) != Some(item.span) {
                        last_fields.clear();
                    }
                    last_fields.push(local.name.clone());
                }
                ItemKind::InGroups(groups) => self.groups.add_fields(groups, &last_fields),
                ItemKind::Maps { field, groups } => self.groups.add_mapping(groups, field),
                _ => {}
            }
            match (&item.kind, holder) {
                (ItemKind::InGroups(_) | ItemKind::Maps { .. }, _) => {}
                (ItemKind::Import, _) => {
                    self.items.entry(placer.classes.start).or_default().push((file, item));
                }
                (_, Some(class)) => self.items.entry(class).or_default().push((file, item)),
                (_, None) => self.refuse(file, item.span, "it stands outside any class"),
            }
        }
    }

    /// A `set` that is not run still matters: what it would change has no known value.
    fn add_initialiser_items(&mut self, file: FileId, holder: Option<usize>, items: Vec<Item>) {
        let reason = "JML in an initialiser is not supported";
        for mut item in items {
            if let (ItemKind::Set(_, update), Some(class)) = (&mut item.kind, holder) {
                *update = Err(Problem::unsupported(item.span.start, reason));
                self.items.entry(class).or_default().push((file, item));
            } else {
                self.refuse(file, item.span, reason);
            }
        }
    }

    pub fn refuse(&mut self, file: FileId, span: Span, reason: &str) {
        self.unchecked.push((file, span, Problem::unsupported(span.start, reason)));
    }

    fn add(&mut self, file: FileId, place: Place, annotation: Annotation) {
        let unchecked = annotation.unchecked.into_iter();
        self.unchecked.extend(unchecked.map(|(span, problem)| (file, span, problem)));
        let declaration = match place {
            Place::Before(declaration) => Some(declaration),
            Place::AfterHeader(method) => Some(Declaration::Method(method)),
            Place::InCode(..) | Place::Elsewhere(_) => None,
        };
        if let Some(declaration) = declaration.filter(|_| !annotation.modifiers.is_empty()) {
            let modifiers =
                annotation.modifiers.into_iter().map(|(word, span)| Modifier { word, file, span });
            self.modifiers.entry(declaration).or_default().extend(modifiers);
            if let Declaration::Class(class) = declaration {
                self.classes_with_jml.insert(class);
            }
        }
        match (declaration, place) {
            _ if annotation.cases.is_empty() => {}
            (Some(Declaration::Method(method)), _) => {
                self.cases.entry(method).or_insert((file, Vec::new())).1.extend(annotation.cases);
            }
            (_, Place::InCode(..)) => self.refuse_cases(
                file,
                annotation.cases,
                "the contract of a block is not supported",
            ),
            _ => self.refuse_cases(file, annotation.cases, "it does not stand before a method"),
        }
    }

    pub fn refuse_cases(&mut self, file: FileId, cases: Vec<SpecCase>, reason: &str) {
        for case in cases {
            for clause in case.clauses {
                match clause.kind {
                    ClauseKind::Unchecked(problem, _) => {
                        self.unchecked.push((file, clause.span, problem));
                    }
                    _ => self.refuse(file, clause.span, reason),
                }
            }
            self.refuse_cases(file, case.nested, reason);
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
