//! Stands in for Kelinci, the tool that lets AFL fuzz Java through a server inside the program's JVM.
//!
//! `protocol` and `client` speak to such a server, for `run --connect` and for `bridge`, which is what
//! afl-fuzz takes for its target. `instrument` and `fleet` make and start our own servers. Everything
//! here also works with the original Kelinci and with every AFL since 2.52b.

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
pub use client::{Client, runtime};
pub use fleet::keep_serving;
pub use fork_server::ForkServer;
pub use instrument::instrument;
pub use output::{LAUNCHER_CLASS, holds_server};
pub use precondition::Precondition;
pub use protocol::{DEFAULT_PORT, Run, Status};
#[cfg(any(test, fuzzing))]
pub use protocol::{Reply, parse_reply};
