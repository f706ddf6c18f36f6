//! `instrument`, `serve` and `bridge`, as users and afl-fuzz call them.

mod afl;
mod bridge;
mod instrument;
mod original;
mod scripts;
mod server;
mod support;
