//! The memory and the file descriptors of a live process, from Linux's /proc.

use std::fs;

#[derive(Default)]
pub struct Usage {
    pub resident_mib: u64,
    pub peak_mib: u64,
    pub descriptors: usize,
}

impl Usage {
    pub fn of(pid: u32) -> Self {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        let mib = |name: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
            value.and_then(|kib| kib.trim().parse::<u64>().ok()).unwrap_or(0) >> 10
        };
        let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).map_or(0, Iterator::count);
        Self { resident_mib: mib("VmRSS:"), peak_mib: mib("VmHWM:"), descriptors }
    }

    pub fn of_children(pid: u32) -> Self {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let lists =
            threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
        let children = lists.collect::<String>();
        let each = children.split_whitespace().filter_map(|child| child.parse().ok()).map(Self::of);
        each.fold(Self::default(), |sum, one| Self {
            resident_mib: sum.resident_mib + one.resident_mib,
            peak_mib: sum.peak_mib + one.peak_mib,
            descriptors: sum.descriptors + one.descriptors,
        })
    }
}
