//! The memory that a process group holds. A limit on the address space would be simpler, but a JVM
//! or a sanitizer reserves far more than it uses, and would not start.

use std::fs;

/// Among the fields of `/proc/PID/stat` that follow the name.
const RESIDENT_PAGES_FIELD: usize = 21;

/// In bytes. Nothing where there is no `/proc`.
pub fn of_group(group: u32) -> u64 {
    let pages = |entry: fs::DirEntry| {
        let process = entry.file_name().to_str()?.parse().ok()?;
        // SAFETY: it touches no memory. Asking is cheaper than reading each process's file.
        (unsafe { libc::getpgid(process) } == group as i32).then_some(())?;
        let status = fs::read(entry.path().join("stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        status.rsplit_once(')')?.1.split_whitespace().nth(RESIDENT_PAGES_FIELD)?.parse::<u64>().ok()
    };
    // SAFETY: it touches no memory.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    page_size * fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(pages).sum::<u64>()
}
