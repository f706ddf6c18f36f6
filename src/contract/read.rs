//! Reads the contracts of a program, with the defaults that JML adds to what is written.

use super::access::Exposed;
use super::ast::Problem;
use super::attach::{Attached, Declaration};
use super::classes::{ClassContract, ClassReader};
use super::comments::Layers;
use super::companion::Companions;
use super::contract::{Contract, Desugarer};
use super::header::Signature;
use super::members::Members;
use super::nullness::forbidden;
use super::part::{PartMaker, Role, Scope};
use super::place::header_end;
use super::triggers::Triggers;
use super::{Contracts, keywords, typing};
use crate::java::{FileId, MethodId, Nesting, Program, Span};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const SKIPPED: &str = "`skiprac` turns its checks off";

#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// The number of the first part.
    pub first_site: usize,
    /// For the classes and methods that do not say.
    pub is_nullable_by_default: bool,
}

impl Contracts {
    /// The outline has the declarations in the `.jml` files.
    pub fn read(program: &Program, outline: &Program, reading: Reading) -> Self {
        let layers: Vec<_> = program.files.iter().map(|file| Layers::of(&file.text)).collect();
        let mut attached = Attached::of(program, &layers);
        Companions { program, outline }.merge(&layers, &mut attached);
        Self::new(program, layers, attached, reading)
    }

    /// As if the sources held no JML.
    pub fn none(program: &Program) -> Self {
        Self::new(
            program,
            program.files.iter().map(|_| Layers::of("")).collect(),
            Attached::default(),
            Reading::default(),
        )
    }

    fn new(program: &Program, layers: Vec<Layers>, attached: Attached, reading: Reading) -> Self {
        let mut contracts = Self {
            exposed: Exposed::of(&attached),
            attached,
            layers,
            parts: Vec::new(),
            first_site: reading.first_site,
            triggers: Triggers::default(),
            is_nullable_by_default: reading.is_nullable_by_default,
            by_method: BTreeMap::new(),
            by_class: BTreeMap::new(),
            members: Members::default(),
            unreachable: BTreeSet::new(),
            abandoned: BTreeMap::new(),
            doubted: BTreeSet::new(),
        };
        for class in 0..program.classes.len() {
            contracts.read_class(program, class);
            for id in program.methods_of(class) {
                contracts.read_method(program, id);
            }
        }
        for part in &mut contracts.parts {
            part.problem = part.problem.take().or_else(|| typing::first_unsupported(part));
        }
        contracts.triggers = Triggers::of(&contracts.parts);
        contracts.note_near_misses();
        contracts.note_modifier("code_bigint_math", "the code runs with Java's arithmetic");
        contracts.note_modifier("skiprac", "only preconditions are checked here");
        contracts
    }

    /// Records that a file's contracts may stand in one that is not read.
    pub fn doubt(&mut self, file: FileId) {
        self.doubted.insert(file);
    }

    fn read_class(&mut self, program: &Program, class: usize) {
        let (first_part, fields) = (self.parts.len(), self.non_null_fields(program, class));
        let contract = ClassContract::default();
        let mut reader = ClassReader {
            program,
            layers: &self.layers,
            class,
            parts: &mut self.parts,
            members: &mut self.members,
            contract,
        };
        for (index, level, name) in fields {
            reader.add_non_null_field(index, level, name);
        }
        for (file, item) in self.attached.items.remove(&class).unwrap_or_default() {
            reader.add_item(file, item);
        }
        let contract = ClassContract { parts: first_part..reader.parts.len(), ..reader.contract };
        if !contract.parts.is_empty() {
            self.by_class.insert(class, contract);
        }
    }

    /// Each with a level, and the place of its name. No call can change a constant.
    fn non_null_fields(&self, program: &Program, class: usize) -> Vec<(usize, usize, Span)> {
        if !self.attached.classes_with_jml.contains(&class) {
            return Vec::new();
        }
        let declared = &program.classes[class];
        let (code, mut places) = (&self.layers[declared.file].code, Vec::new());
        for (index, field) in declared.fields.iter().enumerate() {
            let is_constant = field.modifiers.has("static") && field.modifiers.has("final");
            let within = field.span.or(declared.span).filter(|_| !is_constant);
            let mut words = within.into_iter().flat_map(|within| typing::words(code, within));
            if let Some(name) = words.find(|word| word.of(code) == field.name) {
                let levels = forbidden(self.field_nullness(program, class, index));
                places.extend(levels.map(|level| (index, level, name)));
            }
        }
        places
    }

