//! Runs inputs on a Kelinci server, the original or ours.

use super::protocol::{self, LARGEST_INPUT, MAP_SIZE, Reply};
use super::{Run, Status};
use crate::error::setup_error;
use anyhow::Result;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};

/// How often a wait for the server is broken off to ask whether to go on.
const TICK: Duration = Duration::from_millis(5);

/// For connecting, and for a write to make progress.
const PATIENCE: Duration = Duration::from_secs(10);

/// For the map of a run that was given up. Our server waits half a second for it to unwind.
const LONGEST_STOP: Duration = Duration::from_secs(2);

/// As Kelinci's own client does.
const MOST_TRIES: u32 = 40;
const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub struct Client {
    /// The host and the port, for messages.
    name: String,
    addresses: Vec<SocketAddr>,
    stream: Option<TcpStream>,
    /// Whether the server has shown that it speaks the extension.
    extended: bool,
    received: Vec<u8>,
    chunk: Vec<u8>,
}

/// How a wait for a reply ended.
enum Wait {
    Reply(Reply),
    HungUp,
    GivenUp,
}

impl Client {
    /// Fails if no server listens there.
    pub fn connect(host: &str, port: u16) -> Result<Self> {
        let mut client = Self::to(host, port)?;
        client.reach().map(|()| client)
    }

    /// Not yet connected.
    pub fn to(host: &str, port: u16) -> Result<Self> {
        let addresses = (host, port).to_socket_addrs().map_err(|error| {
            setup_error(format!("cannot find the host {host}: {error}"), "check its name")
        })?;
        Ok(Self {
            name: format!("{host}:{port}"),
            addresses: addresses.collect(),
            stream: None,
            extended: false,
            received: Vec::new(),
            chunk: vec![0; 1 + MAP_SIZE],
        })
    }

    /// Connects, unless it is connected.
    pub fn reach(&mut self) -> Result<()> {
        if self.stream.is_none() {
            self.stream = Some(self.open()?);
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_extended(&self) -> bool {
        self.extended
    }

    /// Runs one input, for as long as `keep_waiting` says; a run that is given up is a timeout.
    /// A server that is gone is an error.
    pub fn run(&mut self, input: &[u8], mut keep_waiting: impl FnMut() -> bool) -> Result<Run> {
        if input.len() > LARGEST_INPUT {
            let cause = format!("an input of {} bytes is too large to send", input.len());
            return Err(setup_error(cause, format!("keep to {} MiB", LARGEST_INPUT >> 20)));
        }
        let request = protocol::request(input);
        let mut reason = "";
        for _ in 0..MOST_TRIES {
            let mut stream = self.stream.take().map_or_else(|| self.open(), Ok)?;
            self.received.clear();
            // If the server has closed its end, the wait below finds that, or the refusal.
            let sent = stream.write_all(&request);
            if sent.is_err_and(|error| is_timeout(&error)) {
                return Err(self.fault("it reads no request"));
            }
            reason = match self.await_reply(&mut stream, &mut keep_waiting)? {
                Wait::Reply(Reply::Ran { run, stays_open }) => {
                    self.extended = stays_open;
                    self.stream = stays_open.then_some(stream);
                    return Ok(run);
                }
                Wait::GivenUp => return self.give_up(stream),
                Wait::Reply(Reply::Refused(reason)) => reason,
                Wait::HungUp => "it hangs up without a reply",
            };
            thread::sleep(RETRY_PAUSE);
        }
        Err(self.fault(reason))
    }

    fn open(&self) -> Result<TcpStream> {
        let mut failure = io::Error::from(ErrorKind::AddrNotAvailable);
        for address in &self.addresses {
            match TcpStream::connect_timeout(address, PATIENCE) {
                Ok(stream) => {
                    stream.set_nodelay(true)?;
                    stream.set_read_timeout(Some(TICK))?;
                    stream.set_write_timeout(Some(PATIENCE))?;
                    return Ok(stream);
                }
                Err(error) => failure = error,
            }
        }
        Err(setup_error(
            format!("no Kelinci server answers at {}: {failure}", self.name),
            "start one with `jmlfuzz serve`; if it was running, its output says why it ended",
        ))
    }

    fn await_reply(
        &mut self,
        stream: &mut TcpStream,
        mut keep_waiting: impl FnMut() -> bool,
    ) -> Result<Wait> {
        loop {
            match stream.read(&mut self.chunk) {
                Ok(length @ 1..) => self.received.extend_from_slice(&self.chunk[..length]),
                Err(error) if is_timeout(&error) && keep_waiting() => continue,
                Err(error) if is_timeout(&error) => return Ok(Wait::GivenUp),
                _ => return Ok(Wait::HungUp),
            }
            let parsed = protocol::parse_reply(&self.received);
            if let Some(reply) = parsed.map_err(|error| self.fault(&error.to_string()))? {
                return Ok(Wait::Reply(reply));
            }
        }
    }

    /// Our server stops the run when the sending half closes, and still sends the map, by which
    /// hangs are told apart. Kelinci's runs on until its own timeout.
    fn give_up(&mut self, mut stream: TcpStream) -> Result<Run> {
        let mut hits = Vec::new();
        if self.extended && stream.shutdown(Shutdown::Write).is_ok() {
            let started = Instant::now();
            let wait = self.await_reply(&mut stream, || started.elapsed() < LONGEST_STOP)?;
            if let Wait::Reply(Reply::Ran { run, .. }) = wait {
                hits = run.hits;
            }
        }
        Ok(Run { status: Status::Timeout, hits })
    }

    fn fault(&self, reason: &str) -> anyhow::Error {
        setup_error(
            format!("the server at {} runs no input: {reason}", self.name),
            "check that a Kelinci server has this port, and read its output",
        )
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}
