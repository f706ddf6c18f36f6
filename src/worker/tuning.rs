//! JVM options that only change the speed. The JIT runs on the same cores as the search, so the time
//! that it spends on compiling is lost to the search.
//!
//! These were tried and gave no gain: huge pages, a young generation of 1 MiB, fewer loop
//! optimisations, no tiered compilation, and compiling in the foreground.

use super::{Executable, Variant};
use crate::jvm::{QUICK_JIT, serial_collector};
use std::time::Duration;

const ALWAYS: [&str; 4] = [
    // A small young generation stays in the processor's cache.
    "-Xmn16m",
    // Calls are many and short, so on-stack replacement of a running loop is mostly wasted.
    "-XX:Tier4BackEdgeThreshold=2000000",
    "-XX:CompileCommand=quiet",
    // Few runs report their comparisons, so that code must not be inlined into every probe.
    "-XX:CompileCommand=dontinline,jmlfuzz.runtime.coverage.Comparisons::record*",
];

/// Options that make the JIT cheaper. By default it inlines probes and checks many levels deep. It
/// also leaves out branches that were never taken, and compiles the method again whenever the search
/// finds one. On a large program that takes half of a core throughout.
const CHEAPER_JIT: [&str; 4] = [
    "-XX:FreqInlineSize=50",
    "-XX:MaxInlineLevel=4",
    "-XX:PerMethodTrapLimit=0",
    "-XX:PerBytecodeTrapLimit=0",
];

/// Only checks gain much from the full JIT. So it is not used for a program that has more counters
/// than this, and also more than ten for each conjunct.
const MANY_COUNTERS: usize = 2000;
const COUNTERS_PER_FEW_CHECKS: usize = 10;

/// How long a search must last for the full JIT to pay, for each conjunct.
const PAYING_TIME: Duration = Duration::from_millis(500);

/// The length that is assumed for a search without a time limit.
const USUAL_TIME: Duration = Duration::from_secs(5);

/// The plain program gets no options, since hangs and memory are judged under Java's defaults.
pub fn options(executable: &Executable, variant: Variant) -> Vec<&'static str> {
    let jit: &[_] = match variant {
        Variant::Plain | Variant::Deep => return Vec::new(),
        Variant::Checked | Variant::Unguided if full_jit_pays(executable) => &[],
        Variant::Checked | Variant::Unguided => &CHEAPER_JIT,
        // These variants run each input once, so optimising would not pay.
        _ => &[QUICK_JIT],
    };
    ALWAYS.iter().chain(jit).copied().chain(serial_collector(&executable.jvm_args)).collect()
}

fn full_jit_pays(executable @ &Executable { conjuncts, search_time, .. }: &Executable) -> bool {
    // The classes that a driver will load are not counted yet, but its library is mostly large.
    let drives_library =
        executable.has_driver() && executable.dependencies.capacity() > 0 && conjuncts == 0;
    !drives_library
        && executable.counters_in_use() <= MANY_COUNTERS.max(COUNTERS_PER_FEW_CHECKS * conjuncts)
        && search_time.unwrap_or(USUAL_TIME) >= PAYING_TIME * conjuncts as u32
}

#[cfg(test)]
mod tests {
    /// The JVM ignores a pattern that matches nothing, and sorting then runs a tenth slower.
    #[test]
    fn the_methods_that_must_not_be_inlined_exist() {
        let pattern = super::ALWAYS.iter().find_map(|option| option.split_once("dontinline,"));
        let (class, methods) = pattern.unwrap().1.split_once("::").unwrap();
        let (root, file) = (env!("CARGO_MANIFEST_DIR"), class.replace('.', "/"));
        let java = std::fs::read_to_string(format!("{root}/java-agent/src/main/java/{file}.java"));
        let declaration = format!("private static void {}", methods.trim_end_matches('*'));
        assert!(java.unwrap().contains(&declaration));
    }
}
