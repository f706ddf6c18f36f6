//! A hash for names in stored files. Its values must never change, or those files would no longer
//! match the program.

/// FNV-1a, 32 bits.
pub fn stable_hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
