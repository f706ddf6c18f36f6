//! Values as a trial or a tapped driver saw them, and how to write them as Java. The agent's
//! `Values` describes them.

use crate::input::{Bulk, literal, string_expression};
use crate::java::Primitive;
use serde::Deserialize;

/// This many zeros at the end of an array are not written out.
const LONG_PADDING: usize = 8;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Seen {
    Null,
    /// An object that cannot be written down.
    Opaque,
    Thrown {
        class: String,
    },
    Constant {
        class: String,
        name: String,
    },
    /// An object that an earlier statement has named, or an earlier use has given.
    Named {
        number: usize,
    },
    Scalar {
        primitive: Primitive,
        bits: i64,
    },
    Text {
        units: Vec<u16>,
    },
    /// An object of the JDK whose `toString` tells its whole value, such as a date.
    Printed {
        class: String,
        units: Vec<u16>,
    },
    Optional {
        items: Vec<Seen>,
    },
    List {
        items: Vec<Seen>,
    },
    Set {
        items: Vec<Seen>,
    },
    Queue {
        items: Vec<Seen>,
    },
    /// Each key is followed by its value.
    Map {
        items: Vec<Seen>,
    },
    /// An array that is too long to be described.
    LongArray {
        length: usize,
    },
    Array {
        class: String,
        items: Vec<Seen>,
    },
    Packed {
        primitive: Primitive,
        scalars: Vec<i64>,
    },
}

/// Writes values as Java, given the variable for each numbered object.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    variables: &'a [String],
    bulk: Bulk,
}

impl Seen {
    /// Puts sets and maps in order, so that equal ones compare equal and are written alike.
    pub fn sort(&mut self) {
        let key = |item: &Self| match item {
            Self::Scalar { bits, .. } => (*bits, Vec::new(), String::new()),
            Self::Text { units } => (0, units.clone(), String::new()),
            _ => (0, Vec::new(), format!("{item:?}")),
        };
        match self {
            Self::Set { items } => {
                items.iter_mut().for_each(Self::sort);
                items.sort_by_cached_key(key);
            }
            Self::Map { items } => {
                items.iter_mut().for_each(Self::sort);
                items.as_chunks_mut::<2>().0.sort_by_cached_key(|[first, _]| key(first));
            }
            Self::Optional { items }
            | Self::List { items }
            | Self::Queue { items }
            | Self::Array { items, .. } => items.iter_mut().for_each(Self::sort),
            _ => {}
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Optional { items }
            | Self::List { items }
            | Self::Set { items }
            | Self::Queue { items }
            | Self::Map { items }
            | Self::Array { items, .. } => items,
            _ => &[],
        }
    }

    /// Whether this value, or one inside it, passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.items().iter().any(|item| item.any(test))
    }

    /// How many elements, or entries, it holds.
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::LongArray { length } => Some(*length),
            Self::Packed { scalars, .. } => Some(scalars.len()),
            Self::Map { items } => Some(items.len() / 2),
            Self::List { items }
            | Self::Set { items }
            | Self::Queue { items }
            | Self::Array { items, .. } => Some(items.len()),
            _ => None,
        }
    }

    pub fn is_failure_to_initialise(&self) -> bool {
        const ERRORS: [&str; 2] =
            ["java.lang.ExceptionInInitializerError", "java.lang.NoClassDefFoundError"];
        matches!(self, Self::Thrown { class } if ERRORS.contains(&class.as_str()))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::LongArray { .. } | Self::Array { .. } | Self::Packed { .. })
    }

    fn packed_elements(&self) -> usize {
        match self {
            Self::Packed { scalars, .. } => scalars.len(),
            _ => self.items().iter().map(Self::packed_elements).sum(),
        }
    }

    pub fn spelling<'a>(&self, variables: &'a [String]) -> Spelling<'a> {
        Spelling { variables, bulk: Bulk { elements: self.packed_elements() } }
    }

    /// An expression that gives such a value.
    pub fn to_java(&self, variables: &[String]) -> Option<String> {
        self.spelling(variables).expression(self)
    }
}

