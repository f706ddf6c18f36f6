//! What an input is, and what the inputs of a unit can call.
//!
//! An [`Input`] is a list of [`Call`]s with [`Value`]s for their operands. The unit's [`CallTable`]
//! has a [`Callable`] for each call, with a [`Schema`] for each operand.
//!
//! Invariant: a value only has a meaning beside its schema, and a call only refers to earlier
//! calls.

mod call_table;
mod consumed;
mod fixture;
mod input;
mod law;
mod pair;
mod prune;
pub mod scalar;
mod schema;
mod stub;
pub mod walk;

pub use call_table::{CallTable, Callable, FIRST_SIGNATURE, Form, Pool, SentenceAt};
pub use consumed::{Consumed, Portion};
pub use fixture::{Fixture, Hook};
pub use input::{Call, Input, Role, UNBOUND, Value, simplest_scalar};
pub use law::LawMethod;
pub use pair::{Pairing, Sides, object_count, unshare};
pub use prune::{Made, Orphans, Pruner};
pub use schema::{Constant, Kind, Recipe, Schema, units, utf8};
pub use stub::{Answer, Stub, StubMethod};
