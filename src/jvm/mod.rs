//! Child JVMs that run the agent: finding a JDK, starting them, and talking to them.
//!
//! A JVM never outlives this process, and only the JVM that was started is ever talked to. Nothing
//! here knows what a JVM is for: the compiler, the workers and the others bring their own messages.

mod child;
mod guard;
mod jdk;
mod launcher;
mod locale;
mod message;
mod names;
mod option_files;
mod port;
mod private;
mod wire;

pub use child::{Jvm, Killed};
pub use jdk::{Jdk, jdk_refusal};
pub use launcher::{
    AWAIT_DEBUGGER, Launcher, MOST_STARTS, OPTION_VARIABLES, Placement, QUICK_JIT, despite_kills,
    no_room, serial_collector,
};
pub use locale::avoid_ascii_locale;
pub use message::Field;
pub(crate) use message::{message, shared_constants, shared_enum};
pub use names::Names;
pub use port::Port;
pub use private::PrivateFolder;
pub use wire::{Reply, Request};