impl Spelling<'_> {
    fn expression(self, seen: &Seen) -> Option<String> {
        Some(match seen {
            Seen::Null => "null".to_owned(),
            Seen::Constant { class, name } => format!("{class}.{name}"),
            Seen::Named { number } => self.variables.get(*number)?.clone(),
            Seen::Scalar { primitive: narrow @ (Primitive::Byte | Primitive::Short), bits } => {
                format!("({}) {bits}", narrow.name())
            }
            Seen::Scalar { primitive, bits } => literal(*bits, *primitive),
            Seen::Text { units } => string_expression(units),
            Seen::Printed { class, units } => printed(class, &string_expression(units))?,
            Seen::Optional { items } if items.is_empty() => "java.util.Optional.empty()".to_owned(),
            Seen::Optional { items } => format!("java.util.Optional.of({})", self.all(items)?),
            Seen::List { items } => self.list(items)?,
            Seen::Set { items } if items.is_empty() => {
                "java.util.Collections.emptySet()".to_owned()
            }
            Seen::Set { items } => format!("new java.util.HashSet<>({})", self.list(items)?),
            Seen::Map { items } if items.is_empty() => {
                "java.util.Collections.emptyMap()".to_owned()
            }
            Seen::Map { items } => format!("map({})", self.all(items)?),
            Seen::Array { class, .. } => format!("new {class} {}", self.initialiser(seen, class)?),
            Seen::Packed { primitive, scalars } => self.packed(*primitive, scalars, None),
            Seen::Opaque | Seen::Thrown { .. } | Seen::Queue { .. } | Seen::LongArray { .. } => {
                return None;
            }
        })
    }

    pub fn list(self, items: &[Seen]) -> Option<String> {
        Some(match items {
            [] => "java.util.Collections.emptyList()".to_owned(),
            // `asList` would take a lone null or array for all its arguments.
            [_] => format!("java.util.Collections.singletonList({})", self.all(items)?),
            _ => format!("java.util.Arrays.asList({})", self.all(items)?),
        })
    }

    fn all(self, items: &[Seen]) -> Option<String> {
        let texts: Option<Vec<_>> = items.iter().map(|item| self.expression(item)).collect();
        Some(texts?.join(", "))
    }

    /// A value that initialises a variable or an element of type `ty`. An array of just that type
    /// needs only its braces.
    pub fn initialiser(self, seen: &Seen, ty: &str) -> Option<String> {
        match seen {
            Seen::Array { class, items } if class == ty => {
                let inner = items.iter().map(|item| self.initialiser(item, ty.strip_suffix("[]")?));
                Some(format!("{{{}}}", inner.collect::<Option<Vec<_>>>()?.join(", ")))
            }
            Seen::Packed { primitive, scalars } => Some(self.packed(*primitive, scalars, Some(ty))),
            _ => self.expression(seen),
        }
    }

    /// `declared` is the type of what the array initialises, if anything.
    fn packed(self, primitive: Primitive, scalars: &[i64], declared: Option<&str>) -> String {
        let (name, length) = (primitive.name(), scalars.len());
        let used = scalars.iter().rposition(|&scalar| scalar != 0).map_or(0, |last| last + 1);
        if length - used >= LONG_PADDING && used == 0 {
            return format!("new {name}[{length}]");
        } else if length - used >= LONG_PADDING {
            let start = self.packed(primitive, &scalars[..used], None);
            return format!("java.util.Arrays.copyOf({start}, {length})");
        }
        self.bulk.array(primitive, scalars).unwrap_or_else(|| {
            let elements: Vec<_> = scalars.iter().map(|&each| literal(each, primitive)).collect();
            let (ty, braced) = (format!("{name}[]"), format!("{{{}}}", elements.join(", ")));
            if declared == Some(&ty) { braced } else { format!("new {ty} {braced}") }
        })
    }
}

/// The expression that parses an object's `toString` back, if its class has one.
fn printed(class: &str, text: &str) -> Option<String> {
    match class {
        "java.math.BigInteger" | "java.math.BigDecimal" => Some(format!("new {class}({text})")),
        "java.util.UUID" => Some(format!("{class}.fromString({text})")),
        "java.time.DayOfWeek" | "java.time.Month" | "java.time.ZoneOffset" => None,
        _ if class.rsplit_once('.')?.0 == "java.time" => Some(format!("{class}.parse({text})")),
        _ => None,
    }
}
