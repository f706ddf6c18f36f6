//! The loopback port at which a child JVM reports, and proves to be the one that was started.

use super::Request;
use crate::error::setup_error;
use anyhow::Result;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

/// Any local process can connect. When more than this many have connected and said nothing, the
/// oldest is dropped.
const MOST_STRANGERS: usize = 64;

pub struct Port(TcpListener);

impl Port {
    /// The number 0 takes any free port.
    pub fn open(number: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, number));
        let listener = listener.and_then(|it| it.set_nonblocking(true).map(|()| it));
        listener.map(Self).map_err(|error| match number {
            0 => setup_error(
                format!("cannot listen on the loopback address: {error}"),
                "bring the loopback interface up",
            ),
            _ => setup_error(
                format!("cannot listen on port {number} of the loopback address: {error}"),
                "choose another --base-port, or leave it out to get free ports",
            ),
        })
    }

    pub fn number(&self) -> io::Result<u16> {
        Ok(self.0.local_addr()?.port())
    }

    /// Starts to wait for one JVM, with a new secret that only this JVM will be told.
    pub(super) fn handshake(&self) -> io::Result<Handshake<'_>> {
        let mut bytes = [0; 16];
        File::open("/dev/urandom")?.read_exact(&mut bytes)?;
        let secret = format!("{:032x}", u128::from_le_bytes(bytes));
        let greeting = Request::new().text(&secret).framed().to_vec();
        Ok(Handshake { listener: &self.0, secret, greeting, callers: VecDeque::new() })
    }
}

pub(super) struct Handshake<'a> {
    listener: &'a TcpListener,
    /// Thirty-two hexadecimal digits.
    pub secret: String,
    greeting: Vec<u8>,
    callers: VecDeque<TcpStream>,
}

impl Handshake<'_> {
    /// The connection that has given the secret, if any has yet. This never blocks, so a silent
    /// connection delays no other.
    pub fn admit(&mut self) -> io::Result<Option<TcpStream>> {
        if let Ok((caller, _)) = self.listener.accept() {
            caller.set_nonblocking(true)?;
            self.callers.push_front(caller);
            self.callers.truncate(MOST_STRANGERS);
        }
        let mut said = vec![0; self.greeting.len()];
        for _ in 0..self.callers.len() {
            let Some(mut caller) = self.callers.pop_front() else { break };
            match caller.peek(&mut said) {
                Ok(length) if length == said.len() && said == self.greeting => {
                    caller.read_exact(&mut said)?;
                    caller.set_nonblocking(false)?;
                    return Ok(Some(caller));
                }
                Ok(length) if (1..said.len()).contains(&length) => self.callers.push_back(caller),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.callers.push_back(caller);
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn only_the_secret_gets_in_however_many_strangers_wait() {
        let port = Port::open(0).unwrap();
        let (earlier, mut handshake) =
            (port.handshake().unwrap().greeting, port.handshake().unwrap());
        let call = |words: &[u8]| {
            let mut stream = TcpStream::connect(port.0.local_addr().unwrap()).unwrap();
            stream.write_all(words).unwrap();
            stream
        };
        let mut strangers = vec![call(&earlier), call(&[0xff; 4])];
        strangers.extend((0..MOST_STRANGERS + 5).map(|_| call(&[])));
        assert!((0..2 * strangers.len()).all(|_| handshake.admit().unwrap().is_none()));
        let child = call(&handshake.greeting);
        let admitted =
            std::iter::repeat_with(|| handshake.admit().unwrap()).flatten().next().unwrap();
        assert_eq!(admitted.peer_addr().unwrap(), child.local_addr().unwrap());
    }
}
