//! What a worker can observe of a call besides its failures: how it [differs](difference) from the
//! same call in another version of the program, and a [`sample`] of the values that it started with.

pub mod difference;
pub mod sample;
