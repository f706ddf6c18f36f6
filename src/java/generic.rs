//! Types with their arguments and bounds. The agent's `GenericTypes` writes these as JSON.

use super::Primitive;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Generic {
    Primitive(Primitive),
    Array(Box<Generic>),
    Class(ClassType),
    /// A variable that occurs in its own bounds, as in `T extends Comparable<T>`, has none there.
    Variable {
        name: String,
        bounds: Vec<Generic>,
    },
    /// The wildcard `?`.
    Any,
    Extends(Box<Generic>),
    Super(Box<Generic>),
    /// `void`, or a type that no declaration can have.
    #[default]
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct ClassType {
    pub binary_name: String,
    /// As source code names it.
    pub name: String,
    /// Empty for a raw type.
    pub arguments: Vec<Generic>,
    /// For an inner class: the type of the enclosing object.
    pub outer: Option<Box<Generic>>,
    /// For an enum: the names of its constants.
    pub constants: Option<Vec<String>>,
}

/// The types that stand for type variables, by the names of those.
pub type Bindings = BTreeMap<String, Generic>;

impl Generic {
    /// A top-level class that is no enum.
    pub fn named(name: &str, arguments: &[Self]) -> Self {
        Self::Class(ClassType {
            binary_name: name.to_owned(),
            name: name.to_owned(),
            arguments: arguments.to_vec(),
            outer: None,
            constants: None,
        })
    }

    /// An enum of the JDK, for a program that wants one and has none.
    pub fn day_of_week() -> Self {
        let days = "MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY".split(' ');
        let mut ty = Self::named("java.time.DayOfWeek", &[]);
        if let Self::Class(class) = &mut ty {
            class.constants = Some(days.map(str::to_owned).collect());
        }
        ty
    }

    pub fn boxed(primitive: Primitive) -> Self {
        Self::named(&format!("java.lang.{}", primitive.box_name()), &[])
    }

    pub fn class(&self) -> Option<&ClassType> {
        match self {
            Self::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn is_named(&self, binary_name: &str) -> bool {
        self.class().is_some_and(|class| class.binary_name == binary_name)
    }

    pub fn unboxed(&self) -> Option<Primitive> {
        let name = self.class()?.binary_name.strip_prefix("java.lang.")?;
        Primitive::ALL.into_iter().find(|primitive| primitive.box_name() == name)
    }

    /// The types written directly inside this one.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => vec![inner],
            Self::Class(class) => {
                class.outer.as_deref().into_iter().chain(&class.arguments).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn has_variables(&self) -> bool {
        self.any(&|part| matches!(part, Self::Variable { .. }))
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self, Self::Any | Self::Extends(_) | Self::Super(_))
    }

    /// The type arguments of a class. None for a raw type, or for any other.
    pub fn arguments(&self) -> &[Self] {
        self.class().map_or(&[], |class| &class.arguments)
    }

    /// The same class with each of its own type arguments replaced.
    pub fn map_arguments(&self, map: impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Class(class) => Self::Class(ClassType {
                arguments: class.arguments.iter().map(map).collect(),
                ..class.clone()
            }),
            _ => self.clone(),
        }
    }

    /// The class without its type arguments, as in a class literal.
    pub fn raw(&self) -> Self {
        match self {
            Self::Class(class) => {
                Self::Class(ClassType { arguments: Vec::new(), outer: None, ..class.clone() })
            }
            _ => self.clone(),
        }
    }

    /// Visits this type and all that are written inside it, or in the bounds of its variables.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        let bounds = if let Self::Variable { bounds, .. } = self { &bounds[..] } else { &[] };
        self.children().into_iter().chain(bounds).for_each(|inner| inner.visit(visitor));
    }

    pub fn depth(&self) -> usize {
        1 + self.children().into_iter().map(Self::depth).max().unwrap_or(0)
    }

    /// Adds each variable with its bounds, after the variables that those bounds name.
    pub fn collect_variables<'a>(&'a self, found: &mut Vec<(&'a str, &'a [Self])>) {
        match self {
            Self::Variable { name, bounds } if !bounds.is_empty() => {
                for bound in bounds {
                    bound.collect_variables(found);
                }
                if found.iter().all(|(known, _)| known != name) {
                    found.push((name, bounds));
                }
            }
            _ => self.children().into_iter().for_each(|child| child.collect_variables(found)),
        }
    }

    pub fn substitute(&self, bindings: &Bindings) -> Self {
        let inside = |inner: &Self| Box::new(inner.substitute(bindings));
        match self {
            Self::Variable { name, .. } => bindings.get(name).unwrap_or(self).clone(),
            Self::Array(element) => Self::Array(inside(element)),
            Self::Extends(bound) => Self::Extends(inside(bound)),
            Self::Super(bound) => Self::Super(inside(bound)),
            Self::Class(class) => Self::Class(ClassType {
                arguments: class.arguments.iter().map(|each| each.substitute(bindings)).collect(),
                outer: class.outer.as_deref().map(inside),
                ..class.clone()
            }),
            _ => self.clone(),
        }
    }

    /// Binds each variable that is still free to what stands in its place in another type: `List<T>`
    /// with `List<? extends Number>` binds `T` to `Number`.
    pub fn unify(&self, other: &Self, bindings: &mut Bindings) {
        match (self, other) {
            (_, Self::Any) => {}
            (_, Self::Extends(bound) | Self::Super(bound)) => self.unify(bound, bindings),
            (Self::Variable { name, .. }, _) => {
                bindings.entry(name.clone()).or_insert_with(|| other.clone());
            }
            (Self::Class(own), Self::Class(class)) if own.binary_name != class.binary_name => {}
            _ if self.children().len() == other.children().len() => {
                for (own, other) in self.children().into_iter().zip(other.children()) {
                    own.unify(other, bindings);
                }
            }
            _ => {}
        }
    }

    /// As source code writes it, with qualified names.
    pub fn text(&self) -> String {
        match self {
            Self::Primitive(primitive) => primitive.name().to_owned(),
            Self::Array(element) => format!("{}[]", element.text()),
            Self::Class(class) => class.text(),
            Self::Variable { name, .. } => name.clone(),
            Self::Any => "?".to_owned(),
            Self::Extends(bound) => format!("? extends {}", bound.text()),
            Self::Super(bound) => format!("? super {}", bound.text()),
            Self::Other => "void".to_owned(),
        }
    }

    /// The text without type arguments. A type variable keeps its name.
    pub fn raw_text(&self) -> String {
        match self {
            Self::Array(element) => format!("{}[]", element.raw_text()),
            Self::Class(class) => class.name.clone(),
            _ => self.text(),
        }
    }

    /// As a class file writes its erasure: `Ljava/util/List;` for `List<String>`.
    pub fn descriptor(&self) -> String {
        match self {
            Self::Primitive(primitive) => primitive.descriptor().to_string(),
            Self::Array(element) => format!("[{}", element.descriptor()),
            Self::Variable { bounds, .. } if !bounds.is_empty() => bounds[0].descriptor(),
            _ => format!("L{};", self.runtime_name().replace('.', "/")),
        }
    }

    /// As a class file writes it with its arguments: `Ljava/util/List<Ljava/lang/String;>;`.
    pub fn signature(&self) -> String {
        match self {
            Self::Array(element) => format!("[{}", element.signature()),
            Self::Class(class) if !class.arguments.is_empty() => {
                let arguments: String = class.arguments.iter().map(Self::signature).collect();
                format!("L{}<{arguments}>;", class.binary_name.replace('.', "/"))
            }
            Self::Any => "*".to_owned(),
            Self::Extends(bound) => format!("+{}", bound.signature()),
            Self::Super(bound) => format!("-{}", bound.signature()),
            _ => self.descriptor(),
        }
    }

    /// As `Class.forName` takes it.
    pub fn runtime_name(&self) -> String {
        match self {
            Self::Array(element) => match &**element {
                Self::Primitive(primitive) => format!("[{}", primitive.descriptor()),
                Self::Array(_) => format!("[{}", element.runtime_name()),
                _ => format!("[L{};", element.runtime_name()),
            },
            Self::Class(class) => class.binary_name.clone(),
            _ => "java.lang.Object".to_owned(),
        }
    }
}

impl ClassType {
    fn text(&self) -> String {
        let name = match (&self.outer, self.name.rsplit_once('.')) {
            (Some(outer), Some((_, simple))) => format!("{}.{simple}", outer.text()),
            _ => self.name.clone(),
        };
        if self.arguments.is_empty() {
            return name;
        }
        let arguments: Vec<_> = self.arguments.iter().map(Generic::text).collect();
        format!("{name}<{}>", arguments.join(", "))
    }
}
