//! How the next batch is made, how large it is, how many steps its runs get, and how long its
//! inputs may grow.

use super::Yield;
use super::discoveries::Discoveries;
use crate::input::CallTable;
use crate::worker::Budget;

const SMALLEST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 8192;

/// Where inputs take many steps, most batches get this budget, or few inputs would run.
pub const SHORT: Budget = Budget { steps_per_run: 1 << 12, ceiling: 5 << 12, ..Budget::FULL };

/// For the batches whose families and walks have allowances, each of which is a lower ceiling.
pub const ALLOTTED: Budget = Budget { ceiling: Budget::FULL.steps_per_run, ..Budget::FULL };

/// This many short batches follow a costly one, and more until they have had as much effort as it
/// had. Each costly batch in a row that finds nothing adds as much again, up to a limit.
const SHORT_BATCHES: u32 = 6;
const MOST_FRUITLESS: u64 = 3;

/// If one of a unit's first inputs is costly, short batches get this much effort before it runs in
/// full.
const FIRST_SHORT_EFFORT: u64 = 8_000_000;

/// The clock may raise a batch's effort by this factor. Any more is the loading of classes, or a new
/// JVM, and no fault of the batch's style.
const MOST_CORRECTION: u64 = 16;

/// The *reach* is how long arrays and loops may grow by chance alone. It starts small, since short
/// inputs are fast.
const FIRST_REACH: usize = 8;

/// The reach doubles after this many batches without progress.
const BATCHES_PER_DOUBLING: u32 = 8;

/// A climb or a solo takes one step with each batch, so its batches stay small.
const LARGEST_CLIMBING_BATCH: usize = 256;

/// Reshaping alone finds the shallow branches first, so the other styles start as if they had had
/// this much effort.
const HEAD_START: u64 = 1_000_000;

/// A way to make the inputs of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Any mutation of an input's values.
    Reshaping,
    /// Scalars overwritten in an encoded input, which takes a tenth of the time.
    Patching,
    /// Long sequences of encoded calls, in which one call takes less time still.
    Walking,
    /// Changes to the input that has come nearest to a goal.
    Climbing,
    /// Changes to the arguments of one subject that has never returned.
    Solo,
}

/// The effort that one style has had.
#[derive(Clone, Copy)]
struct Account {
    style: Style,
    share: u64,
    /// The effort so far, divided by the share.
    effort: u64,
    batch_size: usize,
}

pub struct Pace {
    accounts: Vec<Account>,
    current: usize,
    /// The account of the last batch, its effort, and what that was multiplied by.
    last: (usize, u64, u64),
    discoveries: Discoveries,
    fruitless_costly_batches: u64,
    short_batches_left: u32,
    short_effort_left: u64,
    reach: usize,
    max_len: usize,
    idle_batches: u32,
}

impl Pace {
    pub fn new(table: &CallTable, counts_runs: bool) -> Self {
        let max_len = table.max_len.max(table.max_calls);
        // The shares of the effort, beside 12 for reshaping. A driver's bytes are cheap to change
        // anyway, and a parser has thousands of goals that no input reaches. In a call sequence the
        // calls matter more than the scalars.
        let (patching, climbing) = match (table.is_driver() || table.has_grammar, table.is_chained)
        {
            (true, _) => (0, 1),
            // Patching would change one side of a pair alone.
            _ if table.pairing.is_some() => (0, 2),
            (_, true) => (4, 2),
            _ => (18, 3),
        };
        let walks = table.is_chained && patching > 0;
        let shares = [
            (Style::Reshaping, 12, 0),
            (Style::Patching, patching, HEAD_START),
            (Style::Walking, walks.into(), HEAD_START / 2),
            (Style::Climbing, climbing, HEAD_START / 4),
            (Style::Solo, if table.is_chained { 6 } else { 0 }, HEAD_START / 4),
        ];
        let account =
            |(style, share, effort)| Account { style, share, effort, batch_size: SMALLEST_BATCH };
        Self {
            accounts: shares.into_iter().filter(|&(_, share, _)| share > 0).map(account).collect(),
            current: 0,
            last: (0, 0, 1),
            discoveries: Discoveries::new(table, counts_runs),
            fruitless_costly_batches: 0,
            short_batches_left: 0,
            short_effort_left: 0,
            reach: FIRST_REACH.min(max_len),
            max_len,
            idle_batches: 0,
        }
    }

