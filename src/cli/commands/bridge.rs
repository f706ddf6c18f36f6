//! `jmlfuzz bridge`

use crate::cli::Exit;
use crate::kelinci::{Bridge, DEFAULT_PORT, ForkServer, Outcome, Precondition, Status};
use crate::report::print;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The host of the Kelinci server
    #[arg(short, long, value_name = "HOST", default_value = "localhost")]
    server: String,
    /// Its port
    #[arg(short, long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// A command to run before each input, with @@ for the file: it exits 0 if the input is valid
    /// and 1 if not. It is split into words, and no shell sees it
    #[arg(long, value_name = "COMMAND", requires = "file")]
    precondition: Option<String>,
    /// The input: @@ under afl-fuzz [default: the standard input]
    file: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    // First, before anything else can open a descriptor with one of AFL's numbers.
    let fork_server = ForkServer::inherited();
    let check = arguments.precondition.as_deref().zip(arguments.file.as_deref());
    let precondition = check.map(|(command, file)| Precondition::new(command, file)).transpose()?;
    let Arguments { server, port, file, .. } = arguments;
    let mut bridge = Bridge::connect(server, *port, file.clone(), precondition)?;
    if let Some(fork_server) = fork_server {
        bridge.serve(fork_server)?;
        return Ok(Exit::Clean);
    }
    let (word, exit) = match bridge.run_once()? {
        Outcome::Invalid => ("invalid", Exit::NothingTested),
        Outcome::Ran(Status::Ok) => ("ok", Exit::Clean),
        Outcome::Ran(Status::Timeout) => ("timeout", Exit::Findings),
        Outcome::Ran(Status::Crash) => {
            print("crash");
            // AFL's tools know a crash only by a signal.
            std::process::abort()
        }
    };
    print(word);
    Ok(exit)
}
