//! The parts of the search that the benchmark switches off, one at a time, to see what each is
//! worth. `JMLFUZZ_WITHOUT` names them; it is no part of the interface.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub enum Technique {
    Hints,
    Repair,
    Patching,
    Climbing,
    Rarity,
    Splicing,
    Trimming,
    Deriving,
}

static SWITCHED_OFF: LazyLock<String> =
    LazyLock::new(|| std::env::var("JMLFUZZ_WITHOUT").unwrap_or_default());

impl Technique {
    pub fn is_on(self) -> bool {
        SWITCHED_OFF.is_empty() || !SWITCHED_OFF.contains(&format!("{self:?}").to_lowercase())
    }
}
