//! The types of the JDK that an argument can have, such as `List<E>` or `LocalDate`.
//!
//! A [`Maker`] is a Java expression with holes for its parts, and `table.rs` has one entry for
//! each. From that entry come the type's schema, the Java in findings and tests, and the agent's
//! class `jmlfuzz.generated.Makers`.
//!
//! Invariant: the worker builds an object by the expression that is printed for it. Even the
//! capacity of a hash table shows in its order, so an equal object would not do.

mod rows;
mod table;
#[cfg(test)]
mod tests;

pub use table::{LAMBDA_PARAMETERS, Maker};

use super::model::{Constant, Kind, Recipe, Schema};
use crate::java::Primitive;

/// In a maker's expression, stands for the folder that holds the input's files.
pub const FOLDER: &str = "{folder}";

const LONGEST_FILE_NAME: usize = 64;

/// What the table says of one maker.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The binary names of the types that the maker is used for. The first is the type of a
    /// [`Part::MadeBy`].
    types: &'static [&'static str],
    /// The expression, with qualified names and with `{}` for each part in turn.
    pub java: &'static str,
    pub parts: &'static [Part],
    pub notation: Notation,
    need: Need,
    /// Whether a call can change the object. Only then do inputs pass one object twice.
    pub is_mutable: bool,
    /// Whether the values of its type arguments may be null, where a contract allows that.
    takes_null: bool,
}

/// The values that fill one hole of a maker's expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Any(Primitive),
    /// An integer from the first number to the second.
    Ranged(Primitive, i64, i64),
    /// Follows a year and a month. A day past the end of that month stands for the last one.
    DayOfMonth,
    Text,
    /// Any text, as [`file_name`] changes it.
    FileName,
    /// An array of a primitive type.
    Array(Primitive),
    /// One of some expressions. Stored inputs hold its index, so the list may only grow at its end.
    Choice(&'static [&'static str]),
    /// The class literal of the first type argument.
    ArgumentClass,
    /// An object of another type in the table.
    Object(&'static str),
    /// An object from one particular maker.
    MadeBy(Maker),
    /// One of some static fields of a class.
    Constant(&'static str, &'static [&'static str]),
    /// A value of the type argument with this index, as 0 is the `T` of `Optional<T>`.
    Argument(usize),
    /// A list of values of the first type argument.
    Elements,
    /// A map from values of the first type argument to values of the second.
    Entries,
    /// A map from strings to strings.
    TextEntries,
}

/// How a maker's expression is printed for a reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Plain,
    /// Without elements the hole stays empty, as in `new ArrayList<>()`.
    Collection,
    /// A method is called on the collection, so the elements' type must be spelt out. There may be
    /// a shorter expression for no elements.
    View {
        empty: Option<&'static str>,
    },
    /// Several entries are put in one by one.
    Map,
    /// Even a single entry is put in by a statement.
    Puts,
    /// Digits and a scale are printed as `new BigDecimal("19.99")`.
    Decimal,
    /// The last part, the nanoseconds, is left out if it is 0.
    OptionalNanoseconds,
}

/// What a maker asks of the first type argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// Its `hashCode` is the same in every JVM, so a hash table has the same order.
    StableHash,
    /// It is `Comparable`.
    Order,
    NoOrder,
    Enum,
    /// It is a box, `String` or an enum, and a subtype of the whole type, as `Integer` is of
    /// `Comparable<Integer>`.
    PlainSubtype,
}

/// What the table must know of the type arguments of a type, such as `String` in `List<String>`.
pub trait TypeArguments {
    /// None if the argument has no values.
    fn schema(&mut self, index: usize) -> Option<Schema>;
    /// The class literal of the first argument. None if that has type arguments of its own.
    fn class_literal(&self) -> Option<Schema>;
    fn meet(&self, need: Need) -> bool;
}

fn makers_of(binary_name: &str) -> impl Iterator<Item = Maker> {
    Maker::ALL.iter().copied().filter(move |maker| maker.entry().types.contains(&binary_name))
}

/// Whether the table has all the values that an operand of a class needs. If not, the class's own
/// factories and subclasses are used too.
pub fn is_complete(binary_name: &str) -> bool {
    let has_stand_in = table::STAND_INS.iter().any(|row| row.0.contains(&binary_name));
    (has_stand_in || makers_of(binary_name).next().is_some())
        && !table::INCOMPLETE.contains(&binary_name)
}

/// Whether a class is one of the collections, streams and values, for which the program's own
/// subclasses are not needed.
pub fn excludes_subclasses(binary_name: &str) -> bool {
    is_complete(binary_name)
        && makers_of(binary_name).next().is_none_or(|first| (first as u8) < table::FIRST_SERVICE)
}

/// Whether the table's objects of a generic class only fit a type whose arguments are `?`.
pub fn needs_wildcards(binary_name: &str) -> bool {
    table::OF_UNKNOWN_ARGUMENTS.contains(&binary_name)
}