    fn read_method(&mut self, program: &Program, id: MethodId) {
        let (class, method) = (&program.classes[id.class], program.method(id));
        let Some(span) = method.span else { return };
        let (file, cases) = self.attached.cases.remove(&id).unwrap_or((class.file, Vec::new()));
        let non_null = self.non_null_places(program, id, span);
        let is_skipped = self.skiprac(program, id).is_some();
        let contract = Contract::default();
        let first_part = self.parts.len();
        let scope = Scope {
            file,
            class: id.class,
            method: Some(id),
            signature: Arc::new(Signature::of(method)),
        };
        let receiver = program.is_nameable(id.class).then_some(&*class.ty.text);
        let mut desugarer =
            Desugarer { maker: PartMaker { scope, parts: &mut self.parts }, contract, receiver };
        desugarer.add_cases(cases);
        let Desugarer { mut maker, mut contract, .. } = desugarer;

        let scopes = [Declaration::Method(id), Declaration::Class(id.class)];
        let mut modifiers =
            scopes.iter().filter_map(|scope| self.attached.modifiers.get(scope)).flatten();
        if let Some(pure) = modifiers.find(|modifier| keywords::is_purity(&modifier.word)) {
            maker.scope.file = pure.file;
            contract.purity = Some(maker.part(Role::Pure, pure.span, None));
        }
        maker.scope.file = class.file;
        for (role, span) in non_null {
            match (matches!(role, Role::NonNullResult { .. }), maker.part(role, span, None)) {
                (true, part) => contract.non_null_results.push(part),
                (false, part) => contract.non_null_parameters.push(part),
            }
        }
        for in_code in self.attached.code.remove(&id).unwrap_or_default() {
            contract.points.extend(in_code.into_points(&mut maker));
        }
        contract.parts = first_part..maker.parts.len();
        for part in maker.parts[first_part..].iter_mut().filter(|_| is_skipped) {
            if !part.role.is_precondition() && !part.role.is_implicit() {
                part.refuse(SKIPPED);
            }
        }

        // javac passes such a constructor the captured variables too, in an order of its own.
        if method.is_constructor() && class.nesting == Nesting::Local {
            maker.refuse(
                &contract.parts.collect::<Vec<_>>(),
                "the JML of a local class's constructors is not supported",
            );
        } else if !contract.parts.is_empty() || !contract.cases.is_empty() {
            self.by_method.insert(id, contract);
        }
    }

    /// The parameters and the result that must not be null. That default is only checked in a
    /// class with JML, and not where a library's method sets the rules, as for `equals`.
    fn non_null_places(&self, program: &Program, id: MethodId, span: Span) -> Vec<(Role, Span)> {
        let (class, method) = (&program.classes[id.class], program.method(id));
        let is_checked = self.attached.classes_with_jml.contains(&id.class)
            && method.body.is_some()
            && !(method.is_constructor() && class.nesting == Nesting::Local)
            && program.overridden(id).all(|overridden| overridden.is_some());
        if !is_checked {
            return Vec::new();
        }
        let name_end = header_end(&self.layers[class.file].code, method, span);
        let name = Span::new(name_end.saturating_sub(1), name_end);
        let mut places = Vec::new();
        for (index, parameter) in method.parameters.iter().enumerate() {
            let levels = forbidden(self.parameter_nullness(program, id, index));
            let span = parameter.span.unwrap_or(name);
            places.extend(levels.map(|level| (Role::NonNullParameter { index, level }, span)));
        }
        let levels = forbidden(self.result_nullness(program, id));
        places.extend(levels.map(|level| (Role::NonNullResult { level }, name)));
        places
    }

    fn note_near_misses(&mut self) {
        for (file, layers) in self.layers.iter().enumerate() {
            for &at in &layers.near_misses {
                let message = "this comment is not JML: the `@` must come right after `//` or `/*`";
                self.attached.unchecked.push((
                    file,
                    Span::new(at, at),
                    Problem::mistake(at, message),
                ));
            }
        }
    }

    /// For a modifier that takes something away from the checks.
    fn note_modifier(&mut self, word: &str, reason: &str) {
        let modifiers = self.attached.modifiers.values().flatten();
        let found: Vec<_> = modifiers.filter(|modifier| modifier.word == word).cloned().collect();
        for modifier in found {
            self.attached.refuse(modifier.file, modifier.span, reason);
        }
    }
}
