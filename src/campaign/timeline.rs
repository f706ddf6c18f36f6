//! How a campaign got on over time, in a bounded number of samples.

use super::Progress;
use serde::{Deserialize, Serialize};

/// Most is found early, so the samples thin out: a year of searching leaves under 700.
const SAMPLES_PER_DECADE: f64 = 60.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sample {
    pub seconds: f64,
    pub runs: u64,
    pub features: usize,
    pub findings: usize,
}

#[derive(Default)]
pub struct Timeline {
    pub samples: Vec<Sample>,
}

impl Timeline {
    /// A new sample replaces the last one if both fall into the same period.
    pub fn record(&mut self, progress: &Progress, findings: usize) {
        let Progress { runs, features, searched, .. } = *progress;
        let sample = Sample { seconds: searched.as_secs_f64(), runs, features, findings };
        self.samples.pop_if(|last| period(last) == period(&sample));
        self.samples.push(sample);
    }
}

fn period(sample: &Sample) -> u32 {
    ((1.0 + 1000.0 * sample.seconds).log10() * SAMPLES_PER_DECADE) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_year_leaves_few_samples_and_the_last_is_exact() {
        let (mut timeline, mut progress) = (Timeline::default(), Progress::default());
        while progress.searched < Duration::from_hours(24 * 365) {
            progress.searched += progress.searched / 1000 + Duration::from_micros(50);
            progress.runs += 1;
            timeline.record(&progress, 0);
        }
        assert!((500..700).contains(&timeline.samples.len()), "{}", timeline.samples.len());
        assert_eq!(timeline.samples.last().unwrap().runs, progress.runs);
    }
}
