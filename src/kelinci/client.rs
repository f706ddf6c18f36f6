//! Runs inputs on a Kelinci server, the original or ours.
//!
//! The client is asynchronous, so that one thread can wait for hundreds of servers.

use super::protocol::{self, LARGEST_INPUT, MAP_SIZE, Reply};
use super::{Run, Status};
use crate::error::setup_error;
use anyhow::Result;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Runtime};
use tokio::time::{sleep, timeout};

/// For connecting, and for a write to make progress.
const PATIENCE: Duration = Duration::from_secs(10);

/// For the map of a run that was given up. Our server waits half a second for the run to unwind.
const LONGEST_STOP: Duration = Duration::from_secs(2);

/// A refused input is sent again as often as Kelinci's own client would.
const MOST_TRIES: u32 = 40;
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// A runtime for clients, which works only on the thread that waits on it.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_io().enable_time().build()
}

pub struct Client {
    /// The host and the port, for messages.
    name: String,
    addresses: Vec<SocketAddr>,
    /// How often a wait for a reply is broken off, to ask the caller whether to go on.
    tick: Duration,
    stream: Option<TcpStream>,
    /// Whether the server has shown that it speaks our extension of the protocol.
    extended: bool,
    received: Vec<u8>,
}

/// How a wait for a reply ended.
enum Wait {
    Reply(Reply),
    HungUp,
    GivenUp,
}

impl Client {
    /// Looks the host up, and does not connect yet.
    pub fn new(host: &str, port: u16, tick: Duration) -> Result<Self> {
        let addresses = (host, port).to_socket_addrs().map_err(|error| {
            setup_error(format!("cannot find the host {host}: {error}"), "check its name")
        })?;
        Ok(Self {
            name: format!("{host}:{port}"),
            addresses: addresses.collect(),
            tick,
            stream: None,
            extended: false,
            received: Vec::with_capacity(1 + MAP_SIZE),
        })
    }

    pub async fn connect(&mut self) -> Result<()> {
        self.stream = Some(self.open().await?);
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_connected(&self) -> bool {
        self.stream.is_some()
    }

    pub fn is_extended(&self) -> bool {
        self.extended
    }

    /// Runs one input, and connects first if need be. Once `keep_waiting` says no, the run is given
    /// up and counts as a timeout. A server that is gone is an error.
    pub async fn run(
        &mut self,
        input: &[u8],
        mut keep_waiting: impl FnMut() -> bool,
    ) -> Result<Run> {
        if input.len() > LARGEST_INPUT {
            let cause = format!("an input of {} bytes is too large to send", input.len());
            return Err(setup_error(cause, format!("keep to {} MiB", LARGEST_INPUT >> 20)));
        }
        let request = protocol::request(input);
        let mut reason = "";
        for _ in 0..MOST_TRIES {
            let mut stream = match self.stream.take() {
                Some(stream) => stream,
                None => self.open().await?,
            };
            self.received.clear();
            self.send(&mut stream, &request).await?;
            reason = match self.await_reply(&mut stream, &mut keep_waiting).await? {
                Wait::Reply(Reply::Ran { run, stays_open }) => {
                    self.extended = stays_open;
                    self.stream = stays_open.then_some(stream);
                    return Ok(run);
                }
                Wait::GivenUp => return self.give_up(stream).await,
                Wait::Reply(Reply::Refused(reason)) => reason,
                Wait::HungUp => "it hangs up without a reply",
            };
            sleep(RETRY_PAUSE).await;
        }
        Err(self.fault(reason))
    }

    async fn open(&self) -> Result<TcpStream> {
        let mut failure = io::Error::from(ErrorKind::AddrNotAvailable);
        for address in &self.addresses {
            match timeout(PATIENCE, TcpStream::connect(address)).await {
                Ok(Ok(stream)) => return Ok(stream.set_nodelay(true).map(|()| stream)?),
                Ok(Err(error)) => failure = error,
                Err(_) => failure = io::Error::new(ErrorKind::TimedOut, "connection timed out"),
            }
        }
        Err(setup_error(
            format!("no Kelinci server answers at {}: {failure}", self.name),
            "start one with `jmlfuzz serve`; if it was running, its output says why it ended",
        ))
    }

    async fn send(&self, stream: &mut TcpStream, mut request: &[u8]) -> Result<()> {
        while !request.is_empty() {
            match timeout(PATIENCE, stream.write(request)).await {
                Ok(Ok(written @ 1..)) => request = &request[written..],
                // The server has closed its end. The wait for its reply finds that, or its refusal.
                Ok(_) => break,
                Err(_) => return Err(self.fault("it reads no request")),
            }
        }
        Ok(())
    }

    async fn await_reply(
        &mut self,
        stream: &mut TcpStream,
        mut keep_waiting: impl FnMut() -> bool,
    ) -> Result<Wait> {
        loop {
            match timeout(self.tick, stream.read_buf(&mut self.received)).await {
                Ok(Ok(1..)) => {}
                Ok(_) => return Ok(Wait::HungUp),
                Err(_) if keep_waiting() => continue,
                Err(_) => return Ok(Wait::GivenUp),
            }
            let parsed = protocol::parse_reply(&self.received);
            if let Some(reply) = parsed.map_err(|error| self.fault(&error.to_string()))? {
                return Ok(Wait::Reply(reply));
            }
        }
    }

    /// Our server stops the run when the sending half closes, and still sends the map, by which
    /// hangs are told apart. Kelinci's server runs on until its own timeout.
    async fn give_up(&mut self, mut stream: TcpStream) -> Result<Run> {
        let mut hits = Vec::new();
        if self.extended && stream.shutdown().await.is_ok() {
            let started = Instant::now();
            let wait = self.await_reply(&mut stream, || started.elapsed() < LONGEST_STOP).await?;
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
