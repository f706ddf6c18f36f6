//! One lane's servers, and the tokio runtime on which the lane waits for all of them at once.
//!
//! A server is either idle or inside exactly one job, which gives it back with its outcome. Jobs
//! share nothing, and make progress only while the lane waits in [`Pool::next_outcome`].

use super::Address;
use super::crash::{Confirmation, Crash};
use crate::input::Input;
use crate::interrupt;
use crate::kelinci::{self, Client, Run, Status};
use crate::project::Unit;
use anyhow::{Result, ensure};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;
use tokio::task::{JoinError, JoinSet};

/// How often a wait for a server is broken off, to look at the clock and for Ctrl-C.
const TICK: Duration = Duration::from_millis(25);

const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub struct Server {
    pub client: Client,
    pub is_down: bool,
    timeout: Duration,
}

pub enum Outcome {
    Connected,
    /// The server is gone. The input is the one that it was given, if any.
    Lost(anyhow::Error, Option<Input>),
    Ran(Attempt),
    Confirmed(Crash, Confirmation),
}

pub struct Attempt {
    pub input: Input,
    pub run: Run,
    /// Whether the run had the whole of `--timeout`. A server may give up earlier by itself.
    pub had_whole_timeout: bool,
}

pub struct Pool {
    idle: VecDeque<Server>,
    jobs: JoinSet<(Server, Outcome)>,
    confirming: usize,
    /// The servers that did not answer at the start.
    pub absent: Vec<(Server, anyhow::Error)>,
    runtime: Runtime,
}

impl Server {
    /// An error means that the server is gone.
    pub async fn run(&mut self, input: &Input) -> Result<Run> {
        let (bytes, started) = (input.bytes().collect::<Vec<_>>(), Instant::now());
        let keep_waiting = || started.elapsed() < self.timeout && !interrupt::requested();
        let run = self.client.run(&bytes, keep_waiting).await?;
        // Our server sends a map even for a run that is given up. Without one it is frozen or cut
        // off, which must not pass for a hang of the program.
        let is_mute =
            run.status == Status::Timeout && run.hits.is_empty() && self.client.is_extended();
        ensure!(!is_mute, "the server at {} has stopped answering", self.client.name());
        Ok(run)
    }

    async fn attempt(mut self, input: Input) -> (Self, Outcome) {
        let started = Instant::now();
        let outcome = match self.run(&input).await {
            Ok(run) => Outcome::Ran(Attempt {
                input,
                run,
                had_whole_timeout: started.elapsed() >= self.timeout,
            }),
            Err(error) => Outcome::Lost(error, Some(input)),
        };
        (self, outcome)
    }

    async fn connect(mut self) -> (Self, Outcome) {
        if self.is_down {
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        let connected = self.client.connect().await;
        (self, connected.map_or_else(|error| Outcome::Lost(error, None), |()| Outcome::Connected))
    }
}

impl Pool {
    /// Shares the servers out among some pools, and connects to them. Fails if none answers.
    pub fn connect(
        addresses: &[Address],
        most_pools: usize,
        timeout: Duration,
    ) -> Result<Vec<Self>> {
        let count = most_pools.min(addresses.len());
        let pool = |first| {
            let own = addresses.iter().skip(first).step_by(count);
            let server = |Address { host, port }: &Address| {
                Ok(Server { client: Client::new(host, *port, TICK)?, is_down: false, timeout })
            };
            Self::new(own.map(server).collect::<Result<_>>()?)
        };
        let mut pools = (0..count).map(pool).collect::<Result<Vec<_>>>()?;
        if pools.iter().all(|pool| pool.idle.is_empty()) {
            return Err(pools[0].absent.swap_remove(0).1);
        }
        Ok(pools)
    }

    fn new(servers: Vec<Server>) -> Result<Self> {
        let runtime = kelinci::runtime()?;
        let connecting: Vec<_> =
            servers.into_iter().map(|it| runtime.spawn(it.connect())).collect();
        let (mut idle, mut absent) = (VecDeque::new(), Vec::new());
        for task in connecting {
            match runtime.block_on(task)? {
                (server, Outcome::Lost(error, _)) => absent.push((server, error)),
                (server, _) => idle.push_back(server),
            }
        }
        Ok(Self { idle, jobs: JoinSet::new(), confirming: 0, absent, runtime })
    }

    /// Sets the idle servers to work, as long as there are inputs, and waits for any job to end.
    /// None if no job is under way.
    pub fn next_outcome(
        &mut self,
        mut next_input: impl FnMut() -> Option<Input>,
    ) -> Option<(Server, Outcome)> {
        // Inside the runtime, starting a job needs no system call to wake the runtime.
        let joined = self.runtime.block_on(async {
            for server in std::mem::take(&mut self.idle) {
                // Connecting is a job of its own, so that no input is spent on a server that is down.
                if !server.client.is_connected() {
                    self.jobs.spawn(server.connect());
                } else if let Some(input) = next_input() {
                    self.jobs.spawn(server.attempt(input));
                } else {
                    self.idle.push_back(server);
                }
            }
            self.jobs.join_next().await
        })?;
        Some(self.end_job(joined))
    }

    /// Waits for any job to end, and starts none. None if no job is under way.
    pub fn wait(&mut self) -> Option<(Server, Outcome)> {
        let joined = self.runtime.block_on(self.jobs.join_next())?;
        Some(self.end_job(joined))
    }

    fn end_job(&mut self, joined: Result<(Server, Outcome), JoinError>) -> (Server, Outcome) {
        let ended = joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        self.confirming -= usize::from(matches!(ended, (_, Outcome::Confirmed(..))));
        ended
    }

    /// Runs one input on an idle server, and waits for it. None if all are down.
    pub fn run_now(&mut self, input: Input) -> Option<(Server, Outcome)> {
        let server = self.idle.remove(self.idle.iter().position(|server| !server.is_down)?)?;
        Some(self.runtime.block_on(server.attempt(input)))
    }

    /// The shrinker is blocking code, so this job gets a thread. The other servers go on meanwhile.
    pub fn confirm(&mut self, mut server: Server, crash: Crash, unit: Arc<Unit>) {
        let runtime = self.runtime.handle().clone();
        let job = move || {
            let run = |input: &Input| runtime.block_on(server.run(input)).ok();
            let confirmation = crash.confirm(&unit.table, run);
            (server, Outcome::Confirmed(crash, confirmation))
        };
        self.jobs.spawn_blocking_on(job, self.runtime.handle());
        self.confirming += 1;
    }

    pub fn put_back(&mut self, server: Server) {
        self.idle.push_back(server);
    }

    pub fn has_idle_server_up(&self) -> bool {
        self.idle.iter().any(|server| !server.is_down)
    }

    /// False while all servers are busy with triage, whose time does not count against `--time`.
    pub fn is_searching(&self) -> bool {
        self.idle.len() + self.jobs.len() > self.confirming
    }
}

impl Drop for Pool {
    /// After an error, a thread may still be shrinking, and needs the runtime until it has ended.
    fn drop(&mut self) {
        self.runtime.block_on(self.jobs.shutdown());
    }
}
