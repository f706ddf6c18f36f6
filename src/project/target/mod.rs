//! Chooses the methods that are fuzzed, and groups them into units of search.
//!
//! A chosen method is either callable, or has an obstacle that a `skipped` note states.

pub mod changes;
pub mod driver;
pub mod grammars;
pub mod pattern;
pub mod reach;
mod scope;
pub mod shard;
pub mod targets;
pub mod test_code;
