//! What the search has done with each conjunct and each callable. The agent's `Counts` and `Shared`
//! are the other side.

#[derive(Clone, Copy, Default)]
pub struct SiteCounts {
    /// How often it gave a verdict.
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

impl SiteCounts {
    pub(super) const BYTES: usize = 5 * size_of::<u64>();

    pub(super) fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let [judged, failed, cut, rejected, entered] = words(bytes);
        Self { judged, failed, cut, rejected, entered }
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
    /// Those whose precondition was asked for.
    pub all: u64,
    /// Those of them that were made, and that the guard did not end.
    pub valid: u64,
    pub blocked: u64,
}

impl Calls {
    pub(super) const BYTES: usize = 3 * size_of::<u64>();

    pub(super) fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let [invalid, made, blocked] = words(bytes);
        Self { all: invalid + made, valid: made.saturating_sub(blocked), blocked }
    }

    pub fn add(&mut self, other: Self) {
        self.all += other.all;
        self.valid += other.valid;
        self.blocked += other.blocked;
    }
}

fn words<const COUNT: usize>(bytes: &[u8]) -> [u64; COUNT] {
    std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
}
