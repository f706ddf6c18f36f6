//! Reads the contracts of a program, with the defaults that JML adds to what is written.

use super::Contracts;
use super::access::Exposed;
use super::ast::Problem;
use super::attach::{Attached, Declaration, header_end};
use super::comments::Layers;
use super::contract::{Contract, Desugarer, Role};
use super::{keywords, typing};
use crate::java::{FileId, MethodId, Modifiers, Nesting, Program, Span};
use std::collections::{BTreeMap, BTreeSet};

impl Contracts {
    /// Its parts are numbered from `first_site`.
    pub fn read(program: &Program, first_site: usize) -> Self {
        Self::from_layers(
            program,
            program.files.iter().map(|file| Layers::of(&file.text)).collect(),
            first_site,
        )
    }

    /// As if the sources held no JML.
    pub fn none(program: &Program) -> Self {
        Self::from_layers(program, program.files.iter().map(|_| Layers::of("")).collect(), 0)
    }

    fn from_layers(program: &Program, layers: Vec<Layers>, first_site: usize) -> Self {
        let mut attached = Attached::of(program, &layers);
        let mut contracts = Self {
            unchecked: std::mem::take(&mut attached.unchecked),
            exposed: Exposed::of(&attached),
            attached,
            layers,
            parts: Vec::new(),
            first_site,
            by_method: BTreeMap::new(),
            abandoned: BTreeMap::new(),
            doubted: BTreeSet::new(),
        };
        for id in program.methods() {
            contracts.read_method(program, id);
        }
        for part in &mut contracts.parts {
            part.problem = part.problem.take().or_else(|| typing::first_unsupported(part));
        }
        contracts.note_near_misses();
        contracts.note_modifiers(program);
        contracts.note_non_null_fields(program);
        contracts
    }

    /// Records that a file's contracts may stand in one that is not read.
    pub fn doubt(&mut self, file: FileId) {
        self.doubted.insert(file);
    }

    /// Whether the contract of a method, or one that it inherits, lets an argument be null.
    pub fn is_nullable(&self, program: &Program, id: MethodId, parameter: usize) -> bool {
        program.lineage(id).any(|id| {
            let modifiers = &program.method(id).parameters[parameter].modifiers;
            self.declared_nullable(
                program,
                id.class,
                Declaration::Parameter(id, parameter),
                modifiers,
            )
        })
    }

    fn declared_nullable(
        &self,
        program: &Program,
        class: usize,
        declaration: Declaration,
        java: &Modifiers,
    ) -> bool {
        let choice = |declaration, yes, no| {
            let has = |word| self.attached.modifier(declaration, word).is_some();
            (has(yes) || has(no)).then(|| has(yes))
        };
        let default = || {
            let mut classes = program.enclosing(class).map(Declaration::Class);
            classes.find_map(|class| choice(class, "nullable_by_default", "non_null_by_default"))
        };
        java.has("@Nullable")
            || choice(declaration, "nullable", "non_null").or_else(default).unwrap_or(false)
    }

    fn read_method(&mut self, program: &Program, id: MethodId) {
        let (class, method) = (&program.classes[id.class], program.method(id));
        let Some(span) = method.span else { return };
        let cases = self.attached.cases.remove(&id).unwrap_or_default();
        let non_null = self.non_null_places(program, id, span);
        let scopes = std::iter::once(Declaration::Method(id))
            .chain(program.enclosing(id.class).map(Declaration::Class));
        let wraps = scopes
            .filter_map(|scope| self.attached.modifiers.get(&scope))
            .flatten()
            .find_map(|(word, _)| {
                (word.starts_with("spec_") && word.ends_with("_math"))
                    .then(|| word == "spec_java_math")
            });

        let contract = Contract { wraps: wraps.unwrap_or(false), ..Contract::default() };
        let first_part = self.parts.len();
        let mut desugarer = Desugarer { method: id, parts: &mut self.parts, contract };
        for (role, span) in non_null {
            let is_result = matches!(role, Role::NonNullResult);
            let part = desugarer.part(role, span, None);
            if is_result {
                desugarer.contract.non_null_result = Some(part);
            } else {
                desugarer.contract.non_null_parameters.push(part);
            }
        }
        desugarer.add_cases(cases);
        let contract = desugarer.contract;

        // javac passes such a constructor the captured variables too, in an order of its own.
        if method.is_constructor() && class.nesting == Nesting::Local {
            for part in &mut self.parts[first_part..] {
                let message = "contracts of a local class's constructors are not supported";
                part.problem.get_or_insert(Problem::unsupported(part.clause.start, message));
            }
        } else if self.parts.len() > first_part || !contract.cases.is_empty() {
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
            if parameter.ty.is_reference() && !self.is_nullable(program, id, index) {
                places.push((Role::NonNullParameter(index), parameter.span.unwrap_or(name)));
            }
        }
        let may_return_null = program.lineage(id).any(|id| {
            self.declared_nullable(
                program,
                id.class,
                Declaration::Method(id),
                &program.method(id).modifiers,
            )
        });
        if method.result.is_reference() && !may_return_null {
            places.push((Role::NonNullResult, name));
        }
        places
    }

    fn note_near_misses(&mut self) {
        for (file, layers) in self.layers.iter().enumerate() {
            for &at in &layers.near_misses {
                let message = "this comment is not JML: the `@` must come right after `//` or `/*`";
                self.unchecked.push((file, Span::new(at, at), Problem::mistake(at, message)));
            }
        }
    }

    fn note_modifiers(&mut self, program: &Program) {
        for (&declaration, modifiers) in &self.attached.modifiers {
            let (Declaration::Class(class)
            | Declaration::Field { class, .. }
            | Declaration::Method(MethodId { class, .. })
            | Declaration::Parameter(MethodId { class, .. }, _)) = declaration;
            for (word, span) in modifiers {
                let promise = match word.as_str() {
                    pure if keywords::is_purity(pure) => "that nothing is written",
                    "code_safe_math" | "code_bigint_math" => "overflow in code",
                    _ => continue,
                };
                let problem = Problem::unsupported(
                    span.start,
                    format!("checking {promise} is not supported"),
                );
                self.unchecked.push((program.classes[class].file, *span, problem));
            }
        }
    }

    fn note_non_null_fields(&mut self, program: &Program) {
        for (class, declared) in program.classes.iter().enumerate() {
            for (index, field) in declared.fields.iter().enumerate() {
                let is_constant = field.modifiers.has("static") && field.modifiers.has("final");
                if let Some(Span { start, .. }) = field.span
                    && self.attached.classes_with_jml.contains(&class)
                    && field.ty.is_reference()
                    && !is_constant
                    && !self.declared_nullable(
                        program,
                        class,
                        Declaration::Field { class, index },
                        &field.modifiers,
                    )
                {
                    let problem = Problem::unsupported(
                        start,
                        "checking that a field is non-null is not supported",
                    );
                    self.unchecked.push((declared.file, Span::new(start, start), problem));
                }
            }
        }
    }
}
