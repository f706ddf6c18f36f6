//! Takes inputs from AFL, checks them, runs them on a server, and fills AFL's map.

use super::afl_map::AflMap;
use super::precondition::Validity;
use super::protocol::LARGEST_INPUT;
use super::{Client, ForkServer, Precondition, Status, runtime};
use crate::error::setup_error;
use anyhow::Result;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;
use tokio::runtime::Runtime;

/// How often a wait for the server is broken off, to see whether AFL has timed the run out.
const TICK: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The precondition was false, so the program never ran.
    Invalid,
    Ran(Status),
}

pub struct Bridge {
    client: Client,
    runtime: Runtime,
    /// The input's file. None for the standard input.
    file: Option<PathBuf>,
    precondition: Option<Precondition>,
    map: Option<AflMap>,
}

impl Bridge {
    /// Fails if no server listens there.
    pub fn connect(
        host: &str,
        port: u16,
        file: Option<PathBuf>,
        precondition: Option<Precondition>,
    ) -> Result<Self> {
        let (runtime, mut client) = (runtime()?, Client::new(host, port, TICK)?);
        runtime.block_on(client.connect())?;
        Ok(Self { client, runtime, file, precondition, map: AflMap::attach()? })
    }

    /// Runs inputs until AFL has gone.
    pub fn serve(&mut self, mut afl: ForkServer) -> Result<()> {
        afl.greet()?;
        while afl.start_run()? {
            let status = match self.run(|| afl.run_is_wanted())? {
                Outcome::Invalid => Status::Ok,
                Outcome::Ran(status) => status,
            };
            afl.end_run(status)?;
        }
        Ok(())
    }

    /// Runs one input: for a person, or for an AFL tool without a fork server.
    pub fn run_once(&mut self) -> Result<Outcome> {
        let outcome = self.run(|| true)?;
        if outcome == Outcome::Ran(Status::Timeout) && self.map.is_some() {
            // AFL sees a hang only when it has to kill its target.
            loop {
                thread::park();
            }
        }
        Ok(outcome)
    }

    /// All invalid inputs leave the same map, so AFL keeps at most one of them.
    fn run(&mut self, mut keep_waiting: impl FnMut() -> bool) -> Result<Outcome> {
        let input = self.read_input()?;
        let validity = self.precondition.as_mut().map(|check| check.check(&mut keep_waiting));
        let (outcome, hits) = match validity.transpose()? {
            Some(Validity::Invalid) => (Outcome::Invalid, Vec::new()),
            Some(Validity::GivenUp) => (Outcome::Ran(Status::Timeout), Vec::new()),
            Some(Validity::Valid) | None => {
                let run = self.runtime.block_on(self.client.run(&input, keep_waiting))?;
                (Outcome::Ran(run.status), run.hits)
            }
        };
        if let Some(map) = &mut self.map {
            map.record(&hits);
        }
        Ok(outcome)
    }

    /// AFL makes the file anew for each run, and rewinds the standard input itself.
    fn read_input(&self) -> Result<Vec<u8>> {
        // One byte more than the limit, for the client to refuse.
        let most = LARGEST_INPUT as u64 + 1;
        let mut input = Vec::with_capacity(1 << 12);
        let read = match &self.file {
            Some(path) => File::open(path).and_then(|file| file.take(most).read_to_end(&mut input)),
            None => io::stdin().take(most).read_to_end(&mut input),
        };
        read.map(|_| input).map_err(|error| {
            let name = self.file.as_ref().map_or("the input".into(), |path| path.to_string_lossy());
            setup_error(format!("cannot read {name}: {error}"), "name a file, or @@ under afl-fuzz")
        })
    }
}
