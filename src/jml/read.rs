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
use super::part::{PartMaker, Role, Scope};
use super::place::header_end;
use super::{Contracts, keywords, typing};
use crate::java::{ClassKind, FileId, MethodId, Modifiers, Nesting, Program, Span};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Contracts {
    /// The outline has the declarations in the `.jml` files. Parts are numbered from `first_site`.
    pub fn read(program: &Program, outline: &Program, first_site: usize) -> Self {
        let layers: Vec<_> = program.files.iter().map(|file| Layers::of(&file.text)).collect();
        let mut attached = Attached::of(program, &layers);
        Companions { program, outline }.merge(&layers, &mut attached);
        Self::new(program, layers, attached, first_site)
    }

    /// As if the sources held no JML.
    pub fn none(program: &Program) -> Self {
        Self::new(
            program,
            program.files.iter().map(|_| Layers::of("")).collect(),
            Attached::default(),
            0,
        )
    }

    fn new(program: &Program, layers: Vec<Layers>, attached: Attached, first_site: usize) -> Self {
        let mut contracts = Self {
            exposed: Exposed::of(&attached),
            attached,
            layers,
            parts: Vec::new(),
            first_site,
            by_method: BTreeMap::new(),
            by_class: BTreeMap::new(),
            members: Members::default(),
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
        contracts.note_near_misses();
        contracts.note_unbounded_code();
        contracts
    }

    /// Records that a file's contracts may stand in one that is not read.
    pub fn doubt(&mut self, file: FileId) {
        self.doubted.insert(file);
    }

    /// Whether the contract of a method, or one that it inherits, lets an argument be null.
    pub fn is_nullable(&self, program: &Program, id: MethodId, parameter: usize) -> bool {
        let is_declared = program.lineage(id).any(|id| {
            let modifiers = &program.method(id).parameters[parameter].modifiers;
            self.declared_nullable(
                program,
                id.class,
                Declaration::Parameter(id, parameter),
                modifiers,
            )
        });
        is_declared || self.is_nullable_component(program, id, parameter)
    }

    /// A record's constructor takes what its components may hold.
    fn is_nullable_component(&self, program: &Program, id: MethodId, parameter: usize) -> bool {
        let (class, method) = (&program.classes[id.class], program.method(id));
        let component =
            class.fields.iter().position(|field| field.name == method.parameters[parameter].name);
        class.kind == ClassKind::Record
            && method.is_constructor()
            && component.is_some_and(|index| self.is_nullable_field(program, id.class, index))
    }

    fn is_nullable_field(&self, program: &Program, class: usize, index: usize) -> bool {
        let modifiers = &program.classes[class].fields[index].modifiers;
        self.declared_nullable(program, class, Declaration::Field { class, index }, modifiers)
    }

    fn declared_nullable(
        &self,
        program: &Program,
        class: usize,
        declaration: Declaration,
        java: &Modifiers,
    ) -> bool {
        let default = || {
            let mut classes = program.enclosing(class).map(Declaration::Class);
            classes.find_map(|class| {
                self.attached.choice(class, "nullable_by_default", "non_null_by_default")
            })
        };
        java.has("@Nullable")
            || self
                .attached
                .choice(declaration, "nullable", "non_null")
                .or_else(default)
                .unwrap_or(false)
    }

    /// Whether the specifications of a class, or of a method in it, use Java's arithmetic.
    pub(super) fn wraps(&self, program: &Program, class: usize, method: Option<MethodId>) -> bool {
        let scopes = method
            .map(Declaration::Method)
            .into_iter()
            .chain(program.enclosing(class).map(Declaration::Class));
        let mut modifiers =
            scopes.filter_map(|scope| self.attached.modifiers.get(&scope)).flatten();
        let mode = modifiers.find(|modifier| {
            modifier.word.starts_with("spec_") && modifier.word.ends_with("_math")
        });
        mode.is_some_and(|mode| mode.word == "spec_java_math")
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
        for (index, name) in fields {
            reader.add_non_null_field(index, name);
        }
        for (file, item) in self.attached.items.remove(&class).unwrap_or_default() {
            reader.add_item(file, item);
        }
        let contract = ClassContract { parts: first_part..reader.parts.len(), ..reader.contract };
        if !contract.parts.is_empty() {
            self.by_class.insert(class, contract);
        }
    }

    /// Each with the place of its name. Constants are left out: no call can change them.
    fn non_null_fields(&self, program: &Program, class: usize) -> Vec<(usize, Span)> {
        if !self.attached.classes_with_jml.contains(&class) {
            return Vec::new();
        }
        let declared = &program.classes[class];
        let fields = declared.fields.iter().enumerate().filter(|&(index, field)| {
            let is_constant = field.modifiers.has("static") && field.modifiers.has("final");
            field.ty.is_reference()
                && !is_constant
                && !self.is_nullable_field(program, class, index)
        });
        let code = &self.layers[declared.file].code;
        let name = |within: Span, name: &str| {
            typing::words(code, within).find(|word| word.of(code) == name)
        };
        fields
            .filter_map(|(index, field)| {
                Some((index, name(field.span.or(declared.span)?, &field.name)?))
            })
            .collect()
    }

    fn read_method(&mut self, program: &Program, id: MethodId) {
        let (class, method) = (&program.classes[id.class], program.method(id));
        let Some(span) = method.span else { return };
        let (file, cases) = self.attached.cases.remove(&id).unwrap_or((class.file, Vec::new()));
        let non_null = self.non_null_places(program, id, span);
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
            match (matches!(role, Role::NonNullResult), maker.part(role, span, None)) {
                (true, part) => contract.non_null_result = Some(part),
                (false, part) => contract.non_null_parameters.push(part),
            }
        }
        for in_code in self.attached.code.remove(&id).unwrap_or_default() {
            contract.points.extend(in_code.into_points(&mut maker));
        }
        contract.parts = first_part..maker.parts.len();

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
                self.attached.unchecked.push((
                    file,
                    Span::new(at, at),
                    Problem::mistake(at, message),
                ));
            }
        }
    }

    fn note_unbounded_code(&mut self) {
        let modifiers = self.attached.modifiers.values().flatten();
        let unbounded: Vec<_> =
            modifiers.filter(|modifier| modifier.word == "code_bigint_math").cloned().collect();
        for modifier in unbounded {
            self.attached.refuse(
                modifier.file,
                modifier.span,
                "the code runs with Java's arithmetic",
            );
        }
    }
}
