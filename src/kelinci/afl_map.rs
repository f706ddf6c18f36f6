//! The coverage map that AFL shares with its target.

use super::protocol::{MAP_SIZE, Run};
use crate::error::setup_error;
use anyhow::Result;
use memmap2::MmapRaw;
use rustix::shm;
use std::ffi::CStr;
use std::{io, mem, ptr};

/// afl-fuzz takes a binary for instrumented only if it holds this name and the NUL after it.
/// It goes to `getenv` as it is, so that no optimisation can fold it into instructions.
const VARIABLE: &CStr = c"__AFL_SHM_ID";

/// At least [`MAP_SIZE`] bytes, which stay mapped until the process ends.
pub struct AflMap(*mut u8);

impl AflMap {
    /// None outside AFL. The variable holds the id of a System V segment, or a POSIX name.
    pub fn attach() -> Result<Option<Self>> {
        // SAFETY: the name ends in a NUL, and nothing in this process changes the environment.
        let value = unsafe { libc::getenv(VARIABLE.as_ptr()) };
        if value.is_null() {
            return Ok(None);
        }
        // SAFETY: getenv gave a string that ends in a NUL.
        let name = unsafe { CStr::from_ptr(value) };
        let text = name.to_string_lossy();
        let start = text.parse().map_or_else(|_| map_named(name), attach_segment);
        start.map(|start| Some(Self(start))).map_err(|error| {
            setup_error(
                format!("cannot use AFL's shared memory {text}: {error}"),
                "let afl-fuzz set __AFL_SHM_ID, and leave AFL_MAP_SIZE unset",
            )
        })
    }

    /// AFL clears the map before each run, and takes an empty one for a target without probes.
    pub fn record(&mut self, hits: &[(u16, u8)]) {
        for &(index, count) in [Run::ALWAYS_HIT].iter().chain(hits) {
            // SAFETY: the map has a byte for every u16.
            unsafe { self.0.add(index.into()).write_volatile(count) };
        }
    }
}

/// System V shared memory, which rustix does not cover.
fn attach_segment(id: libc::c_int) -> io::Result<*mut u8> {
    // SAFETY: the struct holds only numbers, for which zero is valid.
    let mut segment: libc::shmid_ds = unsafe { mem::zeroed() };
    // SAFETY: the pointer is to a struct of the type that IPC_STAT fills.
    if unsafe { libc::shmctl(id, libc::IPC_STAT, &raw mut segment) } < 0 {
        return Err(io::Error::last_os_error());
    }
    require_room(segment.shm_segsz)?;
    // SAFETY: the kernel chooses the address, so no other mapping is disturbed.
    let start = unsafe { libc::shmat(id, ptr::null(), 0) };
    if start as isize == -1 { Err(io::Error::last_os_error()) } else { Ok(start.cast()) }
}

fn map_named(name: &CStr) -> io::Result<*mut u8> {
    let map = MmapRaw::map_raw(&shm::open(name, shm::OFlags::RDWR, shm::Mode::empty())?)?;
    require_room(map.len())?;
    Ok(mem::ManuallyDrop::new(map).as_mut_ptr())
}

fn require_room(size: usize) -> io::Result<()> {
    if size < MAP_SIZE {
        return Err(io::Error::other(format!("it has {size} bytes, and {MAP_SIZE} are needed")));
    }
    Ok(())
}
