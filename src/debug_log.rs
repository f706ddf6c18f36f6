//! The debug log on the standard error, which `JMLFUZZ_LOG` switches on.
//!
//! Users attach it to bug reports. So no event may hold a JVM option or the value of an
//! environment variable, since either can be a password.

use crate::error::setup_error;
use anyhow::Result;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

pub const VARIABLE: &str = "JMLFUZZ_LOG";

/// Starts the log, if the environment asks for it.
pub fn start() -> Result<()> {
    let Some(wanted) = std::env::var_os(VARIABLE).filter(|wanted| !wanted.is_empty()) else {
        return Ok(());
    };
    let targets: Targets = wanted.to_string_lossy().parse().map_err(|error| {
        setup_error(
            format!("{VARIABLE} cannot be read: {error}"),
            "set it to `debug` or `trace`, or for one module to `jmlfuzz::worker=debug`",
        )
    })?;
    let log = tracing_subscriber::fmt().with_max_level(Level::TRACE).with_timer(Uptime::default());
    log.with_writer(std::io::stderr).finish().with(targets).init();
    Ok(())
}
