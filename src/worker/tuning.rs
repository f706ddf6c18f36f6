//! JVM options that only change the speed. The JIT runs on the same cores as the search, so the time
//! that it spends on compiling is lost to the search.
//!
//! These were tried and gave no gain: huge pages, a young generation of 1 MiB, fewer loop
//! optimisations, no tiered compilation, and more inlining by the quick JIT. An archive of javac's
//! classes saves a fifth of a second in a build that is not cached, and takes 1.6 s to make.

use super::{Executable, Variant};
use crate::jvm::{QUICK_JIT, serial_collector};
use std::time::Duration;

const ALWAYS: [&str; 12] = [
    // A small young generation stays in the processor's cache.
    "-Xmn16m",
    // Calls are many and short, so on-stack replacement of a running loop is mostly wasted.
    "-XX:Tier4BackEdgeThreshold=2000000",
    "-XX:CompileCommand=quiet",
    // Few runs report their comparisons, so that code must not be inlined into every probe.
    "-XX:CompileCommand=dontinline,jmlfuzz.runtime.coverage.Comparisons::record*",
    // Nor must what a check does only now and then, or for the spec cases that do not apply.
    "-XX:CompileCommand=dontinline,jmlfuzz.*::*Rarely",
    "-XX:CompileCommand=dontinline,jmlfuzz.runtime.contract.CheckedCall::refuse",
    "-XX:CompileCommand=dontinline,jmlfuzz.runtime.contract.Checks::open",
    // A method's checks would be compiled again in each method and each clause that calls it.
    "-XX:CompileCommand=dontinline,*::$jml$pre*",
    "-XX:CompileCommand=dontinline,*::$jml$post*",
    "-XX:CompileCommand=dontinline,*::$jml$signals*",
    "-XX:CompileCommand=dontinline,*::$jml$threw*",
    "-XX:CompileCommand=dontinline,*::$jml$invariantsOf*",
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

/// How long a search must last, for each conjunct, for the full JIT to pay, and for the optimising
/// JIT to pay at all. That takes about 5 ms for a conjunct, and makes its code nearly twice as fast.
const FULL_PAYING_TIME: Duration = Duration::from_millis(50);
const PAYING_TIME: Duration = Duration::from_millis(18);

/// The same for the agent's own code.
const LEAST_PAYING_TIME: Duration = Duration::from_millis(500);

/// Makes the search wait for the JIT. On the JIT's core it would only run slow code meanwhile, and
/// have more methods compiled on their own that are about to be inlined.
const FOREGROUND_JIT: &str = "-Xbatch";

/// The length that is assumed for a search without a time limit.
const USUAL_TIME: Duration = Duration::from_secs(5);

/// The plain program gets no options, since hangs and memory are judged under Java's defaults.
pub fn options(executable: &Executable, variant: Variant) -> Vec<&'static str> {
    let jit = match variant {
        Variant::Plain | Variant::Deep => return Vec::new(),
        Variant::Checked | Variant::Unguided => jit_for_search(executable),
        // These variants run each input once, so optimising would not pay.
        _ => vec![QUICK_JIT],
    };
    ALWAYS.into_iter().chain(jit).chain(serial_collector(&executable.jvm_args)).collect()
}

fn jit_for_search(executable: &Executable) -> Vec<&'static str> {
    let (time, conjuncts) = (executable.search_time.unwrap_or(USUAL_TIME), executable.conjuncts);
    if time < LEAST_PAYING_TIME + PAYING_TIME * conjuncts as u32 {
        return vec![QUICK_JIT];
    }
    let is_small = is_mostly_checks(executable);
    let is_full = is_small && time >= FULL_PAYING_TIME * conjuncts as u32;
    let cheaper = CHEAPER_JIT.into_iter().filter(|_| !is_full);
    let waits = is_small && conjuncts > 0 && !executable.has_spare_core;
    cheaper.chain(waits.then_some(FOREGROUND_JIT)).collect()
}

fn is_mostly_checks(executable @ &Executable { conjuncts, .. }: &Executable) -> bool {
    // The classes that a driver will load are not counted yet, but its library is mostly large.
    let drives_library =
        executable.only_drives() && executable.dependencies.capacity() > 0 && conjuncts == 0;
    !drives_library
        && executable.counters_in_use() <= MANY_COUNTERS.max(COUNTERS_PER_FEW_CHECKS * conjuncts)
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
