//! What the search has done with each conjunct and each callable. The counts lie in the shared
//! memory, so that they outlive a JVM.

use crate::jvm::shared_constants;

shared_constants! {
    /// The index of each count among those of one conjunct, or among those of one callable.
    struct CountIndex {
        const JUDGED: usize = 0;
        const FAILED: usize = 1;
        const CUT: usize = 2;
        const REJECTED: usize = 3;
        const ENTERED: usize = 4;
        const PER_CONJUNCT: usize = 5;
        const INVALID_CALLS: usize = 0;
        const VALID_CALLS: usize = 1;
        /// Those of the valid calls that the guard ended.
        const BLOCKED_CALLS: usize = 2;
        /// Those of the valid calls whose input turned out to be invalid while they ran.
        const REJECTED_CALLS: usize = 3;
        const PER_CALLABLE: usize = 4;
    }
}

#[derive(Clone, Copy, Default)]
pub struct ConjunctCounts {
    /// How often the conjunct was evaluated to the end.
    pub judged: u64,
    /// How many of those were false or undefined.
    pub failed: u64,
    /// How often it could not be evaluated.
    pub cut: u64,
    /// How many of the fuzzer's calls were not made because of it. For a trigger, how often it
    /// was not met.
    pub rejected: u64,
    /// How often the spec case that starts with it applied. For a trigger, how often it was met.
    pub entered: u64,
}

impl ConjunctCounts {
    pub(super) const BYTES: usize = CountIndex::PER_CONJUNCT * size_of::<u64>();

    pub(super) fn read(bytes: &[u8; Self::BYTES]) -> Self {
        Self {
            judged: word(bytes, CountIndex::JUDGED),
            failed: word(bytes, CountIndex::FAILED),
            cut: word(bytes, CountIndex::CUT),
            rejected: word(bytes, CountIndex::REJECTED),
            entered: word(bytes, CountIndex::ENTERED),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.judged += other.judged;
        self.failed += other.failed;
        self.cut += other.cut;
        self.rejected += other.rejected;
        self.entered += other.entered;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Calls {
    /// The calls whose precondition was evaluated.
    pub all: u64,
    /// Those of them that were made, and that the guard did not end.
    pub valid: u64,
    pub blocked: u64,
}

impl Calls {
    pub(super) const BYTES: usize = CountIndex::PER_CALLABLE * size_of::<u64>();

    pub(super) fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let invalid = word(bytes, CountIndex::INVALID_CALLS);
        let made = word(bytes, CountIndex::VALID_CALLS);
        let blocked = word(bytes, CountIndex::BLOCKED_CALLS);
        let rejected = word(bytes, CountIndex::REJECTED_CALLS);
        Self { all: invalid + made, valid: made.saturating_sub(blocked + rejected), blocked }
    }

    pub fn add(&mut self, other: Self) {
        self.all += other.all;
        self.valid += other.valid;
        self.blocked += other.blocked;
    }
}

fn word(bytes: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(bytes.as_chunks().0[index])
}
