//! What the user has asked of a campaign.

use crate::hash::stable_hash;
use crate::host;
use crate::jvm::Port;
use crate::store::{OpenFinding, Register, SavedInput};
use std::time::Duration;

pub struct Settings {
    /// How long each lane searches. What is left to shrink and confirm by then comes on top.
    pub time: Option<Duration>,
    pub runs: Option<u64>,
    pub fail_fast: bool,
    pub register: Register,
    /// How long one input may run before it is a hang.
    pub timeout: Duration,
    pub seed: u64,
    /// None for the usual node.
    pub named_node: Option<String>,
    pub workers: usize,
    /// One for each worker JVM, or none if the workers are to take free ports.
    pub ports: Vec<Port>,
    /// Whether Z3 is asked, if it is installed.
    pub uses_solver: bool,
    /// Encoded inputs to start from, for whichever unit they fit.
    pub seeds: Vec<Vec<u8>>,
    /// For `merge`: make no new input, and keep only the inputs that add coverage.
    pub only_replays: bool,
    /// For `merge`: the inputs of the other nodes, and their open findings.
    pub gathered: Vec<SavedInput>,
    pub gathered_findings: Vec<OpenFinding>,
}

impl Settings {
    pub fn has_spare_core(&self) -> bool {
        self.workers < host::cores()
    }

    /// With no limit and no inputs, on all cores.
    pub fn new(timeout: Duration) -> Self {
        Self {
            time: None,
            runs: None,
            fail_fast: false,
            register: Register::default(),
            timeout,
            seed: 0,
            named_node: None,
            workers: crate::host::cores(),
            ports: Vec::new(),
            uses_solver: false,
            seeds: Vec::new(),
            only_replays: false,
            gathered: Vec::new(),
            gathered_findings: Vec::new(),
        }
    }

    pub(super) fn has_limit(&self) -> bool {
        self.time.is_some() || self.runs.is_some()
    }

    /// Each unit has its own random stream, which adding or leaving out other units does not change.
    pub(super) fn seed_for(&self, unit: &str) -> u64 {
        self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ u64::from(stable_hash(unit))
            ^ self.node_salt()
    }

    /// Gives each named node other inputs, since a scheduler starts all nodes with the same `--seed`.
    pub(super) fn node_salt(&self) -> u64 {
        u64::from(self.named_node.as_deref().map_or(0, stable_hash)) << 32
    }
}
