//! Counts the servers that are up, so that a campaign does not wait for ever once all have gone.

use crate::sync::lock;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The campaign gives up once all servers have been down for this long.
const LONGEST_DESERTION: Duration = Duration::from_secs(30);

pub struct Attendance(Mutex<State>);

struct State {
    servers_up: usize,
    last_lost_at: Instant,
    /// The error with which the campaign has given up, if it has.
    desertion: Option<anyhow::Error>,
    last_error: Option<anyhow::Error>,
}

impl Attendance {
    pub fn of(servers_up: usize) -> Self {
        Self(
            State { servers_up, last_lost_at: Instant::now(), desertion: None, last_error: None }
                .into(),
        )
    }

    /// A server has failed to answer, for the first time or once more.
    pub fn missed(&self, was_up: bool, error: anyhow::Error) {
        let mut state = lock(&self.0);
        state.last_error = Some(error);
        if was_up {
            (state.servers_up, state.last_lost_at) = (state.servers_up - 1, Instant::now());
        }
    }

    pub fn came_back(&self) {
        lock(&self.0).servers_up += 1;
    }

    /// Whether the campaign should give up. Once the time is up, there is no waiting for servers.
    pub fn is_deserted(&self, is_out_of_time: bool) -> bool {
        let state = &mut *lock(&self.0);
        let has_waited = || is_out_of_time || state.last_lost_at.elapsed() >= LONGEST_DESERTION;
        if state.desertion.is_none() && state.servers_up == 0 && has_waited() {
            state.desertion = state.last_error.take();
        }
        state.desertion.is_some()
    }

    pub fn desertion(&self) -> Option<anyhow::Error> {
        lock(&self.0).desertion.take()
    }
}
