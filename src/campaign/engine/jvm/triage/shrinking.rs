//! How much work a failure gets to become simpler. That never decides whether it is a finding.

use std::time::Duration;

/// A search gets one more part of the most work for each so much of its length.
const SEARCH_PER_PART: Duration = Duration::from_secs(10);

/// A share of the most work that shrinking ever does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shrinking {
    parts: u32,
}

impl Shrinking {
    /// A failing input is shown as it was given.
    pub const OFF: Self = Self { parts: 0 };
    /// This is enough for all failures but those whose every run is costly.
    pub const BRIEF: Self = Self { parts: 1 };
    pub const THOROUGH: Self = Self { parts: 5 };

    /// In proportion to the length of a search, if that is known.
    pub fn for_search(time: Option<Duration>) -> Self {
        let Some(time) = time else { return Self::THOROUGH };
        let parts = time.div_duration_f64(SEARCH_PER_PART) as u32;
        Self { parts: parts.clamp(Self::BRIEF.parts, Self::THOROUGH.parts) }
    }

    pub(super) fn of_steps(self, most: u64) -> u64 {
        most * u64::from(self.parts) / u64::from(Self::THOROUGH.parts)
    }

    pub(super) fn of_time(self, most: Duration) -> Duration {
        most * self.parts / Self::THOROUGH.parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_search_shrinks_for_longer_within_limits() {
        let steps =
            |seconds| Shrinking::for_search(Some(Duration::from_secs(seconds))).of_steps(100);
        assert_eq!([1, 10, 30, 50, 86_400].map(steps), [20, 20, 60, 100, 100]);
        assert_eq!(Shrinking::for_search(None), Shrinking::THOROUGH);
    }
}
