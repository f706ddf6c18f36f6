//! What a class promises about itself and its objects, cut into parts.

use super::ast::{ExprKind, Problem};
use super::clauses::{Item, ItemKind, ModelBody, ModelMethod};
use super::comments::Layers;
use super::header::Signature;
use super::members::{Member, MemberKind, Members};
use super::part::{Part, PartId, PartMaker, Role, Scope};
use crate::java::{ClassKind, FileId, Program, Span};
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub struct ClassContract {
    pub of_objects: Promises,
    pub of_class: Promises,
    pub initially: Vec<Vec<PartId>>,
    pub imports: Vec<PartId>,
    pub parts: Range<PartId>,
}

/// Each clause as its conjuncts.
#[derive(Default)]
pub struct Promises {
    pub non_null_fields: Vec<PartId>,
    pub invariants: Vec<Vec<PartId>>,
    pub constraints: Vec<Vec<PartId>>,
}

impl Promises {
    pub fn is_empty(&self) -> bool {
        self.non_null_fields.is_empty() && self.invariants.is_empty() && self.constraints.is_empty()
    }
}

pub struct ClassReader<'a> {
    pub program: &'a Program,
    pub layers: &'a [Layers],
    pub class: usize,
    pub parts: &'a mut Vec<Part>,
    pub members: &'a mut Members,
    pub contract: ClassContract,
}

impl ClassReader<'_> {
    fn maker(&mut self, file: FileId, signature: Signature) -> PartMaker<'_> {
        let scope = Scope { file, class: self.class, method: None, signature: Arc::new(signature) };
        PartMaker { scope, parts: self.parts }
    }

    fn promises(&mut self, is_static: bool) -> &mut Promises {
        if is_static { &mut self.contract.of_class } else { &mut self.contract.of_objects }
    }

    pub fn add_non_null_field(&mut self, index: usize, level: usize, at: Span) {
        let declared = &self.program.classes[self.class];
        let is_static = declared.fields[index].modifiers.has("static");
        let part = self.maker(declared.file, Signature::of_class(is_static)).part(
            Role::NonNullField { index, level },
            at,
            None,
        );
        self.promises(is_static).non_null_fields.push(part);
    }

    pub fn add_item(&mut self, file: FileId, Item { span, is_static, kind }: Item) {
        let is_interface = self.program.classes[self.class].kind == ClassKind::Interface;
        let mut maker = self.maker(file, Signature::of_class(is_static));
        match kind {
            ItemKind::Invariant(expr) => {
                let conjuncts = maker.conjuncts(&Role::Invariant, span, &expr);
                self.promises(is_static).invariants.push(conjuncts);
            }
            ItemKind::Constraint(expr) => {
                let conjuncts = maker.conjuncts(&Role::Constraint, span, &expr);
                self.promises(is_static).constraints.push(conjuncts);
            }
            ItemKind::Initially(expr) => {
                let conjuncts = maker.conjuncts(&Role::Initially, span, &expr);
                self.contract.initially.push(conjuncts);
            }
            ItemKind::Represents(assignment) => {
                let part = maker.part(Role::Definition, span, Some(assignment));
                self.members.represents.push(part);
            }
            ItemKind::Import => {
                let part = maker.part(Role::Declaration, span, None);
                self.contract.imports.push(part);
            }
            ItemKind::Variable { local, is_ghost, initial } => {
                let declaration = maker.declaration(span, &[&local]);
                if is_ghost && is_interface {
                    maker.refuse(&[declaration], "a ghost field of an interface is not supported");
                }
                let has_value = is_ghost
                    && !is_interface
                    && matches!(initial.kind, ExprKind::Assignment(_, Some(_)));
                let initial = has_value
                    .then(|| maker.part(Role::Set(vec![local.name.clone()]), span, Some(initial)));
                let kind =
                    if is_ghost { MemberKind::Ghost { initial } } else { MemberKind::ModelField };
                self.members.all.push(Member {
                    class: self.class,
                    local,
                    is_static,
                    declaration,
                    kind,
                });
            }
            ItemKind::Method(method) => self.add_model_method(file, span, is_static, method),
            ItemKind::Set(names, update) => {
                let problem = update.err().unwrap_or_else(|| outside_of_code(span));
                maker.unchecked(Role::Set(names), span, problem);
            }
            _ => {
                maker.unchecked(Role::Other, span, outside_of_code(span));
            }
        }
    }

    fn add_model_method(&mut self, file: FileId, span: Span, is_static: bool, method: ModelMethod) {
        let ModelMethod { result, type_parameters, parameters, body } = method;
        let inside_brackets =
            |span: Span| self.layers[file].quote(Span::new(span.start + 1, span.end - 1));
        let type_parameters: Vec<_> = type_parameters.map(inside_brackets).into_iter().collect();
        let signature = Signature {
            own_type_parameters: type_parameters.len(),
            type_parameters,
            parameters: parameters
                .iter()
                .map(|local| (local.ty.nearest_java().to_owned(), local.name.clone()))
                .collect(),
            ..Signature::of_class(is_static)
        };
        let mut maker = self.maker(file, signature);
        let declaration =
            maker.declaration(span, &parameters.iter().chain([&result]).collect::<Vec<_>>());
        let body =
            body.filter(|_| maker.parts[declaration].problem.is_none()).map(|body| match body {
                ModelBody::Value(assignment) => {
                    maker.part(Role::Definition, span, Some(assignment))
                }
                ModelBody::Java(block) => maker.part(Role::JavaBody(block), span, None),
            });
        let kind = MemberKind::Method { parameters, body };
        self.members.all.push(Member {
            class: self.class,
            local: result,
            is_static,
            declaration,
            kind,
        });
    }
}

fn outside_of_code(span: Span) -> Problem {
    Problem::mistake(span.start, "this can only stand in a method's body")
}
