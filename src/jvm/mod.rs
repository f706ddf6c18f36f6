//! Child JVMs that run the agent: finding a JDK, starting them, and talking to them.

mod child;
mod guard;
mod jdk;
mod wire;

pub use child::{AWAIT_DEBUGGER, Jvm, Launcher, serial_collector};
pub use guard::guard_options;
pub use jdk::Jdk;
pub use wire::{Reply, Request};
