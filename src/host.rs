//! The name of this machine.

use std::ffi::CStr;

pub fn name() -> String {
    let mut name = [0_u8; 256];
    // SAFETY: the length leaves the buffer's last zero alone.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    CStr::from_bytes_until_nul(&name).map(CStr::to_string_lossy).unwrap_or_default().into_owned()
}
