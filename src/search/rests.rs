//! A callable whose call has used up a budget *rests*: for some time, few new inputs call it. One
//! slow method would otherwise take nearly all the time of its class.

use crate::input::Input;
use crate::random::Draw;
use fastrand::Rng;
use std::collections::BTreeMap;

/// A callable rests until its unit has had this many times the effort of its overruns.
const REST_PER_EFFORT: u64 = 8;

/// One input in this many runs though it calls a resting callable. So a batch can be filled even if
/// every input needs that call.
const WAKING_ODDS: usize = 16;

#[derive(Default)]
pub struct Rests {
    /// For each resting callable, the effort that is still to pass.
    left: BTreeMap<usize, u64>,
}

impl Rests {
    pub fn add_overrun(&mut self, callable: usize, steps: u64) {
        *self.left.entry(callable).or_default() += REST_PER_EFFORT * steps;
    }

    /// The resting callables share the effort, or many slow ones would take all the time together.
    pub fn pass(&mut self, effort: u64) {
        let each = effort.checked_div(self.left.len() as u64).unwrap_or(0);
        self.left.retain(|_, left| {
            *left = left.saturating_sub(each);
            *left > 0
        });
    }

    /// Whether a new input is to be run.
    pub fn admit(&self, input: &Input, rng: &mut Rng) -> bool {
        self.left.is_empty()
            || input.calls.iter().all(|call| !self.left.contains_key(&call.callable))
            || rng.one_in(WAKING_ODDS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Call;

    #[test]
    fn a_callable_rests_in_proportion_to_its_overruns() {
        let (mut rests, rng) = (Rests::default(), &mut Rng::with_seed(1));
        let mut admitted = |rests: &Rests, callable| {
            let input = Input { calls: vec![Call::new(0, vec![]), Call::new(callable, vec![])] };
            (0..1600).filter(|_| rests.admit(&input, rng)).count()
        };
        rests.add_overrun(1, 1000);
        rests.pass(REST_PER_EFFORT * 1000 - 1);
        assert!((50..200).contains(&admitted(&rests, 1)));
        assert_eq!(admitted(&rests, 2), 1600);
        rests.pass(1);
        assert_eq!(admitted(&rests, 1), 1600);
    }
}
