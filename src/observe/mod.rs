//! What a worker can observe of a call besides its failures: how it [differs](difference) from the
//! same call in another version of the program, and a [`sample`] of the values that it started with.

mod difference;
mod sample;

pub use difference::{Aspect, Difference, Ending, Reference, ReferenceSetup, Side, Sight};
pub use sample::{Measure, Reading, Sample};
