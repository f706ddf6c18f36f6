//! Constants from the code and the contracts.

#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
    pub strings: Vec<Vec<u16>>,
}

impl Dictionary {
    pub fn merge(&mut self, other: &Self) {
        self.integers.extend(&other.integers);
        self.integers.sort_unstable();
        self.integers.dedup();
        self.floats.extend(&other.floats);
        self.floats.sort_by(f64::total_cmp);
        self.floats.dedup_by_key(|value| value.to_bits());
        self.strings.extend_from_slice(&other.strings);
        self.strings.sort();
        self.strings.dedup();
    }
}
