//! The file that both processes map. The agent's `Shared` is the other side.

use super::batch::{Batch, FRAMING_BYTES, FULL_BYTES};
use super::counts::{Calls, ConjunctCounts};
use super::executable::Executable;
use crate::jvm::{PrivateFolder, message, no_room, shared_constants};
use anyhow::{Context, Result};
use memmap2::MmapRaw;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI32, Ordering};
use tempfile::NamedTempFile;

shared_constants! {
    /// The offsets of the words at the start of the shared memory. Unlike the rest of that memory,
    /// both processes use these while a batch runs.
    struct Header {
        /// The index of the input that the worker has started last.
        const RUNNING: usize = 0;
        /// How many calls of that input have begun. It follows `RUNNING`, so one store resets both.
        const CALLS_STARTED: usize = 4;
        /// Set by the Rust process to end the batch after the running input.
        const STOP: usize = 8;
        /// The index of an input that the watchdog wants given up.
        const ABANDON: usize = 12;
        /// Set while the guard has refused the running input a side effect.
        const BLOCKED: usize = 16;
        /// Changes with the feedback, of which the agent keeps a copy.
        const FEEDBACK_VERSION: usize = 20;
        /// Changes whenever the worker has dealt with a class of a dependency.
        const LOADINGS: usize = 24;
        /// Changes whenever the worker has initialised the class of a callable.
        const SET_UPS: usize = 28;
    }
}

const HEADER_BYTES: usize = 64;

/// Where the system has this folder, its files never touch a disk.
const MEMORY_BACKED: &str = "/dev/shm";

/// What one unit's inputs have achieved. A worker reports only inputs that add to it.
#[derive(Default)]
pub struct Feedback {
    /// The hit-count buckets seen, by their entry in the map.
    pub seen: BTreeMap<usize, u8>,
    /// How near each conjunct of a precondition has come to holding; 0 once it has held.
    pub distances: BTreeMap<usize, u64>,
}

impl Feedback {
    pub fn has_hit(&self, counter: usize) -> bool {
        self.seen.range(2 * counter..2 * counter + 2).next().is_some()
    }

    pub fn counters_seen(&self) -> impl Iterator<Item = usize> {
        self.seen.keys().map(|entry| entry / 2)
    }
}

message! {
    /// Where each part of the shared memory starts.
    #[derive(Clone, Copy)]
    pub struct MemoryLayout {
        /// The coverage map: the hit-count buckets that each entry has had.
        seen: usize,
        /// How near each conjunct has come to holding.
        distances: usize,
        /// The counts of each conjunct.
        counts: usize,
        /// The counts of each callable.
        calls: usize,
        batch: usize,
    }
}

pub struct SharedMemory {
    file: NamedTempFile,
    input_folder: PrivateFolder,
    map: MmapRaw,
    pub layout: MemoryLayout,
}