/// Whether an object of a class that the program returns may be passed on to it. A collection may
/// refuse changes, a stream may be used up, and a file may lie anywhere. A failure would then be of
/// our making.
pub fn may_pass_on(binary_name: &str) -> bool {
    !table::MADE_ANEW.contains(&binary_name)
        && makers_of(binary_name).all(|maker| !maker.entry().is_mutable)
}

/// A name that every file system takes, and that cannot lead out of its folder. The agent's `Parts`
/// makes the same name.
pub fn file_name(units: &[i64]) -> String {
    let letter = |&unit: &i64| {
        let is_plain = |&byte: &u8| byte.is_ascii_alphanumeric() || b". -".contains(&byte);
        char::from(u8::try_from(unit).ok().filter(is_plain).unwrap_or(b'_'))
    };
    let name: String = units.iter().take(LONGEST_FILE_NAME).map(letter).collect();
    if name.chars().all(|letter| letter == '.') { format!("file{name}") } else { name }
}

/// The ways to get an object of a class, the simplest first. None if the table has none, or a type
/// argument has no values.
pub fn recipes(binary_name: &str, arguments: &mut impl TypeArguments) -> Option<Vec<Recipe>> {
    let mut recipes = Vec::new();
    for (_, part, need) in table::STAND_INS.iter().filter(|row| row.0.contains(&binary_name)) {
        let mut schema = part.schema(arguments).filter(|_| arguments.meet(*need))?;
        schema.nullable = false;
        recipes.push(Recipe { maker: None, parts: vec![schema] });
    }
    for maker in makers_of(binary_name) {
        if arguments.meet(maker.entry().need) {
            let mut made = recipe(maker, arguments)?;
            if !maker.entry().takes_null {
                maker
                    .entry()
                    .parts
                    .iter()
                    .zip(&mut made.parts)
                    .for_each(|(part, it)| part.forbid_null(it));
            }
            recipes.push(made);
        }
    }
    Some(recipes).filter(|recipes| !recipes.is_empty())
}

fn recipe(maker: Maker, arguments: &mut impl TypeArguments) -> Option<Recipe> {
    let parts = maker.entry().parts.iter().map(|part| part.schema(arguments));
    Some(Recipe { maker: Some(maker), parts: parts.collect::<Option<_>>()? })
}

impl Part {
    /// Takes null away from the values of type arguments in a part's schema.
    fn forbid_null(self, schema: &mut Schema) {
        match (self, &mut schema.kind) {
            (Self::Elements, Kind::Array(element)) => element.nullable = false,
            (Self::Entries, Kind::Array(entry)) => {
                if let Kind::Object(recipes) = &mut entry.kind {
                    recipes[0].parts.iter_mut().for_each(|part| part.nullable = false);
                }
            }
            _ => schema.nullable = false,
        }
    }

    fn schema(self, arguments: &mut impl TypeArguments) -> Option<Schema> {
        let array_of =
            |element: Schema| Schema::new(Kind::Array(element.into()), "java.lang.Object[]");
        Some(match self {
            Self::Any(primitive) => Schema::boxed(primitive),
            Self::Ranged(primitive, least, most) => {
                Schema { range: Some((least, most)), ..Schema::boxed(primitive) }
            }
            Self::DayOfMonth => Self::Ranged(Primitive::Int, 1, 31).schema(arguments)?,
            Self::Text | Self::FileName => Schema::string(),
            Self::Array(primitive) => {
                let schema =
                    Schema::new(Kind::Packed(primitive), &format!("{}[]", primitive.name()));
                schema.naming(&format!("[{}", primitive.descriptor()))
            }
            Self::Choice(choices) => {
                Self::Ranged(Primitive::Int, 0, choices.len() as i64 - 1).schema(arguments)?
            }
            Self::ArgumentClass => arguments.class_literal()?,
            Self::Object(class) => Schema::new(Kind::Object(recipes(class, arguments)?), class),
            Self::MadeBy(maker) => {
                let class = maker.entry().types[0].replace('$', ".");
                Schema::new(Kind::Object(vec![recipe(maker, arguments)?]), &class)
            }
            Self::Constant(class, fields) => {
                let constants = fields.iter().map(|field| Constant::new(field)).collect();
                Schema::new(Kind::Enum(constants), class).naming(class)
            }
            Self::Argument(index) => arguments.schema(index)?,
            Self::Elements => array_of(arguments.schema(0)?),
            Self::Entries => array_of(Self::MadeBy(Maker::MapEntry).schema(arguments)?),
            Self::TextEntries => {
                let parts = vec![Schema::string(), Schema::string()];
                let entry = Recipe { maker: Some(Maker::MapEntry), parts };
                array_of(Schema::new(Kind::Object(vec![entry]), "java.util.Map.Entry"))
            }
        })
    }
}

/// Puts one text into each `{}` of a maker's expression.
pub fn fill(java: &str, parts: &[String]) -> String {
    let parts = parts.iter().map(String::as_str).chain([""]);
    java.split("{}").zip(parts).flat_map(<[&str; 2]>::from).collect()
}
