//! A broken frame condition, as an assertion that the place which changed stays as it was.

use super::java::{Java, PRIMARY};
use super::{Restater, Time, member, old};
use crate::contract::model::{Body, Expr, Run, StoreRef};
use crate::finding::ChangedPlace;
use crate::java::{Shape, Type};

/// What a test can reach: an array argument, or a field of the receiver or of an argument.
struct Candidate<'a> {
    name: &'a str,
    ty: &'a Type,
    java: Java,
}

/// Asserts every candidate that fits the change, but for those that the clause may allow to change.
pub(super) fn unchanged(cx: &mut Restater<'_>, changed: &ChangedPlace) -> Option<Vec<String>> {
    let mut places = cx.at(Time::Entry, |cx| candidates(cx));
    places.retain(|place| match changed {
        ChangedPlace::Field(name) => place.name == name,
        ChangedPlace::Element { array_type, .. } => {
            place.ty.text.rsplit('.').next() == Some(array_type)
        }
        ChangedPlace::Content { .. } => false,
    });
    if let (2.., Body::Frame(locations)) = (places.len(), &cx.conjunct.body) {
        let fields = locations
            .iter()
            .filter_map(|it| if let StoreRef::Field(_, name) = it { Some(&**name) } else { None });
        let listed: Vec<_> =
            fields.chain(cx.conjunct.descendants().filter_map(Expr::name)).collect();
        places.retain(|place| !listed.contains(&place.name));
    }
    let is_certain = places.len() == 1;
    let assertion = |Candidate { name, ty, java }: Candidate<'_>| match (changed, &ty.shape) {
        (ChangedPlace::Element { index, .. }, Shape::Array { element }) if is_certain => {
            let java = Java::typed(&format!("{}[{index}]", java.within(PRIMARY)), PRIMARY, element);
            Some(same(element, &old::copy(cx, "element", element, &java, 0)?, &java))
        }
        // The index may lie outside the other arrays.
        (ChangedPlace::Element { .. }, _) => {
            let before = old::copy(cx, name, ty, &java, 1)?.text;
            Some(format!("assertTrue(java.util.Arrays.equals({before}, {}));", java.text))
        }
        (ChangedPlace::Content { .. }, _) => None,
        (ChangedPlace::Field(_), _) => Some(same(ty, &old::copy(cx, name, ty, &java, 0)?, &java)),
    };
    places.into_iter().map(assertion).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

fn candidates<'a>(cx: &Restater<'a>) -> Vec<Candidate<'a>> {
    let call = cx.call(Run::First);
    let (program, mut places) = (call.program, Vec::new());
    let mut objects = vec![(call.method.class, cx.this(Run::First))];
    for (parameter, argument) in program.method(call.method).parameters.iter().zip(call.arguments) {
        let (name, ty) = (parameter.name.as_str(), &parameter.ty);
        if argument.literal.is_none() {
            objects
                .extend(program.class_of(&ty.generic).map(|class| (class, Some(&*argument.java))));
        }
        if argument.length.is_some() {
            places.push(Candidate { name, ty, java: Java::new(&argument.java, PRIMARY) });
        }
    }
    for (class, object) in objects {
        for owner in program.with_supertypes(class) {
            for (index, field) in program.classes[owner].fields.iter().enumerate() {
                let java = member::field_of(call, owner, index, object);
                let java =
                    java.filter(|java| places.iter().all(|known| known.java.text != java.text));
                places.extend(java.map(|java| Candidate {
                    name: &field.name,
                    ty: &field.ty,
                    java,
                }));
            }
        }
    }
    places
}

fn same(ty: &Type, old: &Java, now: &Java) -> String {
    let (old, now) = (&old.text, &now.text);
    match ty.primitive() {
        Some(primitive) if primitive.is_floating() => format!("assertEquals({old}, {now}, 0.0);"),
        Some(_) => format!("assertEquals({old}, {now});"),
        None => format!("assertSame({old}, {now});"),
    }
}
