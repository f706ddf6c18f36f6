//! The memory that a process group holds. A limit on the address space would be simpler, but a JVM
//! or a sanitizer reserves far more than it uses, and would not start.

use std::fs;

/// The resident memory in bytes. 0 where there is no `/proc`.
pub fn of_group(group: u32) -> u64 {
    let kibibytes = |entry: fs::DirEntry| {
        let process = entry.file_name().to_str()?.parse().ok()?;
        // Asking is cheaper than reading each process's file. rustix cannot do it: its result must
        // not be 0, which is the group of a kernel thread.
        // SAFETY: the call touches no memory.
        (unsafe { libc::getpgid(process) } == group as i32).then_some(())?;
        let status = fs::read(entry.path().join("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        resident.split_whitespace().next()?.parse::<u64>().ok()
    };
    1024 * fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(kibibytes).sum::<u64>()
}
