//! A broken frame condition, as an assertion that the place which changed stays as it was.

use super::number::{Java, PRIMARY};
use super::{Restater, Time};
use crate::contract::typing::words;
use crate::java::{Shape, Type};

/// An argument, or a field of the receiver or of an argument.
struct Place<'a> {
    name: &'a str,
    ty: &'a Type,
    java: Java,
}

impl<'a> Restater<'a> {
    /// The agent's `Locations` words the change. It does not say whose field or element it is, so
    /// every place that fits is asserted, unless the clause may allow a change there.
    pub(super) fn unchanged(&mut self, change: &str) -> Option<Vec<String>> {
        let field = change.strip_prefix("the field `").and_then(|rest| rest.strip_suffix('`'));
        let element = change.strip_prefix("element ").and_then(|rest| rest.split_once(" of one "));
        let fits = |place: &Place<'_>| match element {
            Some((_, array)) => place.ty.text.rsplit('.').next() == Some(array),
            None => field == Some(place.name),
        };
        let mut places: Vec<_> = self.places().into_iter().filter(fits).collect();
        if places.len() > 1 {
            let text = &self.subject.program.files[self.part.scope.file].text;
            let listed: Vec<_> = words(text, self.part.clause).map(|word| word.of(text)).collect();
            places.retain(|place| !listed.contains(&place.name));
        }
        let only_element = element.map(|(index, _)| index).filter(|_| places.len() == 1);
        let assertion = |Place { name, ty, java }: Place<'_>| match (&ty.shape, only_element) {
            (Shape::Array { element }, Some(index)) => {
                let java =
                    Java::typed(&format!("{}[{index}]", java.within(PRIMARY)), PRIMARY, element);
                Some(same(element, &self.copy("element", element, &java, 0)?, &java))
            }
            (_, None) if element.is_some() => {
                let old = self.copy(name, ty, &java, 1)?.text;
                Some(format!("assertTrue(java.util.Arrays.equals({old}, {}));", java.text))
            }
            _ => Some(same(ty, &self.copy(name, ty, &java, 0)?, &java)),
        };
        places.into_iter().map(assertion).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
    }

    fn places(&mut self) -> Vec<Place<'a>> {
        self.time = Time::Entry;
        let (program, mut places) = (self.subject.program, Vec::new());
        let mut objects = vec![(self.subject.method.class, self.this())];
        let parameters = &program.method(self.subject.method).parameters;
        for (parameter, argument) in parameters.iter().zip(self.subject.arguments) {
            let (name, ty) = (parameter.name.as_str(), &parameter.ty);
            if argument.literal.is_none() {
                objects.extend(
                    program.class_of(&ty.generic).map(|class| (class, Some(&*argument.java))),
                );
            }
            if argument.length.is_some() {
                places.push(Place { name, ty, java: Java::new(&argument.java, PRIMARY) });
            }
        }
        for (class, object) in objects {
            for owner in program.with_supertypes(class) {
                for (index, field) in program.classes[owner].fields.iter().enumerate() {
                    let java = self.field_of(owner, index, object);
                    let java =
                        java.filter(|java| places.iter().all(|known| known.java.text != java.text));
                    places.extend(java.map(|java| Place {
                        name: &field.name,
                        ty: &field.ty,
                        java,
                    }));
                }
            }
        }
        places
    }
}

fn same(ty: &Type, old: &Java, now: &Java) -> String {
    let (old, now) = (&old.text, &now.text);
    match ty.primitive() {
        Some(primitive) if primitive.is_floating() => format!("assertEquals({old}, {now}, 0.0);"),
        Some(_) => format!("assertEquals({old}, {now});"),
        None => format!("assertSame({old}, {now});"),
    }
}
