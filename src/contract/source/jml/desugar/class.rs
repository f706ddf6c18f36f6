//! The JML among the members of a class: invariants, and ghost and model members.

use super::Maker;
use super::nullness::{allowed, forbidden};
use crate::contract::model::{
    Body, ClassClauses, ClassSpec, ConjunctId, Declaration, Member, MemberKind, Parameter, Problem,
    Role, Signature, SpecCase,
};
use crate::contract::source::jml::comments::words;
use crate::contract::source::jml::syntax::{
    self, ClauseKind, Expr, ExprKind, Item, ItemKind, Local, ModelBody, ModelMethod,
};
use crate::java::{ClassKind, FileId, Span};
use crate::note::contract::{Feature, Misplaced, Unchecked};
use std::sync::Arc;

pub(super) fn add(maker: &mut Maker<'_>, items: Vec<(FileId, Item)>) {
    let (mut spec, first, class) = (ClassSpec::default(), maker.next_id(), maker.scope.class);
    for index in 0..maker.read.program.classes[class].fields.len() {
        let levels = maker.read.null_rules().of_field(class, index);
        maker.contracts.nullable.extend(allowed(Declaration::Field { class, index }, levels));
    }
    if maker.read.attached.classes_with_jml.contains(&maker.scope.class) {
        add_non_null_fields(maker, &mut spec);
    }
    for (file, item) in items {
        (maker.file, maker.scope.signature) = (file, Signature::of_class(item.is_static).into());
        add_item(maker, &mut spec, item);
    }
    spec.conjuncts = maker.added_since(first);
    if !spec.conjuncts.is_empty() {
        maker.contracts.classes.insert(maker.scope.class, spec);
    }
}

fn clauses_of(spec: &mut ClassSpec, is_static: bool) -> &mut ClassClauses {
    if is_static { &mut spec.of_class } else { &mut spec.of_objects }
}

fn add_non_null_fields(maker: &mut Maker<'_>, spec: &mut ClassSpec) {
    let (read, class) = (maker.read, maker.scope.class);
    let declared = &read.program.classes[class];
    let code = &read.layers[declared.file].code;
    for (index, field) in declared.fields.iter().enumerate() {
        let is_static = field.modifiers.has("static");
        // No call can change a constant.
        let within =
            field.span.or(declared.span).filter(|_| !(is_static && field.modifiers.has("final")));
        let mut words = within.into_iter().flat_map(|within| words(code, within));
        let Some(name) = words.find(|word| word.of(code) == field.name) else { continue };
        maker.scope.signature = Signature::of_class(is_static).into();
        for level in forbidden(read.null_rules().of_field(class, index)) {
            let id = maker.non_null(Role::NonNullField { index, level }, name);
            clauses_of(spec, is_static).non_null_fields.push(id);
        }
    }
}

fn add_item(maker: &mut Maker<'_>, spec: &mut ClassSpec, Item { span, is_static, kind }: Item) {
    let outside_body = || Problem::mistake(span.start, Misplaced::OutsideBody);
    match kind {
        ItemKind::Invariant(expr) => {
            clauses_of(spec, is_static).invariants.push(maker.split(&Role::Invariant, span, &expr));
        }
        ItemKind::Constraint(expr) => {
            clauses_of(spec, is_static).constraints.push(maker.split(
                &Role::Constraint,
                span,
                &expr,
            ));
        }
        // Provers take it for granted in every state, so it must at least hold between calls.
        ItemKind::Axiom(expr) => {
            let is_static = is_static || !speaks_of_object(maker, &expr);
            maker.scope.signature = Signature::of_class(is_static).into();
            clauses_of(spec, is_static).invariants.push(maker.split(&Role::Invariant, span, &expr));
        }
        ItemKind::Initially(expr) => {
            spec.of_objects.initially.push(maker.split(&Role::Initially, span, &expr));
        }
        ItemKind::Represents(assignment) => {
            let id = maker.single(Role::Definition, span, assignment);
            maker.contracts.represents.push(id);
        }
        ItemKind::Import => spec.imports.push(maker.add(Role::Declaration, span, Body::Implied).id),
        ItemKind::Variable { local, is_ghost: true, initial } => {
            add_ghost(maker, span, &local, initial);
        }
        ItemKind::Variable { local, is_ghost: false, .. } => {
            let declaration = declaration(maker, span, [&local]);
            add_member(maker, &local, declaration, MemberKind::ModelField);
        }
        ItemKind::Method(method) => add_model_method(maker, span, method),
        ItemKind::Set(names, update) => {
            maker.unchecked(Role::Set(names), span, update.err().unwrap_or_else(outside_body));
        }
        // `attach` has taken the first two.
        ItemKind::InGroups(_)
        | ItemKind::Maps { .. }
        | ItemKind::Assert(_)
        | ItemKind::Assume(_)
        | ItemKind::LoopInvariant(_)
        | ItemKind::Variant(_)
        | ItemKind::LoopFrame(_) => {
            maker.unchecked(Role::Other, span, outside_body());
        }
    }
}

