//! The bytes of a message between this process and the agent: a length, then big-endian fields.
//! The agent's `link` package is the other side.

use super::Field;
use anyhow::{Context, Result, ensure};
use bytes::{Buf, BufMut, Bytes};
use serde::de::DeserializeOwned;

pub struct Request(Vec<u8>);

impl Request {
    pub(super) fn new() -> Self {
        Self(vec![0; 4])
    }

    /// Starts with a command, or with a message if the JVM expects only one kind.
    pub fn of(first: &impl Field) -> Self {
        Self::new().with(first)
    }

    pub fn with(mut self, next: &impl Field) -> Self {
        next.write(&mut self);
        self
    }

    pub(super) fn integer(&mut self, value: u32) -> &mut Self {
        self.0.put_u32(value);
        self
    }

    pub(super) fn count(&mut self, value: usize) -> &mut Self {
        self.integer(value as u32)
    }

    pub(super) fn flag(&mut self, value: bool) -> &mut Self {
        self.integer(value.into())
    }

    pub(super) fn text(&mut self, value: &str) -> &mut Self {
        self.count(value.len()).0.put_slice(value.as_bytes());
        self
    }

    /// The bytes to send, with their length in front.
    pub fn framed(&mut self) -> &[u8] {
        let length = self.0.len() as u32 - 4;
        self.0[..4].copy_from_slice(&length.to_be_bytes());
        &self.0
    }
}

#[derive(Clone)]
pub struct Reply(pub Bytes);

impl Reply {
    pub fn integer(&mut self) -> Result<i32> {
        Ok(self.0.try_get_i32()?)
    }

    pub fn count(&mut self) -> Result<usize> {
        Ok(usize::try_from(self.integer()?)?)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.integer()? != 0)
    }

    pub fn word(&mut self) -> Result<i64> {
        Ok(self.0.try_get_i64()?)
    }

    pub fn text(&mut self) -> Result<String> {
        let length = self.count()?;
        ensure!(length <= self.0.remaining(), "a reply from the agent ends inside a string");
        Ok(String::from_utf8_lossy(&self.0.split_to(length)).into_owned())
    }

    /// Reads a reply that is one JSON text, as all are that are not on the path of a batch.
    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        serde_json::from_str(&self.text()?).context("cannot read the agent's reply")
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }
}
