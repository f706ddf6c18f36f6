//! How lanes tell the user what happens. They only queue events, and one thread shows them, so a
//! slow terminal never holds up the search.

use super::Progress;
use crate::finding::Finding;
use crate::store::Record;
use crate::sync::lock;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// Follows a campaign while it runs.
pub trait Observer {
    fn progress(&mut self, progress: &Progress, findings: usize);
    /// The new findings of one batch. Several may share an input.
    fn found(&mut self, findings: &[Finding]);
    /// The input of an earlier finding no longer fails.
    fn fixed(&mut self, finding: &Record);
    /// A Kelinci server has gone away or come back.
    fn warn(&mut self, text: &str);
}

pub enum Event {
    Found(Vec<Finding>),
    Fixed(Box<Record>),
    Warning(String),
    LaneEnded,
}

pub struct Events {
    sender: Sender<Event>,
    receiver: Mutex<Receiver<Event>>,
}

impl Events {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver: receiver.into() }
    }

    pub fn send(&self, event: Event) {
        // This cannot fail, since the receiver lives as long as the sender.
        let _ = self.sender.send(event);
    }

    pub fn next_within(&self, patience: Duration) -> Option<Event> {
        lock(&self.receiver).recv_timeout(patience).ok()
    }
}
