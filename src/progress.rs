//! What a command is busy with, for a user who waits.
//!
//! Any code that may take seconds holds a [`Step`] meanwhile. This module only keeps the list of
//! those steps, and `report::ticker` shows it.

use crate::sync::lock;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

static UNDER_WAY: Mutex<Vec<Activity>> = Mutex::new(Vec::new());
static STEPS_BEGUN: AtomicU64 = AtomicU64::new(0);

/// A step, as it is at one moment.
#[derive(Clone)]
pub struct Activity {
    pub id: u64,
    /// It may hold text from the program, and is not escaped yet.
    pub text: String,
    pub since: Instant,
    /// How many of its parts are done, and how many there are.
    pub parts: Option<(usize, usize)>,
}

/// A step is under way until this is dropped.
#[must_use = "the step ends when this is dropped"]
pub struct Step(u64);

/// Begins a step. The text says what is going on, as in "Counting branches".
pub fn step(text: impl Into<String>) -> Step {
    let id = STEPS_BEGUN.fetch_add(1, Relaxed);
    lock(&UNDER_WAY).push(Activity { id, text: text.into(), since: Instant::now(), parts: None });
    Step(id)
}

/// The steps of all threads, the oldest first.
pub fn under_way() -> Vec<Activity> {
    lock(&UNDER_WAY).clone()
}

impl Step {
    /// Says how far a step with several parts has come.
    pub fn count(&self, done: usize, all: usize) {
        if let Some(own) = lock(&UNDER_WAY).iter_mut().find(|each| each.id == self.0) {
            own.parts = Some((done, all));
        }
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        lock(&UNDER_WAY).retain(|each| each.id != self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_listed_with_its_count_until_it_is_dropped() {
        let listed = || under_way().into_iter().find(|each| each.text == "Sorting socks");
        let sorting = step("Sorting socks");
        sorting.count(3, 8);
        assert_eq!(listed().unwrap().parts, Some((3, 8)));
        drop(sorting);
        assert!(listed().is_none());
    }
}
