//! What the search has done with one conjunct. The agent's `Counts` is the other side.

#[derive(Clone, Copy, Default)]
pub struct SiteCounts {
    /// How often it gave a verdict.
    pub judged: u64,
    /// How many of those were false or undefined.
    pub failed: u64,
    /// How often it could not be evaluated.
    pub cut: u64,
    /// How many of the fuzzer's calls were not made because of it.
    pub rejected: u64,
    /// How often the spec case that starts with it applied.
    pub entered: u64,
}

impl SiteCounts {
    pub(super) const BYTES: usize = 5 * size_of::<u64>();

    pub(super) fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let [judged, failed, cut, rejected, entered] =
            std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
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
