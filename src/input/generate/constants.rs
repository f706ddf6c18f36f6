//! Constants from the code and the contracts, and the user's tokens.

/// Values that inputs draw on, since the program is likely to compare with them.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
    pub strings: Vec<Vec<u16>>,
}

impl Dictionary {
    pub fn of_tokens(tokens: &[Vec<u8>]) -> Self {
        let strings = tokens.iter().map(|token| token.iter().map(|&byte| byte.into()).collect());
        Self { strings: strings.collect(), ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.integers.extend(&other.integers);
        self.integers.extend(other.strings.iter().filter_map(|text| decimal(text)).flatten());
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

/// The digits and the scale of a string such as "19.99", which is how code writes a `BigDecimal`.
fn decimal(units: &[u16]) -> Option<[i64; 2]> {
    let text = String::from_utf16(units).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    Some([format!("{whole}{fraction}").parse().ok()?, fraction.len() as i64])
}
