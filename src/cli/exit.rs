//! The exit statuses. Scripts and CI depend on them, so none ever changes its meaning.

use std::process::ExitCode;

/// For the help of the commands that run inputs.
pub const HELP: &str = "Exit status:
    0  nothing was found
    1  there are findings, or open ones that could not be replayed
    2  the command or the set-up is wrong
    3  nothing was tested, because no target got a valid input
  143  SIGTERM or SIGHUP stopped a run that had found nothing yet";

/// The bridge runs one input, so the same numbers have narrower meanings.
pub const BRIDGE_HELP: &str = "Without afl-fuzz, it runs the input once. Exit status:
  0  the program ended normally
  1  the server's timeout ran out
  2  the command or the set-up is wrong
  3  the input is invalid
A crash ends it with SIGABRT.";

#[derive(Clone, Copy, Debug)]
pub enum Exit {
    /// The command did its work, and found nothing.
    Clean,
    /// There is a finding, an open finding that could not be judged, or a note of a `--fail-on` kind.
    Findings,
    /// The command line or the set-up is wrong, or the command could not finish. clap ends with the
    /// same status.
    Setup,
    /// No target got a valid input, so the absence of findings says nothing.
    NothingTested,
    /// A second Ctrl-C ended the process at once. Shells report the same for SIGINT.
    Aborted,
    /// SIGTERM or SIGHUP stopped a run that had found nothing yet. Shells and job schedulers report
    /// the same for SIGTERM.
    Terminated,
    /// `runrac` passes on the status of the class that it ran.
    OfChild(u8),
}

impl Exit {
    fn status(self) -> u8 {
        match self {
            Self::Clean => 0,
            Self::Findings => 1,
            Self::Setup => 2,
            Self::NothingTested => 3,
            Self::Aborted => 130,
            Self::Terminated => 143,
            Self::OfChild(status) => status,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.status().into()
    }
}

/// From now on, a signal asks the command to end in good order, and does not kill it.
pub fn handle_signals() -> std::io::Result<()> {
    crate::interrupt::install(Exit::Aborted.status())
}
