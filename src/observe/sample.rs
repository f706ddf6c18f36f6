//! Samples: numbers that describe the arguments and the state of a call as it starts, with the way
//! in which the call then ends. The agent's `SamplingRunner` takes them.

use super::difference::Ending;
use crate::jvm::{Reply, message, shared_enum};
use anyhow::{Context, Result, ensure};

message! {
    /// One number of a sample.
    #[derive(Clone)]
    pub struct Reading {
        /// The index of the operand to start from. Absent for the class of the method.
        operand: Option<usize>,
        /// The way from there: names of fields, of methods as in `size()`, and `[0]`.
        members: Vec<String>,
        measure: Measure,
    }
}

shared_enum! {
    /// How a value becomes a number.
    pub enum Measure {
        /// A number, a character, or 0 and 1 for a boolean.
        Value,
        /// 0 for null, and otherwise 1.
        Presence,
        /// Of an array, a string, a collection or a map.
        Length,
        /// The rest are the least or the greatest over all elements, and absent if there is none.
        LeastValue,
        GreatestValue,
        LeastMagnitude,
        LeastPresence,
        LeastLength,
        GreatestLength,
    }
}

pub struct Sample {
    /// The index of the input in its batch, and that of the call in the input.
    pub input: usize,
    pub call: usize,
    /// The index in the program of the callable.
    pub callable: usize,
    /// [`Ending::Throws`] stands only for an exception that nothing announces, and for a call of
    /// another method outside its precondition.
    pub ending: Ending,
    /// One for each of the callable's readings. None where the way leads through null.
    pub numbers: Vec<Option<f64>>,
}

impl Sample {
    pub fn read_all(reply: &mut Reply, inputs: usize) -> Result<Vec<Self>> {
        let number = |it: &mut Reply| -> Result<_> {
            it.flag()?.then(|| Ok(f64::from_bits(it.word()? as u64))).transpose()
        };
        reply.list(|it| {
            let sample = Self {
                input: it.count()?,
                call: it.count()?,
                callable: it.count()?,
                ending: Ending::from_repr(it.count()?).context("the agent named no ending")?,
                numbers: it.list(number)?,
            };
            ensure!(sample.input < inputs, "the agent sampled an input that there is not");
            Ok(sample)
        })
    }
}
