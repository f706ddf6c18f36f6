//! Kelinci's messages, and our extension of them. `docs/interop/kelinci.md` describes both.
//!
//! This file has no I/O. Kelinci's server sends its whole 64 KiB map and closes the connection. Ours
//! sends only the entries that were hit, and keeps the connection.

use anyhow::{Result, bail, ensure};
use byteorder::{ByteOrder, LittleEndian, ReadBytesExt};

pub const DEFAULT_PORT: u16 = 7007;
pub const MAP_SIZE: usize = 1 << 16;

/// The same as in the agent's `kelinci/Request.java`.
pub const LARGEST_INPUT: usize = 16 << 20;

/// The request's mode. Kelinci's server treats every mode but 1 as "the input's bytes follow", so it
/// does no harm to ask any server for the extension.
const EXTENDED_CONTENTS: u8 = 2;

/// Set in the status by a server that sends a sparse map and keeps the connection.
const SPARSE: u8 = 0x80;
const SPARSE_ENTRY_BYTES: usize = 3;

const QUEUE_FULL: u8 = 3;
const ERROR: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    Timeout,
    Crash,
}

/// What one input did.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: Status,
    /// The index and the count of each entry of the map that is not zero, by index.
    pub hits: Vec<(u16, u8)>,
}

impl Run {
    /// An entry that counts as hit by every run, so that even a run with an empty map leaves a trace.
    pub const ALWAYS_HIT: (u16, u8) = (0, 1);

    pub fn has_hit(&self, entry: u16) -> bool {
        entry == Self::ALWAYS_HIT.0 || self.hits.iter().any(|hit| hit.0 == entry)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Ran {
        run: Run,
        stays_open: bool,
    },
    /// The input did not run, for this reason. Asking again may help.
    Refused(&'static str),
}

/// Send it in one write: Kelinci's server takes bytes that have not yet arrived for zeros.
pub fn request(input: &[u8]) -> Vec<u8> {
    [&[EXTENDED_CONTENTS][..], &(input.len() as u32).to_le_bytes(), input].concat()
}

/// None if more bytes are needed.
pub fn parse_reply(mut bytes: &[u8]) -> Result<Option<Reply>> {
    let Ok(first) = bytes.read_u8() else { return Ok(None) };
    let status = match first & !SPARSE {
        0 => Status::Ok,
        1 => Status::Timeout,
        2 => Status::Crash,
        QUEUE_FULL => return Ok(Some(Reply::Refused("its queue is full"))),
        ERROR => return Ok(Some(Reply::Refused("it could not read the request"))),
        _ => bail!("its reply starts with the unknown status {first}"),
    };
    let stays_open = first & SPARSE != 0;
    let hits = if stays_open { sparse_hits(bytes)? } else { dense_hits(bytes) };
    Ok(hits.map(|hits| Reply::Ran { run: Run { status, hits }, stays_open }))
}

fn dense_hits(bytes: &[u8]) -> Option<Vec<(u16, u8)>> {
    let entries = (0..=u16::MAX).zip(bytes.get(..MAP_SIZE)?.iter().copied());
    Some(entries.filter(|&(_, count)| count != 0).collect())
}

fn sparse_hits(mut bytes: &[u8]) -> Result<Option<Vec<(u16, u8)>>> {
    let Ok(count) = bytes.read_u32::<LittleEndian>() else { return Ok(None) };
    ensure!(count as usize <= MAP_SIZE, "its reply announces {count} entries of the map");
    let entries = bytes.get(..count as usize * SPARSE_ENTRY_BYTES);
    let hit = |entry: &[u8]| (LittleEndian::read_u16(entry), entry[2]);
    Ok(entries.map(|entries| entries.chunks(SPARSE_ENTRY_BYTES).map(hit).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_reply_give_the_same_run_once_they_are_whole() {
        let mut dense = vec![0; 1 + MAP_SIZE];
        (dense[0], dense[1 + 258], dense[MAP_SIZE]) = (2, 7, 255);
        let sparse = vec![0x82, 2, 0, 0, 0, 2, 1, 7, 255, 255, 255];
        for (bytes, stays_open) in [(dense, false), (sparse, true)] {
            let run = Run { status: Status::Crash, hits: vec![(258, 7), (65535, 255)] };
            assert_eq!(parse_reply(&bytes).unwrap(), Some(Reply::Ran { run, stays_open }));
            assert!((0..bytes.len()).all(|end| parse_reply(&bytes[..end]).unwrap().is_none()));
        }
    }

    #[test]
    fn a_reply_in_another_protocol_is_an_error() {
        assert!(parse_reply(b"HTTP/1.1 400").is_err());
        assert!(parse_reply(&[0x80, 255, 255, 255, 255]).is_err());
    }

    #[test]
    fn the_server_has_the_same_limit_on_inputs() {
        let java = include_str!("../../java-agent/src/main/java/jmlfuzz/kelinci/Request.java");
        assert!(java.contains(&format!("LARGEST_INPUT = {} << 20;", LARGEST_INPUT >> 20)));
    }
}
