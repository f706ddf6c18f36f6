//! Child JVMs that run the agent: finding a JDK, starting them, and talking to them.

mod child;
mod guard;
mod jdk;
mod launcher;
mod locale;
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
pub use locale::allow_any_name;
pub use port::Port;
pub use private::PrivateFolder;
pub use wire::{Reply, Request};
