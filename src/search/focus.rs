//! A unit's *focus* is the code that it is there to cover. The search favours it, since a large
//! program has no end of other branches that the unit's calls can reach.

use std::ops::Range;
use std::sync::Arc;

/// By default, all code is in focus.
#[derive(Clone, Default)]
pub struct Focus {
    /// The counters that are out of focus, in ascending order.
    outside: Arc<[Range<usize>]>,
}

impl Focus {
    /// `ends` gives the last counter of each stretch of code from `first` on, and whether the stretch
    /// is in focus. Of the later counters, those from `limit` on are not.
    pub fn new(first: usize, ends: &[(usize, bool)], limit: Option<usize>) -> Self {
        let (mut outside, mut start) = (Vec::new(), first);
        for stretch in ends.chunk_by(|a, b| a.1 == b.1) {
            let (last, is_inside) = stretch[stretch.len() - 1];
            outside.extend((!is_inside).then_some(start..last + 1));
            start = last + 1;
        }
        outside.extend(limit.map(|limit| limit.max(start)..usize::MAX));
        Self { outside: outside.into() }
    }

    pub fn is_before_limit(&self, counter: usize) -> bool {
        self.outside.last().is_none_or(|last| last.end < usize::MAX || counter < last.start)
    }

    pub fn holds(&self, counter: usize) -> bool {
        let at = self.outside.partition_point(|range| range.end <= counter);
        self.outside.get(at).is_none_or(|range| counter < range.start)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn counters_around_the_stretches_are_in_focus_up_to_the_limit() {
        let focus =
            super::Focus::new(2, &[(3, false), (4, false), (7, true), (8, false)], Some(10));
        let inside: Vec<_> = (0..20).filter(|&counter| focus.holds(counter)).collect();
        assert_eq!(inside, [0, 1, 5, 6, 7, 9]);
    }
}
