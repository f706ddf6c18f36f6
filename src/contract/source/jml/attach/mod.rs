//! Parses the JML comments of a program, and sorts what they hold by the declaration or the
//! statement that it speaks of.

mod anchor;
mod block;
mod companion;
mod place;

pub use anchor::Anchor;
pub use place::header_end;

use super::comments::Layers;
use super::parser::parse;
use super::syntax::{Annotation, ClauseKind, Item, ItemKind, Local, SpecCase};
use crate::contract::model::{DataGroups, Declaration, Problem};
use crate::java::{Body, FileId, LocalVariable, Method, MethodId, Program, Span};
use crate::note::contract::{Feature, Misplaced, Unchecked};
use place::{Place, Placer};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// The JML at one place in a method's body.
pub struct InCode {
    pub anchor: Anchor,
    pub items: Vec<Item>,
    /// The Java variables that it declares `non_null`.
    pub non_null: Vec<LocalVariable>,
}

#[derive(Clone)]
pub struct Modifier {
    pub word: String,
    pub file: FileId,
    pub span: Span,
}

/// The part of a type that a modifier stands before, which matters for `nullable` and `non_null`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypePart {
    Whole,
    /// The brackets of this level, as level 0 in `String nullable []`.
    Brackets(usize),
    TypeArgument,
}

impl Modifier {
    pub fn type_part(&self, code: &str) -> TypePart {
        let (mut open, mut brackets, mut is_own) = (0, 0, true);
        for byte in code[..self.span.start].bytes().rev() {
            match byte {
                b'(' | b';' | b'{' | b'}' => break,
                b'>' => open += 1,
                b'<' if open == 0 => return TypePart::TypeArgument,
                b'<' => open -= 1,
                b',' if open == 0 => is_own = false,
                b'[' if open == 0 && is_own => brackets += 1,
                _ => {}
            }
        }
        let rest = code[self.span.end..].trim_start();
        if rest.starts_with(['[', '.']) { TypePart::Brackets(brackets) } else { TypePart::Whole }
    }

    /// Whether it says that a variable itself is never null, and not just its elements.
    fn forbids_null(&self, code: &str) -> bool {
        self.word == "non_null"
            && matches!(self.type_part(code), TypePart::Whole | TypePart::Brackets(0))
    }
}

#[derive(Default)]
pub struct Attached {
    pub modifiers: BTreeMap<Declaration, Vec<Modifier>>,
    pub cases: BTreeMap<MethodId, (FileId, Vec<SpecCase>)>,
    /// What stands among the members of each class.
    pub items: BTreeMap<usize, Vec<(FileId, Item)>>,
    pub code: BTreeMap<MethodId, Vec<InCode>>,
    pub groups: DataGroups,
    /// What belongs to nothing, or is not understood.
    pub unchecked: Vec<(FileId, Span, Problem)>,
    /// Only in these classes is a null where JML forbids it by default a finding.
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

    pub fn modifiers_of(&self, declaration: Declaration) -> impl Iterator<Item = &Modifier> {
        self.modifiers.get(&declaration).into_iter().flatten()
    }

    /// Moves what the `.jml` files say to the declarations in the sources.
    pub fn merge_jml_files(&mut self, program: &Program, outline: &Program, layers: &[Layers]) {
        companion::Companions { program, outline }.merge(layers, self);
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
                        .filter(|modifier| modifier.forbids_null(&layers.code))
                        .flat_map(|it| self.locals_under(&it, body, next_code))
                        .collect();
                    let mut own = InCode { anchor, items, non_null };
                    // A word such as `refining` or `loop_contract` gives the cases another meaning.
                    let is_plain = annotation.unchecked.is_empty();
                    let after_block = is_plain
                        .then(|| block::take_claims(&mut annotation.cases, &mut own))
                        .flatten();
                    self.code
                        .entry(method)
                        .or_default()
                        .extend([own].into_iter().chain(after_block));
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
            self.refuse(modifier.file, modifier.span, Misplaced::NonNullOnNoLocal);
        }
        found
    }

    /// Spec cases at the top of a body, with no block after them, were meant for the method itself.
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
            for clause in annotation.cases.drain(..).flat_map(|case| case.clauses) {
                self.unchecked.push((
                    file,
                    clause.span,
                    Problem::mistake(clause.span.start, Misplaced::ContractInBody),
                ));
            }
        }
    }

    /// For the items among the members of a class. An `in` clause is about the fields before it.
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
                (_, None) => self.refuse(file, item.span, Misplaced::OutsideClass),
            }
        }
    }

    /// Nothing in an initialiser is checked. A `set` there is kept all the same, since the ghost
    /// field that it would change then has no known value.
    fn add_initialiser_items(&mut self, file: FileId, holder: Option<usize>, items: Vec<Item>) {
        for mut item in items {
            if let (ItemKind::Set(_, update), Some(class)) = (&mut item.kind, holder) {
                *update = Err(Problem::unsupported(item.span.start, Feature::JmlInInitialiser));
                self.items.entry(class).or_default().push((file, item));
            } else {
                self.refuse(file, item.span, Feature::JmlInInitialiser);
            }
        }
    }

    pub fn refuse(&mut self, file: FileId, span: Span, reason: impl Into<Unchecked>) {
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
            (_, Place::InCode(..)) => {
                self.refuse_cases(file, annotation.cases, &Feature::BlockContract.into());
            }
            _ => self.refuse_cases(file, annotation.cases, &Misplaced::BeforeNoMethod.into()),
        }
    }

    fn refuse_cases(&mut self, file: FileId, cases: Vec<SpecCase>, reason: &Unchecked) {
        for case in cases {
            for clause in case.clauses {
                match clause.kind {
                    ClauseKind::Unchecked(problem, _) => {
                        self.unchecked.push((file, clause.span, problem));
                    }
                    _ => self.refuse(file, clause.span, reason.clone()),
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
