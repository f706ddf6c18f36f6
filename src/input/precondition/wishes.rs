//! A *wish* is the value that an argument would need for an equality in a precondition, such as
//! `trailer == checksum(packet)`. The checker computes it as it refuses the call, so it does not
//! matter what the other side does.

use crate::input::model::scalar::{from_float, from_integer, to_float};
use crate::input::model::{CallTable, Input, Kind, Value};

#[derive(Debug)]
pub struct Wish {
    pub call: usize,
    pub parameter: usize,
    /// A number, the bits of a double, or the elements of a string or an array.
    pub words: Vec<i64>,
}

impl Wish {
    /// The input with the wishes that its operands can hold. None if that changes nothing.
    pub fn grant_all(wishes: &[Self], table: &CallTable, input: &Input) -> Option<Input> {
        wishes.first()?;
        let mut granted = input.clone();
        for wish in wishes {
            wish.grant(table, &mut granted);
        }
        Some(granted).filter(|granted| granted != input)
    }

    fn grant(&self, table: &CallTable, input: &mut Input) -> Option<()> {
        let call = input.calls.get_mut(self.call)?;
        let callable = &table.callables[call.callable];
        callable.written_call()?;
        let operand = self.parameter + usize::from(callable.form.has_receiver());
        let schema = callable.operands.get(operand).filter(|it| it.grammar.is_none())?;
        let primitive = schema.primitive()?;
        let fits = |&word: &i64| schema.clamp(from_integer(word, primitive)) == word;
        call.operands[operand] = match (&schema.kind, &self.words[..]) {
            (Kind::Primitive(_) | Kind::Boxed(_), &[word]) if primitive.is_floating() => {
                Value::Scalar(from_float(to_float(word), primitive))
            }
            (Kind::Primitive(_) | Kind::Boxed(_), [word]) if fits(word) => Value::Scalar(*word),
            (Kind::String | Kind::Packed(_), words)
                if words.len() <= table.max_len && words.iter().all(fits) =>
            {
                Value::Scalars(words.to_vec())
            }
            _ => return None,
        };
        Some(())
    }
}
