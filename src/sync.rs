//! Locks between the threads of a campaign.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one thread ends the campaign anyway, so what it left behind will do for the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
