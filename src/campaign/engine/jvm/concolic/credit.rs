//! How much of a run concolic solving may take. All amounts are effort, or else nanoseconds.
//!
//! There are two accounts. The search pays a small share into the *steady* one all the time. While
//! a unit has long found no new branch, all of its effort goes into the *grant*, up to a total that only
//! solved branches raise. So solving takes at most half of a run, and little where it does not pay.

/// The steady account gets one part in so many.
const STEADY_SHARE: i64 = 100;

/// Only a recording itself shows whether it was promising. Those that were not may waste so
/// much of the grant, and one part in so many of the search's time.
const FIRST_WASTE: i64 = 30_000_000;
const WASTE_SHARE: i64 = 400;

/// The most that the grant gets from a full stall, and from one of branches alone.
const FIRST_GRANT: i64 = 4_000_000_000;
const LESSER_GRANT: i64 = 1_200_000_000;

/// What a solved branch adds to the grant, beside its cost. That pays for the branches behind it.
const REWARD: i64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    Steady,
    Grant,
}

/// What a unit has not found for half of its time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stall {
    None,
    /// It still takes known branches a new number of times, as parsers and call sequences long do.
    OfBranches,
    Full,
}

#[derive(Default)]
pub struct Credit {
    searched: i64,
    stalled: i64,
    without_branches: i64,
    rewards: i64,
    wasted: i64,
    /// By the account.
    spent: [i64; 2],
}

impl Credit {
    pub fn earn(&mut self, effort: u64, stall: Stall) {
        self.searched += effort as i64;
        self.stalled += if stall == Stall::Full { effort as i64 } else { 0 };
        self.without_branches += if stall == Stall::None { 0 } else { effort as i64 };
    }

    /// An account that can pay for something. Only what is promising may draw on the grant. It needs
    /// just a part of its greatest cost there, since most answers come sooner.
    pub fn account_for(&self, most_cost: u64, is_promising: bool) -> Option<Account> {
        if is_promising && self.balance(Account::Grant) >= most_cost as i64 / 3 {
            Some(Account::Grant)
        } else {
            (self.balance(Account::Steady) >= most_cost as i64).then_some(Account::Steady)
        }
    }

    pub fn can_risk_a_recording(&self) -> bool {
        self.wasted < FIRST_WASTE + self.searched / WASTE_SHARE + self.rewards / 4
    }

    pub fn count_waste(&mut self, cost: u64) {
        self.wasted += cost as i64;
    }

    /// The most that one job may take. It can overdraw its account by as much as that holds.
    pub fn limit(&self, account: Account) -> u64 {
        2 * self.balance(account).max(0) as u64
    }

    fn balance(&self, account: Account) -> i64 {
        let earned = match account {
            Account::Steady => self.searched / STEADY_SHARE,
            Account::Grant => {
                let granted =
                    self.stalled.min(FIRST_GRANT).max(self.without_branches.min(LESSER_GRANT));
                (granted + self.rewards).min(self.searched)
            }
        };
        earned - self.spent[account as usize]
    }

    pub fn spend(&mut self, account: Account, cost: u64) {
        self.spent[account as usize] += cost as i64;
    }

    /// For a branch that was solved at this cost. Where the search still gets on by itself, it would
    /// likely have found the branch too, and so only half of the cost is given back.
    pub fn reward(&mut self, account: Account, cost: u64) {
        match account {
            Account::Grant => self.rewards += cost as i64 + REWARD,
            Account::Steady => self.spent[Account::Steady as usize] -= cost as i64 / 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What solving takes of a minute's search, in thousandths, if it always has work.
    fn share(stall: Stall, pays: bool) -> u64 {
        const TURN: u64 = 10_000_000;
        let (mut credit, mut taken) = (Credit::default(), 0);
        for _ in 0..6000 {
            credit.earn(TURN, stall);
            while let Some(account) = credit.account_for(TURN, true) {
                credit.spend(account, TURN);
                taken += 1;
                if pays {
                    credit.reward(account, TURN);
                }
            }
        }
        1000 * taken / (6000 + taken)
    }

    #[test]
    fn solving_backs_off_where_it_does_not_pay_and_never_takes_much_over_half() {
        assert_eq!([share(Stall::None, false), share(Stall::None, true)], [9, 19]);
        assert_eq!(share(Stall::OfBranches, false), 29);
        assert_eq!([share(Stall::Full, false), share(Stall::Full, true)], [71, 504]);
    }
}