impl SharedMemory {
    pub fn create(executable: &Executable) -> Result<Self> {
        // Each counter has two entries: one for runs that ended well, and one for runs that threw or
        // failed. JaCoCo credits no branch to a run that throws before its next probe, so such a run
        // must not hide a later one that gets through.
        let entries = 2 * (executable.counters + executable.dependencies.capacity());
        let distances = (HEADER_BYTES + entries).next_multiple_of(8);
        let counts = distances + 8 * executable.counted_conjuncts;
        let calls = counts + ConjunctCounts::BYTES * executable.counted_conjuncts;
        let layout = MemoryLayout {
            seen: HEADER_BYTES,
            distances,
            counts,
            calls,
            batch: calls + Calls::BYTES * executable.callables.len(),
        };
        let folder = executable.launcher.folder();
        let file = NamedTempFile::new_in(folder).map_err(|error| no_room(&error))?;
        // Written out, since a sparse file on a full disk would end in SIGBUS.
        let size = layout.batch + FULL_BYTES + FRAMING_BYTES + executable.max_input_bytes;
        std::fs::write(file.path(), vec![0; size]).map_err(|error| no_room(&error))?;
        let map =
            MmapRaw::map_raw(file.as_file()).context("cannot map the workers' shared memory")?;
        let in_memory = executable
            .home
            .as_ref()
            .and_then(|_| PrivateFolder::new_in(Path::new(MEMORY_BACKED)).ok());
        let input_folder = in_memory.map_or_else(|| PrivateFolder::new_in(folder), Ok);
        Ok(Self { file, input_folder: input_folder.map_err(|error| no_room(&error))?, map, layout })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The file in which the worker hands a driver its input.
    pub fn input_file(&self) -> PathBuf {
        self.input_folder.path().join("input")
    }

    /// Only the entries of the counters in use are cleared. The others have never been written.
    pub fn load(&mut self, feedback: &Feedback, counters_in_use: usize) {
        let MemoryLayout { seen, distances, counts, .. } = self.layout;
        self.word(Header::FEEDBACK_VERSION).fetch_add(1, Ordering::Relaxed);
        let map = self.part(seen, 2 * counters_in_use);
        map.fill(0);
        for (&entry, &buckets) in &feedback.seen {
            map[entry] = buckets;
        }
        for distance in self.part(distances, counts - distances).chunks_exact_mut(8) {
            distance.copy_from_slice(&i64::MAX.to_le_bytes());
        }
        for (&conjunct, &distance) in &feedback.distances {
            self.set_distance(conjunct, distance);
        }
    }

    pub fn set_distance(&mut self, conjunct: usize, distance: u64) {
        self.word(Header::FEEDBACK_VERSION).fetch_add(1, Ordering::Relaxed);
        let distance = i64::try_from(distance).unwrap_or(i64::MAX);
        self.part(self.layout.distances + 8 * conjunct, 8).copy_from_slice(&distance.to_le_bytes());
    }

    pub fn take_calls(&mut self, callable: usize) -> Calls {
        let mut counts = [0; Calls::BYTES];
        let offset = self.layout.calls + Calls::BYTES * callable;
        self.part(offset, Calls::BYTES).swap_with_slice(&mut counts);
        Calls::read(&counts)
    }

    pub fn conjunct_counts(&mut self) -> Vec<ConjunctCounts> {
        let MemoryLayout { counts, calls, .. } = self.layout;
        self.part(counts, calls - counts).as_chunks().0.iter().map(ConjunctCounts::read).collect()
    }

    pub fn write_batch(&mut self, batch: &Batch) {
        self.part(self.layout.batch, batch.bytes().len()).copy_from_slice(batch.bytes());
        for (word, value) in [
            (Header::RUNNING, -1),
            (Header::STOP, 0),
            (Header::ABANDON, -1),
            (Header::CALLS_STARTED, 0),
            (Header::BLOCKED, 0),
        ] {
            self.word(word).store(i32::to_le(value), Ordering::Relaxed);
        }
    }

    /// The index of the input that the worker last started.
    pub fn running(&self) -> Option<usize> {
        self.count(Header::RUNNING)
    }

    /// How many calls of that input had begun.
    pub fn calls_started(&self) -> usize {
        self.count(Header::CALLS_STARTED).unwrap_or(0)
    }

    /// Whether the guard has refused that input a side effect.
    pub fn is_blocked(&self) -> bool {
        self.word(Header::BLOCKED).load(Ordering::Relaxed) != 0
    }

    /// Changes whenever the worker has dealt with a class of a dependency.
    pub fn loadings(&self) -> i32 {
        self.word(Header::LOADINGS).load(Ordering::Relaxed)
    }

    /// Changes whenever the worker has initialised the class of a callable.
    pub fn set_ups(&self) -> i32 {
        self.word(Header::SET_UPS).load(Ordering::Relaxed)
    }

    pub fn request_stop(&self) {
        self.word(Header::STOP).store(1, Ordering::Relaxed);
    }

    /// The last input of the batch that the worker was asked to give up.
    pub fn abandoned(&self) -> Option<usize> {
        self.count(Header::ABANDON)
    }

    pub fn request_abandon(&self, index: usize) {
        self.word(Header::ABANDON).store((index as i32).to_le(), Ordering::Relaxed);
    }

    fn count(&self, offset: usize) -> Option<usize> {
        usize::try_from(i32::from_le(self.word(offset).load(Ordering::Relaxed))).ok()
    }

    fn word(&self, offset: usize) -> &AtomicI32 {
        // SAFETY: the map starts on a page, and the header's offsets are multiples of four within
        // it. This process touches the header only through these atomics.
        unsafe { AtomicI32::from_ptr(self.map.as_mut_ptr().add(offset).cast()) }
    }

    fn part(&mut self, offset: usize, length: usize) -> &mut [u8] {
        assert!(HEADER_BYTES <= offset && offset + length <= self.map.len());
        // SAFETY: the range lies in the map and outside the header. The JVM touches it only while a
        // batch runs, and `Worker::run` holds the exclusive borrow for all that time.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(offset), length) }
    }
}
