//! What the targets in `fuzz/` call, to fuzz jmlfuzz's own readers. This module exists only under
//! cargo-fuzz and in tests.
//!
//! Each function takes any bytes, and panics if a reader breaks the promise in its comment.

#![expect(clippy::missing_panics_doc, reason = "a panic is how each of them reports")]

use crate::contract::{self, Layers};
use crate::input::{CallTable, Strings, samples};
use crate::java::Span;
use crate::jvm::Reply;
use crate::kelinci;
use crate::worker::{self, Batch, Bounds, ClassCoverage};
use bytes::Bytes;
use std::sync::LazyLock;

static TABLE: LazyLock<CallTable> = LazyLock::new(|| samples::table(&samples::EVERY_TYPE, true));

/// Takes a source file apart, and parses its JML as a contract and as statements.
pub fn jml_parser(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let layers = Layers::of(&text);
    assert_eq!([layers.jml.len(), layers.code.len()], [text.len(); 2]);
    for ghosts in [None, Some(&[][..])] {
        let annotation = contract::parse(&layers.jml, Span::new(0, text.len()), ghosts);
        for (_, problem) in &annotation.unchecked {
            assert!(text.is_char_boundary(problem.offset));
        }
    }
}

/// Any bytes decode to an input within the limits, which survives a round trip through its
/// encoding.
pub fn input_decoder(bytes: &[u8]) {
    let input = TABLE.codec().decode(bytes);
    assert!((1..=TABLE.max_calls).contains(&input.total_calls()));
    assert!(!TABLE.printer().to_java(&input, Strings::Literals).is_empty());
    let encoded = TABLE.codec().to_bytes(&input);
    if encoded.len() <= TABLE.max_bytes() {
        assert!(TABLE.codec().decode_exactly(&encoded) == Some(input));
    }
}

/// A worker's reply is refused, or names only inputs and calls of its batch.
pub fn worker_reply(bytes: &[u8]) {
    let reply = Reply(Bytes::copy_from_slice(bytes));
    let _ = worker::read_question(&reply);
    let _ = ClassCoverage::read_all(&mut reply.clone());
    let inputs: Vec<_> = (0..TABLE.subjects).map(|each| TABLE.simplest_input(each)).collect();
    let (batch, bounds) = (Batch::of(&TABLE, &inputs), Bounds { entries: 300, conjuncts: 7 });
    let Ok(result) = worker::read_result(&mut reply.clone(), &batch, bounds) else { return };
    for outcome in result.outcomes {
        let input = batch.input(&TABLE, outcome.index);
        assert!(TABLE.pruner().keeping(&input, &outcome.made).calls.len() <= input.calls.len());
    }
}

/// A server's reply means the same whatever follows it, and no prefix of it is a whole reply.
pub fn server_reply(bytes: &[u8]) {
    let whole = kelinci::parse_reply(bytes).ok().flatten();
    if let Some(kelinci::Reply::Ran { run, .. }) = &whole {
        assert!(run.hits.len() <= 1 << u16::BITS);
    }
    let start = kelinci::parse_reply(&bytes[..bytes.len() / 2]).ok().flatten();
    assert!(start.is_none() || start == whole);
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_readers_keep_their_promises_on_noise() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..2000 {
            // Mostly zeros, or every length would be out of range.
            let byte = |_| if rng.u8(..4) == 0 { rng.u8(..) >> rng.u8(..8) } else { 0 };
            let bytes: Vec<_> = (0..length / 8).map(byte).collect();
            super::jml_parser(&[b"/*@ requires ", &bytes[..]].concat());
            super::input_decoder(&bytes);
            super::worker_reply(&bytes);
            super::server_reply(&bytes);
        }
    }
}
