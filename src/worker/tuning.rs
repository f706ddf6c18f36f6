//! JVM options that only change the speed. The JIT takes its time from the search, on the same cores.

use super::executable::{Executable, Variant};
use crate::jvm::{QUICK_JIT, serial_collector};
use std::time::Duration;

const ALWAYS: [&str; 4] = [
    // A small young generation stays in the processor's cache.
    "-Xmn16m",
    // Calls are many and short, so compiling a loop for the call that is in it is mostly wasted.
    "-XX:Tier4BackEdgeThreshold=2000000",
    "-XX:CompileCommand=quiet",
    // What few runs do must not swell the compiled code of every probe.
    "-XX:CompileCommand=dontinline,jmlfuzz.runtime.coverage.Comparisons::show*",
];

/// As it comes, the JIT inlines probes and checks many levels deep. It also bets that a branch which
/// was never taken never will be, and a fuzzer keeps proving it wrong.
const MODEST_JIT: [&str; 4] = [
    "-XX:FreqInlineSize=50",
    "-XX:MaxInlineLevel=4",
    "-XX:PerMethodTrapLimit=0",
    "-XX:PerBytecodeTrapLimit=0",
];

/// Only checks gain much from the full JIT, so it never pays for a large program with few of them.
const MANY_COUNTERS: usize = 2000;
const COUNTERS_PER_FEW_CHECKS: usize = 10;

/// How long a search must last for the full JIT to pay, for each conjunct.
const PAYING_TIME: Duration = Duration::from_millis(500);

/// Of a search that ends by itself.
const USUAL_TIME: Duration = Duration::from_secs(5);

/// Time and memory are judged under Java's own settings.
pub fn options(executable: &Executable, variant: Variant) -> Vec<&'static str> {
    let jit: &[_] = match variant {
        Variant::Plain | Variant::Deep => return Vec::new(),
        Variant::Checked | Variant::Unguided if full_jit_pays(executable) => &[],
        Variant::Checked | Variant::Unguided => &MODEST_JIT,
        // These run each of their inputs once.
        _ => &[QUICK_JIT],
    };
    ALWAYS.iter().chain(jit).copied().chain(serial_collector(&executable.jvm_args)).collect()
}

fn full_jit_pays(executable @ &Executable { conjuncts, search_time, .. }: &Executable) -> bool {
    // Which classes it will load is not known yet, but a driver is mostly there for its library.
    let drives_library =
        executable.has_driver() && executable.dependencies.capacity() > 0 && conjuncts == 0;
    !drives_library
        && executable.counters_in_use() <= MANY_COUNTERS.max(COUNTERS_PER_FEW_CHECKS * conjuncts)
        && search_time.unwrap_or(USUAL_TIME) >= PAYING_TIME * conjuncts as u32
}
