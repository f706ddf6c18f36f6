//! Has the agent add probes and the server to compiled classes. `InstrumentMain` is the other side.

use super::output::Output;
use crate::error::setup_error;
use crate::jvm::{Jdk, Launcher, Request, jdk_refusal, message};
use anyhow::Result;
use serde::Deserialize;
use std::path::Path;

const MAIN_CLASS: &str = "jmlfuzz.kelinci.instrument.InstrumentMain";

#[derive(Deserialize)]
pub struct Instrumented {
    pub classes: usize,
    pub warnings: Vec<String>,
}

message! {
    /// The only request that the instrumentor's JVM gets.
    struct InstrumentForAfl {
        /// A class file, a folder or a jar.
        input: String,
        /// Where the result goes. The Rust process moves it to the user's path.
        staging: String,
        as_jar: bool,
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Done(Instrumented),
    Failed {
        cause: String,
        help: String,
    },
    Refused {
        #[serde(rename = "is_jdk")]
        _is_jdk: bool,
    },
}

/// The input is a class file, a folder or a jar. If it cannot be instrumented, nothing is written.
pub fn instrument(input: &Path, output: &Path) -> Result<Instrumented> {
    let input = input.canonicalize().map_err(|error| {
        let cause = format!("cannot read {}: {error}", input.display());
        setup_error(cause, "give -i a class file, a folder of classes or a jar")
    })?;
    let output = Output::apart_from(&input, output)?;
    let launcher = Launcher::new(Jdk::find()?)?;
    launcher.jdk().refuse_own(&input)?;
    let staged = launcher.folder().join("instrumented");
    let mut request = Request::of(&InstrumentForAfl {
        input: input.to_string_lossy().into(),
        staging: staged.to_string_lossy().into(),
        as_jar: output.is_jar(),
    });
    match launcher.start(MAIN_CLASS, &[])?.ask(&mut request)?.json()? {
        Answer::Done(instrumented) => output.install(&staged).map(|()| instrumented),
        Answer::Refused { .. } => Err(jdk_refusal(input.display())),
        Answer::Failed { cause, help } => Err(setup_error(cause, help)),
    }
}