/// Whether an expression names `this`, or a member of the class that is not static.
fn speaks_of_object(maker: &Maker<'_>, expr: &Expr) -> bool {
    let program = maker.read.program;
    let is_of_object = |name: &str| {
        let declares = |class: usize| {
            let fields = program.classes[class].fields.iter().map(|it| (&it.name, &it.modifiers));
            let methods = program.methods_of(class).map(|id| program.method(id));
            let mut all = fields.chain(methods.map(|it| (&it.name, &it.modifiers)));
            all.any(|(own, modifiers)| own == name && !modifiers.has("static"))
        };
        name == "this"
            || maker.contracts.members_named(name).any(|it| !it.is_static)
            || program.with_supertypes(maker.scope.class).any(declares)
    };
    expr.descendants().any(|inner| match &inner.kind {
        ExprKind::Name(name) | ExprKind::Call { receiver: None, name, .. } => is_of_object(name),
        _ => false,
    })
}

fn add_ghost(maker: &mut Maker<'_>, span: Span, local: &Arc<Local>, initial: Expr) {
    let declaration = declaration(maker, span, [local]);
    let is_interface = maker.read.program.classes[maker.scope.class].kind == ClassKind::Interface;
    let has_value = matches!(initial.kind, ExprKind::Assignment(_, Some(_)));
    if is_interface && (has_value || maker.scope.signature.is_static) {
        maker.refuse([declaration], &Feature::GhostInInterface.into());
    }
    let initial = (has_value && !is_interface)
        .then(|| maker.single(Role::Set(vec![local.name.clone()]), span, initial));
    add_member(maker, local, declaration, MemberKind::Ghost { initial });
}

fn add_model_method(maker: &mut Maker<'_>, span: Span, method: ModelMethod) {
    let ModelMethod { result, type_parameters, parameters, body, cases } = method;
    let layers = &maker.read.layers[maker.file];
    let inside_brackets = |span: Span| layers.quote(Span::new(span.start + 1, span.end - 1));
    let type_parameters: Vec<_> = type_parameters.map(inside_brackets).into_iter().collect();
    let parameter = |it: &Arc<Local>| Parameter { name: it.name.clone(), ty: it.ty.unresolved() };
    maker.scope.signature = Arc::new(Signature {
        own_type_parameters: type_parameters.len(),
        type_parameters,
        parameters: parameters.iter().map(parameter).collect(),
        ..Signature::of_class(maker.scope.signature.is_static)
    });
    let declaration = declaration(maker, span, parameters.iter().chain([&result]));
    let body = body.filter(|_| maker.contracts.is_checked(declaration)).map(|body| match body {
        ModelBody::Value(assignment) => maker.single(Role::Definition, span, assignment),
        ModelBody::Java(block) => {
            let id = maker.add(Role::Definition, span, Body::Pending).id;
            maker.untyped.blocks.insert(id, block);
            id
        }
    });
    let with_result =
        Signature { result: Some(result.ty.unresolved()), ..(*maker.scope.signature).clone() };
    maker.scope.signature = with_result.into();
    let cases = cases.into_iter().map(|case| model_case(maker, case, body.is_some())).collect();
    add_member(maker, &result, declaration, MemberKind::Method { arity: parameters.len(), body })
        .cases = cases;
}

/// The precondition only decides whether the rest is judged, as an assumption does.
fn model_case(maker: &mut Maker<'_>, written: syntax::SpecCase, has_body: bool) -> SpecCase {
    let (mut case, first) = (SpecCase::default(), maker.next_id());
    for syntax::Clause { span, kind } in written.clauses {
        match kind {
            ClauseKind::Requires(expr) => {
                case.entry.extend(maker.split(&Role::Assume, span, &expr));
            }
            ClauseKind::Ensures(expr) => {
                case.ensures.push(maker.split(&Role::Ensures, span, &expr));
            }
            _ => {}
        }
    }
    case.conjuncts = maker.added_since(first);
    if !has_body {
        maker.refuse(case.conjuncts.clone(), &Unchecked::ContractOfModelMethod);
    }
    case
}

/// The conjunct for a declaration. It has a problem if the type of some variable is not supported.
fn declaration<'l>(
    maker: &mut Maker<'_>,
    span: Span,
    variables: impl IntoIterator<Item = &'l Arc<Local>>,
) -> ConjunctId {
    let conjunct = maker.add(Role::Declaration, span, Body::Implied);
    conjunct.problem = variables.into_iter().find_map(|local| local.ty.problem(span.start));
    conjunct.id
}

fn add_member<'m>(
    maker: &'m mut Maker<'_>,
    local: &Local,
    declaration: ConjunctId,
    kind: MemberKind,
) -> &'m mut Member {
    let index = maker.contracts.members.len();
    maker.contracts.members.push(Member {
        class: maker.scope.class,
        name: local.name.clone(),
        ty: local.ty.unresolved(),
        is_static: maker.scope.signature.is_static,
        declaration,
        kind,
        cases: Vec::new(),
    });
    &mut maker.contracts.members[index]
}
