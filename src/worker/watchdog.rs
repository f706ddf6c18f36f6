//! Decides how long to wait for a batch. Step budgets stop most endless loops inside the JVM, so this
//! is for what takes no steps: a sleep, a deadlock, or a loop in the JDK.

use super::memory::SharedMemory;
use super::request::must_stop;
use crate::interrupt;
use std::time::{Duration, Instant};

/// After this long on one input the agent is asked to give it up, which saves a restart.
pub const ABANDON_AFTER: Duration = Duration::from_secs(1);

/// Before an input's first call, its classes may be building their tables.
pub const TIME_TO_INITIALISE: Duration = Duration::from_secs(10);

/// How long one input may take before its JVM is killed.
#[derive(Clone, Copy)]
pub struct Patience {
    pub in_a_call: Duration,
    before_the_first_call: Duration,
}

impl Patience {
    pub fn new(in_a_call: Duration) -> Self {
        Self { in_a_call, before_the_first_call: in_a_call.max(TIME_TO_INITIALISE) }
    }

    /// For when the longer wait has been in vain. An initialiser that hangs would otherwise cost
    /// that wait in every new JVM.
    pub fn stop_allowing_for_initialisers(&mut self) {
        self.before_the_first_call = self.in_a_call;
    }
}

/// How far a batch has come. Any change starts the watchdog's clock again.
#[derive(Clone, Copy, PartialEq)]
struct Stage {
    running: Option<usize>,
    is_calling: bool,
    /// Adding probes to a large library takes seconds, and would do so again in the next JVM.
    loadings: i32,
    set_ups: i32,
}

pub struct Watchdog<'a> {
    memory: &'a SharedMemory,
    patience: Patience,
    stop_at: Option<Instant>,
    /// The stage that was last seen, and since when.
    watched: Option<(Stage, Instant)>,
    pub gave_up: bool,
}

impl<'a> Watchdog<'a> {
    pub fn new(memory: &'a SharedMemory, patience: Patience, stop_at: Option<Instant>) -> Self {
        Self { memory, patience, stop_at, watched: None, gave_up: false }
    }

    /// For time that was not the input's, such as the time that an external checker took.
    pub fn restart_clock(&mut self) {
        self.watched = None;
        self.keeps_waiting();
    }

    /// Looks at the batch, asks the agent to stop or to give an input up if that is due, and tells
    /// whether the JVM may go on.
    pub fn keeps_waiting(&mut self) -> bool {
        let (now, running) = (Instant::now(), self.memory.running());
        let is_calling = self.memory.calls_started() > 0;
        let (loadings, set_ups) = (self.memory.loadings(), self.memory.set_ups());
        let stage = Stage { running, is_calling, loadings, set_ups };
        let since = self.watched.filter(|&(seen, _)| seen == stage).map_or(now, |(_, since)| since);
        self.watched = Some((stage, since));
        if must_stop(self.stop_at) {
            self.memory.request_stop();
        }
        let waited = now - since;
        if let Some(index) = running.filter(|_| waited >= ABANDON_AFTER) {
            self.memory.request_abandon(index);
        }
        // In these cases the input cannot become a finding, so there is no reason to wait it out.
        let is_moot = interrupt::requested() || self.memory.is_blocked();
        let Patience { in_a_call, before_the_first_call } = self.patience;
        let patience = if is_calling { in_a_call } else { before_the_first_call };
        self.gave_up = waited >= patience || (is_moot && waited >= ABANDON_AFTER);
        !self.gave_up
    }
}
