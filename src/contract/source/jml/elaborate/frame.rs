//! Turns the items of an `assignable` clause into locations.

use super::Elaborator;
use super::names::Resolver;
use crate::contract::model::{
    Expr, ExprKind, Field, Holder, MemberRef, Receiver, Role, StoreRef, Target,
};
use crate::contract::source::jml::syntax;
use crate::note::contract::Unchecked;

/// One item gives one location, except that `C.*` gives one for each static field of a class,
/// and a union those of its items. If an item unfolds and holds a `\locset`, it stands for what is in that.
pub(super) fn store_refs(
    cx: &mut Elaborator<'_>,
    written: &syntax::Expr,
    unfolds: bool,
) -> Vec<StoreRef> {
    let names = cx.names;
    let (expr, is_all_fields) = match &written.kind {
        syntax::ExprKind::AllFields(class) if names.is_type_name(class) => {
            return static_fields(names, class);
        }
        syntax::ExprKind::LocationSet { items, unfolds } => {
            return items.iter().flat_map(|item| store_refs(cx, item, *unfolds)).collect();
        }
        syntax::ExprKind::AllFields(object) => (cx.expr(object), true),
        _ => (cx.expr(written), false),
    };
    vec![if is_in_new_object(names, &expr) {
        StoreRef::Nothing(expr)
    } else if is_all_fields || is_self(&expr) {
        StoreRef::AllFields(holder(expr))
    } else if unfolds && expr.ty.is_location_set() {
        StoreRef::Set(expr)
    } else {
        store_ref(names, expr)
    }]
}

fn store_ref(names: Resolver<'_>, expr: Expr) -> StoreRef {
    match expr.kind {
        ExprKind::Index(..) | ExprKind::Slice { .. } => StoreRef::Elements(expr),
        ExprKind::Length(_) => StoreRef::Nothing(expr),
        ExprKind::Parameter { .. } | ExprKind::Local { .. } | ExprKind::Variable(_) => {
            variable(names, expr)
        }
        ExprKind::Field(field) => {
            let Field { receiver, member, .. } = *field;
            let holder = match receiver {
                _ if !is_of_object(names, &member) => Holder::Static,
                Receiver::Object(object) => holder(object),
                Receiver::Implicit(_) | Receiver::Class(_) => implicit_holder(names, &member),
            };
            StoreRef::Field(holder, member.name)
        }
        _ => StoreRef::Unsupported(Unchecked::NoLocation),
    }
}

fn is_self(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::This(_))
        || matches!(&expr.kind, ExprKind::OtherSelf(it) if it == "super")
}

fn holder(object: Expr) -> Holder {
    if is_self(&object) { Holder::This } else { Holder::Object(object) }
}

/// javac knows an interface's model fields as static ones, so their declaration decides.
fn is_of_object(names: Resolver<'_>, field: &MemberRef) -> bool {
    match field.target {
        Target::Spec(id) => !names.contracts.members[id].is_static,
        Target::Field { .. } | Target::Method(_) | Target::Library => !field.is_static,
    }
}

/// At a constructor's entry, its object has no field yet that could lead anywhere.
fn is_in_new_object(names: Resolver<'_>, location: &Expr) -> bool {
    let root = location.path().last().unwrap_or(location);
    let is_own_field = matches!(&root.kind, ExprKind::Field(field)
        if matches!(field.receiver, Receiver::Implicit(_)) && is_of_object(names, &field.member));
    names.conjunct.scope.signature.is_constructor
        && matches!(names.conjunct.role, Role::Assignable)
        && (is_self(root) || is_own_field)
}

/// A field without a qualifier may be one of an enclosing object.
fn implicit_holder(names: Resolver<'_>, field: &MemberRef) -> Holder {
    let (program, own) = (names.program, names.conjunct.scope.class);
    let holder = program.enclosing(own).find(|&class| {
        let class = &program.classes[class];
        class.binary_name == field.class || class.supertypes.contains(&field.class)
    });
    let outer = holder.filter(|&class| class != own);
    outer.map_or(Holder::This, |class| {
        Holder::Outer(program.classes[class].simple_name().to_owned())
    })
}

/// No caller sees a variable change. But a parameter that hides a field, or holds an object, was
/// surely meant as something else in a method's frame, and ignoring it would give false findings.
fn variable(names: Resolver<'_>, expr: Expr) -> StoreRef {
    let (program, scope) = (names.program, &names.conjunct.scope);
    let mut fields =
        program.with_supertypes(scope.class).flat_map(|it| &program.classes[it].fields);
    let hides_a_field = fields.any(|field| Some(&*field.name) == expr.name());
    match names.conjunct.role {
        Role::Assignable if hides_a_field && scope.signature.is_constructor => {
            StoreRef::Nothing(expr)
        }
        Role::Assignable if hides_a_field => StoreRef::Unsupported(Unchecked::ParameterHidesField),
        Role::Assignable if expr.java_type().may_be_mutable() => {
            StoreRef::Unsupported(Unchecked::ParameterAsLocation)
        }
        _ => StoreRef::Nothing(expr),
    }
}

fn static_fields(names: Resolver<'_>, class: &syntax::Expr) -> Vec<StoreRef> {
    let Resolver { program, contracts, .. } = names;
    let class =
        names.typed(class.span).and_then(|it| program.class_index(&it.ty.generic.runtime_name()));
    let Some(class) = class else { return vec![StoreRef::Unsupported(Unchecked::NoLocation)] };
    let real = program.classes[class].fields.iter().filter(|it| it.modifiers.has("static"));
    let of_contracts = contracts.members.iter().filter(|it| it.class == class && it.is_static);
    let all = real.map(|it| &it.name).chain(of_contracts.map(|it| &it.name));
    all.map(|name| StoreRef::Field(Holder::Static, name.clone())).collect()
}
