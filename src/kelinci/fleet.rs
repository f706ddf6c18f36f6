//! `serve -j`: several servers, each in a JVM of its own,
//! since runs in one JVM would share static state.

use crate::error::setup_error;
use crate::{child, interrupt};
use anyhow::{Context, Result};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{io, thread};

const PAUSE: Duration = Duration::from_millis(250);

/// The exit statuses of a server that refuses its set-up, and of a JVM that cannot start.
const SETUP_STATUSES: [i32; 2] = [2, 1];

/// Those statuses mean a refusal only within this many pauses of the start. Later, the program under
/// test may have ended the JVM with them.
const PAUSES_TO_START: u32 = 20;

struct Server {
    port: u16,
    jvm: Child,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.jvm.kill();
        let _ = self.jvm.wait();
    }
}

/// Runs until it is interrupted. A server that ends is started again on its port.
pub fn keep_serving(
    ports: &[u16],
    command: impl Fn(u16) -> Command,
    warn: impl Fn(&str),
) -> Result<()> {
    let start = |port| {
        let mut command = command(port);
        command.stdin(Stdio::null()).process_group(0);
        child::spawn(command).map(|jvm| Server { port, jvm }).context("cannot start a server")
    };
    let mut servers = chosen(ports)?.into_iter().map(start).collect::<Result<Vec<_>>>()?;
    for pauses in (0..).take_while(|_: &u64| !interrupt::requested()) {
        for server in &mut servers {
            let (port, Some(status)) = (server.port, server.jvm.try_wait()?) else { continue };
            let is_refusal = status.code().is_some_and(|code| SETUP_STATUSES.contains(&code));
            if is_refusal && pauses < PAUSES_TO_START.into() {
                let cause = format!("the server for port {port} did not start");
                return Err(setup_error(cause, "its own message is above"));
            }
            warn(&format!("the server on port {port} has ended ({status}), and is started again"));
            *server = start(port)?;
        }
        thread::sleep(PAUSE);
    }
    Ok(())
}

/// Free ports are chosen here, so that a server which is started again keeps its own.
fn chosen(ports: &[u16]) -> io::Result<Vec<u16>> {
    let mut held = Vec::new();
    let choose = |&port: &u16| {
        if port > 0 {
            return Ok(port);
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let free = listener.local_addr()?.port();
        held.push(listener);
        Ok(free)
    };
    ports.iter().map(choose).collect()
}
