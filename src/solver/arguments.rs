//! A call's arguments as Z3's variables, and back. A variable is declared when a term first reads
//! it, and is named after its place: `a0` is the first argument, `a0_3` an element of that, `a0_n` its
//! length, and `a0_z` whether it is null.

use super::numbers::{Float, Integer, vector};
use super::script::{FALSE, Script, TRUE, Truth};
use crate::formula::Relation;
use crate::input::{Kind, Schema, Value, from_float, from_integer};
use crate::java::Primitive;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A length is an `int` that is never negative.
const LENGTH_BITS: u32 = 31;

/// By the name of each variable: its bits, and how many bits it has.
pub type Model = BTreeMap<String, (u64, usize)>;

/// The value of a term, in Z3's variables.
#[derive(Clone)]
pub enum Symbol<'s> {
    Truth(Truth),
    Integer(Integer),
    Float(Float),
    /// An argument, or something in one, that has not been read yet.
    Place(Rc<str>, &'s Schema),
    /// The first place if the condition holds, and else the second.
    Either(Rc<(Truth, Self, Self)>),
}

/// What can be asked of a place.
#[derive(Clone, Copy)]
pub enum Question {
    IsNull,
    Length,
    Scalar,
    Element(usize),
}

#[derive(Default)]
pub struct Arguments<'s> {
    pub variables: BTreeMap<String, Symbol<'s>>,
    pub lengths: Vec<Integer>,
    /// What holds of every argument: an enum's index is within its constants.
    pub facts: Vec<Truth>,
}

impl<'s> Arguments<'s> {
    pub fn parameter(index: usize, schema: &'s Schema) -> Symbol<'s> {
        Symbol::Place(format!("a{index}").into(), schema)
    }

    /// None for what no variable stands for, such as the fields of an object.
    pub fn ask(
        &mut self,
        script: &mut Script,
        name: &str,
        schema: &'s Schema,
        question: Question,
    ) -> Option<Symbol<'s>> {
        let is_sequence = matches!(schema.kind, Kind::String | Kind::Packed(_) | Kind::Array(_));
        Some(match (question, &schema.kind) {
            (Question::IsNull, _) if !schema.nullable => Symbol::Truth(FALSE),
            (Question::IsNull, _) => self.scalar(script, format!("{name}_z"), Primitive::Boolean),
            (Question::Length, _) if is_sequence => self.index(script, format!("{name}_n"), None),
            (Question::Scalar, Kind::Enum(all)) => {
                self.index(script, name.to_owned(), Some(all.len()))
            }
            (Question::Scalar, _) if !is_sequence => {
                self.scalar(script, name.to_owned(), schema.primitive()?)
            }
            (Question::Element(at), Kind::Array(element)) => {
                Symbol::Place(format!("{name}_{at}").into(), element)
            }
            (Question::Element(at), _) if is_sequence => {
                self.scalar(script, format!("{name}_{at}"), schema.primitive()?)
            }
            _ => return None,
        })
    }

    /// A length, or the index of one of so many constants.
    fn index(&mut self, script: &mut Script, name: String, choices: Option<usize>) -> Symbol<'s> {
        let symbol = self.variables.entry(name).or_insert_with_key(|name| {
            script.declare(name, &vector(LENGTH_BITS));
            let index = script.unsigned(name, LENGTH_BITS);
            match choices {
                Some(count) => self.facts.push(script.compare(
                    Relation::Less,
                    &index,
                    &Integer::Known(count as i128),
                )),
                None => self.lengths.push(index.clone()),
            }
            Symbol::Integer(index)
        });
        symbol.clone()
    }

    fn scalar(&mut self, script: &mut Script, name: String, ty: Primitive) -> Symbol<'s> {
        let bits = if ty == Primitive::Boolean { 1 } else { 8 * ty.bytes() as u32 };
        let symbol = self.variables.entry(name).or_insert_with_key(|name| {
            script.declare(name, &vector(bits));
            match ty {
                Primitive::Boolean => Symbol::Truth(script.truth(format_args!("(= {name} #b1)"))),
                Primitive::Char => Symbol::Integer(script.unsigned(name, bits)),
                Primitive::Float | Primitive::Double => {
                    Symbol::Float(script.float_of_bits(name, ty))
                }
                _ => Symbol::Integer(Integer::Named(name.as_str().into(), bits)),
            }
        });
        symbol.clone()
    }

    /// Whether no array or string that was looked at is longer than this.
    pub fn are_short(&self, script: &mut Script, longest: usize) -> Truth {
        self.lengths.iter().fold(TRUE, |all, length| {
            let is_short =
                script.compare(Relation::AtMost, length, &Integer::Known(longest as i128));
            script.and(&all, &is_short)
        })
    }
}

/// Gives arguments the values of a model. What the model does not mention stays as it is.
pub fn apply(model: &Model, schemas: &[Schema], arguments: &mut [Value]) {
    for (index, (schema, value)) in schemas.iter().zip(arguments).enumerate() {
        apply_at(model, &format!("a{index}"), schema, value);
    }
}

fn apply_at(model: &Model, name: &str, schema: &Schema, value: &mut Value) {
    let part = |suffix: &dyn std::fmt::Display| format!("{name}_{suffix}");
    let length = model.get(&part(&"n")).map(|&(length, _)| length as usize);
    let is_read = length.is_some() || model.contains_key(name);
    match model.get(&part(&"z")) {
        Some((1, _)) => return *value = Value::Null,
        Some(_) if *value == Value::Null => *value = Value::simplest(schema),
        _ if is_read && matches!(value, Value::Result(_)) => *value = Value::simplest(schema),
        _ => {}
    }
    let scalar = |name: &str| {
        let (bits, _) = *model.get(name)?;
        Some(match schema.primitive() {
            Some(ty @ Primitive::Float) => from_float(f32::from_bits(bits as u32).into(), ty),
            Some(ty @ Primitive::Double) => from_float(f64::from_bits(bits), ty),
            ty => from_integer(bits as i64, ty.unwrap_or(Primitive::Int)),
        })
    };
    match (&schema.kind, value) {
        (_, Value::Scalar(own)) => *own = scalar(name).unwrap_or(*own),
        (_, Value::Scalars(all)) => {
            all.resize(length.unwrap_or(all.len()), 0);
            for (at, own) in all.iter_mut().enumerate() {
                *own = scalar(&part(&at)).unwrap_or(*own);
            }
        }
        (Kind::Array(element), Value::Items(items)) => {
            items.resize(length.unwrap_or(items.len()), Value::simplest(element));
            for (at, item) in items.iter_mut().enumerate() {
                apply_at(model, &part(&at), element, item);
            }
        }
        _ => {}
    }
}
