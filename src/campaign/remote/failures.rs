//! What a server's run shows: something new, a crash or a hang.

use super::{Remote, State};
use crate::campaign::Event;
use crate::finding::{Finding, FindingKind};
use crate::hash::stable_hash;
use crate::input::{Input, Oracle, shrink};
use crate::interrupt;
use crate::kelinci::{Client, Run, Status};
use crate::note::NoteKind;
use crate::sync::lock;
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

const LONGEST_SHRINK: Duration = Duration::from_secs(10);

/// An error says that the server is gone.
pub fn run_once(client: &mut Client, input: &Input, timeout: Duration) -> Result<Run> {
    let (bytes, started): (Vec<_>, _) = (input.bytes().collect(), Instant::now());
    let run = client.run(&bytes, || started.elapsed() < timeout && !interrupt::requested())?;
    // A frozen server, or one that is cut off, must not pass for a hang.
    let is_mute = run.status == Status::Timeout && run.hits.is_empty() && client.is_extended();
    ensure!(!is_mute, "the server at {} has stopped answering", client.name());
    Ok(run)
}

impl Remote<'_> {
    /// Tells whether the input is worth mutating. A server names no line, so, as in AFL, a failure
    /// is new if it reaches a place in the map that no other of its kind has.
    pub(super) fn examine(
        &self,
        client: &mut Client,
        input: &Input,
        run: &Run,
        took: Duration,
    ) -> Result<bool> {
        let mut state = lock(&self.state);
        let State { passing, crashing, timing_out, progress, .. } = &mut *state;
        let seen = match run.status {
            Status::Ok => passing,
            Status::Crash => crashing,
            Status::Timeout => timing_out,
        };
        // The mark tells the first of a kind, even if its map is empty.
        let (places, buckets) = seen.add(&[&run.hits[..], &[(0, 1)]].concat());
        progress.features += buckets;
        drop(state);
        match run.status {
            Status::Ok => return Ok(buckets > 0),
            _ if places.is_empty() || interrupt::requested() => {}
            Status::Crash => self.confirm_crash(client, input, &places)?,
            Status::Timeout if took >= self.settings.timeout => {
                let timeout = humantime::format_duration(self.settings.timeout);
                let message = format!("hang: the call does not end within {timeout}");
                self.record(FindingKind::Hang, &message, input)?;
            }
            Status::Timeout => {
                let message = "the server gave this input up before --timeout";
                self.note(NoteKind::Slow, message, Some(input));
            }
        }
        // If every input crashes so far, the way on leads through those.
        Ok(run.status == Status::Crash && !places.is_empty())
    }

    fn confirm_crash(&self, client: &mut Client, input: &Input, places: &[u16]) -> Result<()> {
        let (timeout, started) = (self.settings.timeout, Instant::now());
        let mut oracle = StillCrashes { client, places, timeout, started, is_lost: false };
        if oracle.first_failing(std::slice::from_ref(input))?.is_some() {
            let shrunk = shrink(&self.unit.table, input.clone(), &mut oracle)?;
            self.record(FindingKind::Exception, "the server reports a crash", &shrunk)?;
        } else if oracle.is_lost {
            let mut state = lock(&self.state);
            state.crashing.forget(places);
            state.search.offer(vec![input.clone()]);
        } else {
            let message = "this input crashed, but not in the same way a second time";
            self.note(NoteKind::Flaky, message, Some(input));
        }
        Ok(())
    }

    fn record(&self, kind: FindingKind, message: &str, input: &Input) -> Result<()> {
        let java = self.java(input);
        let mut finding = Finding {
            sides: None,
            input: None,
            id: format!("{:06x}", stable_hash(&java.concat()) >> 8),
            kind,
            target: self.name.clone(),
            location: self.location(),
            message: message.to_owned(),
            source_line: None,
            java,
            values: Vec::new(),
        };
        let mut state = lock(&self.state);
        if state.findings.iter().all(|known| known.java != finding.java) {
            self.store.save_finding(self.unit, &mut finding, input)?;
            let _ = self.events.send(Event::Found(vec![finding.clone()]));
            state.findings.push(finding);
        }
        Ok(())
    }
}

struct StillCrashes<'a> {
    client: &'a mut Client,
    /// What was new about the crash. An input that loses those places has slid to another.
    places: &'a [u16],
    timeout: Duration,
    started: Instant,
    is_lost: bool,
}

impl Oracle for StillCrashes<'_> {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            let Ok(run) = run_once(self.client, candidate, self.timeout) else {
                self.is_lost = true;
                break;
            };
            let is_hit = |place: &u16| *place == 0 || run.hits.iter().any(|hit| hit.0 == *place);
            if run.status == Status::Crash && self.places.iter().all(is_hit) {
                return Ok(Some(candidate.clone()));
            } else if !self.has_patience() {
                break;
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SHRINK && !self.is_lost && !interrupt::requested()
    }
}
