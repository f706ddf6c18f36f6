//! Coverage over time. Coordinates are percentages of the plot, so the page can have any width.

use super::duration;
use crate::campaign::Sample;
use serde::Serialize;

/// The marks of the time axis, in seconds, about a decade apart.
const TIMES: [f64; 11] =
    [0.001, 0.01, 0.1, 1.0, 10.0, 60.0, 600.0, 3600.0, 36_000.0, 432_000.0, 4_320_000.0];

/// On a phone, more marks would run into each other. A mark beyond this percentage would run into the
/// label at the end of the axis.
const MOST_MARKS: usize = 4;
const LAST_MARK: f64 = 78.0;

#[derive(Serialize)]
pub struct Chart {
    /// The line, as an SVG path in a square of 100.
    path: String,
    times: Vec<(f64, String)>,
    levels: Vec<(f64, usize)>,
    /// Where findings came.
    marks: Vec<(f64, f64)>,
    features: usize,
    half: Milestone,
    all: Milestone,
}

#[derive(Serialize)]
struct Milestone {
    time: String,
    runs: u64,
}

impl Chart {
    /// None if nothing was covered. Most comes in the first moments, so time is logarithmic.
    pub fn of(samples: &[Sample]) -> Option<Self> {
        let (first, last) = (samples.first()?, samples.last().filter(|last| last.features > 0)?);
        let start = TIMES.into_iter().rfind(|&time| time < first.seconds).unwrap_or(TIMES[0]);
        let decades = (last.seconds / start).log10().max(0.1);
        let x = |seconds: f64| rounded(100.0 * (seconds.max(start) / start).log10() / decades);
        let step = level_step(last.features);
        let steps = last.features.div_ceil(step);
        let y =
            |features: usize| rounded(100.0 - 100.0 * features as f64 / step as f64 / steps as f64);

        let turns =
            samples.chunk_by(|a, b| a.features == b.features).map(|level| &level[0]).chain([last]);
        let path: Vec<_> =
            turns.map(|turn| format!("H{}V{}", x(turn.seconds), y(turn.features))).collect();
        let times: Vec<_> =
            TIMES.into_iter().filter(|&time| time >= start && x(time) < LAST_MARK).collect();
        let marked = times.iter().step_by(times.len().div_ceil(MOST_MARKS).max(1));
        let labelled = marked.chain([&last.seconds]);
        let found = samples.chunk_by(|a, b| a.findings == b.findings).map(|level| &level[0]);
        let milestone = |features| {
            let sample = samples.iter().find(|sample| sample.features >= features).unwrap_or(last);
            Milestone { time: duration(sample.seconds), runs: sample.runs }
        };
        Some(Self {
            path: format!("M0 100{}", path.concat()),
            times: labelled.map(|&time| (x(time), duration(time))).collect(),
            levels: (0..=steps)
                .map(|index| index.saturating_mul(step))
                .map(|level| (y(level), level))
                .collect(),
            marks: found
                .filter(|sample| sample.findings > 0)
                .map(|sample| (x(sample.seconds), y(sample.features)))
                .collect(),
            features: last.features,
            half: milestone(last.features.div_ceil(2)),
            all: milestone(last.features),
        })
    }
}

/// The distance between the marks of the coverage axis: a round number that gives at most five marks.
fn level_step(top: usize) -> usize {
    let unit = 10_usize.pow((top / 5).max(1).ilog10());
    [1, 2, 5]
        .map(|factor| factor * unit)
        .into_iter()
        .find(|&step| top.div_ceil(step) <= 5)
        .unwrap_or(10 * unit)
}

fn rounded(percent: f64) -> f64 {
    (100.0 * percent).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_rises_where_features_came_and_a_finding_sits_on_it() {
        let samples = [(0.1, 10, 0), (1.0, 40, 1), (10.0, 40, 1), (100.0, 40, 1)];
        let samples = samples.map(|(seconds, features, findings)| Sample {
            seconds,
            runs: 1,
            features,
            findings,
        });
        let chart = Chart::of(&samples).unwrap();
        assert_eq!(chart.path, "M0 100H25V75H50V0H100V0");
        assert_eq!(chart.marks, [(50.0, 0.0)]);
        assert_eq!(chart.all.time, "1 s");
    }
}
