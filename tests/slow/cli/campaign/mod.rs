//! Engines, workers and nodes, and what they store.

pub mod connect;
pub mod drivers;
mod external;
mod guard;
mod nodes;
pub mod output;
mod resume;
mod survival;
mod workers;
