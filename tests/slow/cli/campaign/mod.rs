//! Engines, workers and nodes, and what they store.

pub mod connect;
mod debug_log;
pub mod drivers;
mod external;
mod fuzz_tests;
mod guard;
mod nodes;
pub mod output;
mod resume;
mod servers;
mod survival;
mod workers;
