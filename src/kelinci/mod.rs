//! What stands in for Kelinci: its protocol, its bridge to AFL, and its instrumentor.

mod afl_map;
mod bridge;
mod client;
mod fleet;
mod fork_server;
mod instrument;
mod output;
mod precondition;
mod protocol;

pub use bridge::{Bridge, Outcome};
pub use client::Client;
pub use fleet::keep_serving;
pub use fork_server::ForkServer;
pub use instrument::instrument;
pub use output::{LAUNCHER_CLASS, holds_server};
pub use precondition::Precondition;
pub use protocol::{DEFAULT_PORT, Run, Status};
#[cfg(any(test, fuzzing))]
pub use protocol::{Reply, parse_reply};
