//! One file for each command, with the arguments that are its own and a function that runs it.

pub mod accept;
pub mod bridge;
pub mod diff;
pub mod dismiss;
pub mod doctor;
pub mod explain;
pub mod grammar;
pub mod instrument;
pub mod junit;
pub mod list;
pub mod manual;
pub mod merge;
pub mod mutate;
pub mod replay;
pub mod report;
pub mod run;
pub mod runrac;
pub mod serve;
pub mod status;
pub mod suggest;
