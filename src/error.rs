//! Errors that the user can fix.

/// A wrong command or set-up: what happened, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SetupError {
    pub cause: String,
    pub help: String,
}

/// Makes the error for a cause and its remedy.
pub fn setup_error(cause: impl Into<String>, help: impl Into<String>) -> anyhow::Error {
    SetupError { cause: cause.into(), help: help.into() }.into()
}
