//! A campaign: one `jmlfuzz run`, from the replay of earlier findings to the results.
//!
//! There is one loop, in `run`, and three [engines](engine) that plug into it: worker JVMs, a command,
//! and Kelinci servers. An engine makes inputs, runs them and confirms their failures. It decides
//! neither when the campaign ends (`meter`), nor how a finding is saved and shown (`ledger`), nor
//! what becomes of an earlier finding (`recall`). So those rules are the same for all three.

mod engine;
mod events;
mod ledger;
mod merge;
mod meter;
mod recall;
mod rerun;
mod results;
mod run;
mod settings;
mod supervise;
#[cfg(test)]
mod tests;
mod timeline;

pub use engine::command::CommandTarget;
pub use engine::jvm::{
    Counts, MutationScore, OpenJmlChecker, Rerunner, STALL, Shrinking, Survivor, Trial, Witness,
    fuzz_project, not_replayable, sampling, unchecked_parts,
};
pub use engine::kelinci::{Address, Servers, fuzz_servers};
pub use events::Observer;
pub use merge::add_nodes;
pub use rerun::{Rerun, fail_if_interrupted};
pub use results::{Progress, Relation, Results, TargetResult, TargetStatus};
pub use settings::Settings;
pub use timeline::Sample;
