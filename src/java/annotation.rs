//! The annotations in the program's class files. The agent's `Annotations` writes these as JSON.

use super::{MethodId, Program, string_literal};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Annotation {
    /// The binary name of its type.
    pub name: String,
    /// The elements that are written. A class file does not repeat the defaults.
    pub values: BTreeMap<String, Element>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    /// A number, a boolean, or the name of a class or an enum constant.
    Word(String),
    Text(Vec<u16>),
    List(Vec<Element>),
    Annotation(Annotation),
}

/// An annotation on a declaration, or on a part of its type.
#[derive(Debug, Deserialize)]
pub struct Applied {
    pub annotation: Annotation,
    /// None on a declaration. On a type, the way to the annotated part: the index of a type
    /// argument, or 0 for the element of an array, and so on inward.
    pub path: Option<Vec<usize>>,
}

#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
struct Place {
    class: String,
    member: Option<String>,
    descriptor: Option<String>,
    parameter: Option<usize>,
}

#[derive(Deserialize)]
struct Use {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    applied: Applied,
}

#[derive(Deserialize)]
struct Uses {
    uses: Vec<Use>,
}

/// Those of the program, of its packages, and of the annotations that it uses.
#[derive(Default, Deserialize)]
#[serde(from = "Uses")]
pub struct Annotations(HashMap<Place, Vec<Applied>>);

impl From<Uses> for Annotations {
    fn from(Uses { uses }: Uses) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for Use { place, applied } in uses {
            all.entry(place).or_default().push(applied);
        }
        Self(all)
    }
}

impl Annotations {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of_class(&self, binary_name: &str) -> &[Applied] {
        let class = binary_name.to_owned();
        self.at(&Place { class, member: None, descriptor: None, parameter: None })
    }

    pub fn of_package(&self, name: &str) -> &[Applied] {
        self.of_class(&format!("{name}.package-info"))
    }

    pub fn of_field(&self, program: &Program, class: usize, index: usize) -> &[Applied] {
        let class = &program.classes[class];
        let (member, class) = (Some(class.fields[index].name.clone()), class.binary_name.clone());
        self.at(&Place { class, member, descriptor: None, parameter: None })
    }

    /// Without a parameter, those on the method and its result.
    pub fn of_method(
        &self,
        program: &Program,
        id: MethodId,
        parameter: Option<usize>,
    ) -> &[Applied] {
        let (class, method) = (program.classes[id.class].binary_name.clone(), program.method(id));
        let (member, descriptor) = (Some(method.name.clone()), Some(method.descriptor.clone()));
        self.at(&Place { class, member, descriptor, parameter })
    }

    fn at(&self, place: &Place) -> &[Applied] {
        self.0.get(place).map_or(&[], Vec::as_slice)
    }
}

impl Annotation {
    pub fn package(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(package, _)| package)
    }

    pub fn simple_name(&self) -> &str {
        self.name.rsplit(['.', '$']).next().unwrap_or_default()
    }

    pub fn word(&self, element: &str) -> Option<&str> {
        self.values.get(element)?.word()
    }

    pub fn text(&self, element: &str) -> Option<&[u16]> {
        if let Element::Text(units) = self.values.get(element)? { Some(units) } else { None }
    }

    /// The annotations in one that javac has made for an annotation that is written twice.
    pub fn repeated(&self) -> impl Iterator<Item = &Self> {
        let items = self.list("value").iter();
        items.filter_map(|item| if let Element::Annotation(it) = item { Some(it) } else { None })
    }

    pub fn list(&self, element: &str) -> &[Element] {
        if let Some(Element::List(items)) = self.values.get(element) { items } else { &[] }
    }
}

impl Element {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

impl fmt::Display for Annotation {
    /// Much as it is written, without the message for the end user.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // In reverse, `min` comes before `max`, and `value` first of all.
        let shown: Vec<_> =
            self.values.iter().rev().filter(|(name, _)| *name != "message").collect();
        let element = |(name, value): &(&String, &Element)| match shown.len() {
            1 if *name == "value" => value.to_string(),
            _ => format!("{name} = {value}"),
        };
        write!(out, "@{}", self.simple_name())?;
        if shown.is_empty() {
            return Ok(());
        }
        write!(out, "({})", shown.iter().map(element).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Text(units) => out.write_str(&string_literal(units.iter().copied())),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(ToString::to_string).collect();
                write!(out, "{{{}}}", items.join(", "))
            }
            Self::Annotation(nested) => nested.fmt(out),
        }
    }
}
