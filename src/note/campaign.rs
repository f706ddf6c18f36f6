//! Notes on the circumstances of a campaign: its seeds, stored files, servers and nodes.

use super::NoteKind;
use derive_more::Display;

pub const SEED_RULE: &str =
    "a seed must be within --max-len and the grammar, which `jmlfuzz grammar match` tells";

#[derive(Clone, Debug, Display)]
pub enum CampaignNote {
    #[display("{unfit} of {all} seeds did not fit; {SEED_RULE}")]
    UnfitSeeds { unfit: usize, all: usize },
    /// The note's location is the first such file of a folder.
    #[display("{why}{}", and_others(*others))]
    FileNotRun { why: Unfit, others: usize },
    #[display("{target}: each of its valid calls was blocked")]
    EveryCallBlocked { target: String },
    #[display("OpenJML could not judge {inputs} inputs, which the embedded checker judged instead")]
    OpenJmlUndecided { inputs: u64 },
    #[display(
        "Z3 could help with the missed branches on {lines} of the lines, which depend on values that \
         are computed from the input; install `z3`, or give --no-solver"
    )]
    Z3CouldHelp { lines: usize },
    #[display("a signal stopped node {node} before its search was over")]
    Terminated { node: String },

    #[display(
        "no input has passed: unless that is the aim, check the command and --invalid-status"
    )]
    CommandNeverPassed,
    #[display("memory is only limited on Linux")]
    MemoryUnlimited,

    #[display(
        "a server tells no contracts, lines or branches, and a failure is only seen again in that \
         same JVM"
    )]
    ServerTellsLittle,
    #[display("the server at {server} was down")]
    ServerDown { server: String },
    #[display("the server at {server} went away, and gave no result for this input")]
    ServerLostInRun { server: String },

    #[display(
        "node {node} {}: its inputs and runs are merged, but not its notes and calls",
        if *is_running { "is still running" } else { "left no summary" }
    )]
    NodePartlyMerged { node: String, is_running: bool },
    #[display("only {present} of {count} shards have run")]
    ShardsMissing { present: usize, count: u32 },
    #[display(
        "node {node} {}, and its own notes are missing here",
        if *is_running { "is still running" } else { "has died" }
    )]
    NodeNotReported { node: String, is_running: bool },
    #[display("node {node} has the open finding {id} of {target}: {message}")]
    OpenInOtherNode { node: String, id: String, target: String, message: String },
}

/// Why a file in the output folder was not used.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unfit {
    /// The file was in this node's queue, and has been moved to `aside/`.
    #[display("it no longer fits the sources, or is torn, and is set aside until it fits again")]
    SetAside,
    /// The file was left where it is.
    #[display("it is torn or foreign, or does not fit these sources")]
    Unusable,
}

impl CampaignNote {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::UnfitSeeds { .. } | Self::FileNotRun { .. } | Self::EveryCallBlocked { .. } => {
                NoteKind::Skipped
            }
            Self::Z3CouldHelp { .. } => NoteKind::Unsolved,
            Self::OpenJmlUndecided { .. }
            | Self::Terminated { .. }
            | Self::CommandNeverPassed
            | Self::MemoryUnlimited
            | Self::ServerTellsLittle
            | Self::ServerDown { .. }
            | Self::ServerLostInRun { .. }
            | Self::NodePartlyMerged { .. }
            | Self::ShardsMissing { .. }
            | Self::NodeNotReported { .. }
            | Self::OpenInOtherNode { .. } => NoteKind::Unchecked,
        }
    }
}

fn and_others(others: usize) -> String {
    match others {
        0 => String::new(),
        _ => format!("; the same goes for {others} more in that folder"),
    }
}
