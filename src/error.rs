//! Errors that the user can fix.

/// A wrong command or set-up: what happened, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SetupError {
    pub cause: String,
    pub help: String,
}

/// The sources hold nothing that could be a target. That is a mistake where the user has named them,
/// but not in one of the many modules that a plug-in visits.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NothingToFuzz(pub String);

pub fn nothing_to_fuzz(cause: impl Into<String>, help: &str, is_mistake: bool) -> anyhow::Error {
    if is_mistake { setup_error(cause, help) } else { NothingToFuzz(cause.into()).into() }
}

/// Makes the error for a cause and its remedy.
pub fn setup_error(cause: impl Into<String>, help: impl Into<String>) -> anyhow::Error {
    SetupError { cause: cause.into(), help: help.into() }.into()
}
