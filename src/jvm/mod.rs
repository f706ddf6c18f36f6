//! Child JVMs that run the agent: finding a JDK, starting them, and talking to them.

mod child;
mod jdk;
mod wire;

pub use child::{Jvm, Launcher, serial_collector};
pub use jdk::Jdk;
pub use wire::{Reply, Request};

/// The options that put a JVM under the guard on side effects.
pub fn guard_options() -> Vec<String> {
    Vec::new()
}