    pub fn batch_size(&self) -> usize {
        self.accounts[self.current].batch_size
    }

    pub fn style(&self) -> Style {
        self.accounts[self.current].style
    }

    /// Chooses the style that is furthest behind its share. A style that cannot be used saves no
    /// effort up.
    pub fn choose_style(&mut self, is_usable: impl Fn(Style) -> bool) {
        let usable =
            self.accounts.iter().enumerate().filter(|(_, account)| is_usable(account.style));
        self.current =
            usable.min_by_key(|(_, account)| account.effort).map_or(0, |(index, _)| index);
        let least = self.accounts[self.current].effort;
        for account in &mut self.accounts {
            account.effort = account.effort.max(least);
        }
    }

    pub fn budget(&self) -> Budget {
        match self.style() {
            Style::Patching | Style::Walking => ALLOTTED,
            _ if self.short_batches_left > 0 || self.short_effort_left > 0 => SHORT,
            _ => Budget::FULL,
        }
    }

    pub fn put_off_long_runs(&mut self) {
        self.short_effort_left = FIRST_SHORT_EFFORT;
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    /// Whether a batch's average run would not have fitted the short budget.
    pub fn is_costly(steps: u64, executed: usize) -> bool {
        steps > executed as u64 * u64::from(SHORT.steps_per_run)
    }

    /// Books what the last batch took beyond its effort.
    pub fn correct_effort(&mut self, nanoseconds: u64) {
        let (account, effort, surcharge) = self.last;
        let more = nanoseconds.clamp(effort, MOST_CORRECTION * effort) - effort;
        self.charge(account, 0, more, surcharge);
    }

    fn charge(&mut self, account: usize, found: usize, effort: u64, surcharge: u64) {
        let account = &mut self.accounts[account];
        let is_walking = account.style == Style::Walking;
        self.discoveries.record(is_walking, found, effort);
        if is_walking {
            account.share = self.discoveries.share_of_walks();
        }
        account.effort += surcharge * effort / account.share;
    }

    /// Books a batch of `sent` inputs that has got as far as `executed`, and adapts the next batch's
    /// size, budget and reach.
    pub fn record(
        &mut self,
        (sent, executed): (usize, usize),
        gain: &Yield,
        surcharge: u64,
        is_costly: bool,
    ) {
        let is_progress = gain.is_progress;
        self.last = (self.current, gain.effort, surcharge);
        self.charge(self.current, gain.discoveries, gain.effort, surcharge);
        let account = &mut self.accounts[self.current];
        let size = match (executed < sent, is_progress) {
            // The inputs that did not fit the budget were made in vain.
            (true, _) if account.style == Style::Walking => executed + executed / 8,
            (true, _) => executed + executed / 2,
            // What was just learnt should be used soon.
            (false, true) => account.batch_size,
            (false, false) => 2 * account.batch_size,
        };
        let is_climbing = matches!(account.style, Style::Climbing | Style::Solo);
        let largest = if is_climbing { LARGEST_CLIMBING_BATCH } else { LARGEST_BATCH };
        account.batch_size = size.clamp(SMALLEST_BATCH, largest);

        if self.budget() == SHORT {
            self.short_batches_left = self.short_batches_left.saturating_sub(1);
            self.short_effort_left = self.short_effort_left.saturating_sub(gain.effort);
        } else if self.budget() == Budget::FULL && is_costly {
            let fruitless = &mut self.fruitless_costly_batches;
            *fruitless = if is_progress { 0 } else { MOST_FRUITLESS.min(*fruitless + 1) };
            self.short_batches_left = SHORT_BATCHES;
            self.short_effort_left = (1 + *fruitless) * gain.effort;
        }

        self.idle_batches = if is_progress {
            0
        } else {
            self.idle_batches + u32::from(self.style() == Style::Reshaping)
        };
        if self.idle_batches == BATCHES_PER_DOUBLING {
            self.idle_batches = 0;
            self.reach = (2 * self.reach).min(self.max_len);
            tracing::trace!(reach = self.reach, "no progress, so inputs may grow longer");
        }
    }
}
