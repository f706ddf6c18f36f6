//! The engines: the three ways to run inputs, behind the one interface that the campaign loop needs.
//!
//! | Engine | Runs inputs in | Guided by | Two failures are one finding if they have |
//! |---|---|---|---|
//! | [`jvm`] | worker JVMs, in batches | coverage and contracts | the same kind and line |
//! | [`command`] | a process each | nothing | the same ending, and alike output |
//! | [`kelinci`] | servers, over TCP | AFL's map | no map entry that tells them apart |
//!
//! An engine confirms each failure by running its input again, before the ledger hears of it.

pub mod command;
pub mod jvm;
pub mod kelinci;

use super::Results;
use super::meter::{Meter, QuietLimit};
use super::recall::Replay;
use crate::input::{Callable, Form};
use crate::java::MethodId;
use crate::project::Unit;
use crate::store::OpenFinding;
use anyhow::Result;
use std::sync::Arc;

/// The part of an engine that all its lanes share.
pub trait Engine: Sync {
    /// True if the first input that shows a failure decides the finding's id. No lane may then search
    /// before the earlier findings have been replayed, or one of them might get a new id.
    const RECALLS_BEFORE_ANY_SEARCH: bool = false;

    fn lanes(&self) -> usize;

    /// None for an engine that tells by itself when more search is futile.
    fn quiet_limit(&self) -> Option<QuietLimit>;

    /// Called on the thread that will run the lane.
    fn open_lane<'l>(&'l self, number: usize, meter: &'l Meter<'l>) -> Result<impl Lane>;

    /// What only the engine knows once all lanes have ended: targets, coverage, and notes on both.
    fn conclude(&self) -> Result<Results>;
}

/// One thread's share of a campaign.
pub trait Lane {
    /// False leaves the earlier findings to other lanes, as when this lane's servers are down.
    fn can_replay(&self) -> bool {
        true
    }

    /// Runs the input of an earlier finding, and triages its failures like any others.
    fn replay(&mut self, earlier: &OpenFinding) -> Result<Replay>;

    /// Runs some inputs, triages their failures, and tells the meter. The loop tests the limits
    /// between calls.
    fn search(&mut self) -> Result<Step>;

    /// Completes the runs that are under way, and the triage that was put off.
    fn finish(&mut self) -> Result<()>;
}

pub enum Step {
    Searched,
    /// Other lanes have all that there is to do at the moment.
    Idle,
    /// There is nothing left to do, now or later.
    Exhausted,
}

/// A unit whose one call takes bytes. It lets the inputs of a command or a server be stored, mutated
/// and shrunk like those of a driver.
pub fn unit_of_bytes(name: &str, max_len: usize) -> Unit {
    let mut driver =
        Callable::driver(MethodId { class: 0, index: 0 }, Form::MAIN, "Driver", "main");
    driver.operand_names = vec!["the input".to_owned()];
    Unit::of_driver(name, Arc::new(driver), max_len)
}
