//! Finds an OpenJML and proves that it works, with the canary: a class with a one-line contract
//! that must accept one argument and reject another.

use super::compiler::{Compiler, Generation};
use super::diagnostics::first_lines;
use super::installation::Installation;
use super::process::{Answer, Process, Setup};
use super::workspace::Workspace;
use crate::error::setup_error;
use crate::jvm::{Jdk, Launcher};
use anyhow::Result;
use std::fmt;
use std::path::{Path, PathBuf};

const CANARY: &str = include_str!("../../java-agent/src/main/java/jmlfuzz/openjml/Canary.java");

pub struct OpenJml {
    pub(super) compiler: Compiler,
    pub(super) runtime_jar: PathBuf,
    /// `None` if the classes that OpenJML writes run on the user's JDK.
    pub(super) jdk: Option<Jdk>,
}

impl OpenJml {
    /// The OpenJML that the flag, `OPENJML`, `OJ` or `PATH` names. Its generation is found by
    /// trying which options compile the canary, and not from its version number.
    pub fn find(flag: Option<&Path>) -> Result<Self> {
        let installation = Installation::find(flag)?;
        let jdk = installation.own_jdk();
        let launcher = Launcher::new(jdk.clone().map_or_else(Jdk::find, Ok)?)?;
        let mut workspace = Workspace::new(&launcher)?;
        // The package is removed, or the JVM would load the agent's own `jmlfuzz.openjml.Canary`, which
        // has no checks.
        let name = Path::new("Canary.java");
        workspace.add(name, &CANARY.replace("package jmlfuzz.openjml;", ""), name)?;

        let compiler = probe(&installation, &workspace)?;
        let setup = Setup::new(&workspace, &installation.runtime_jar, &[], Vec::new(), Vec::new());
        if let Some(fault) = canary_fault(&mut Process::start(&launcher, &setup)?)? {
            return Err(setup_error(
                format!("the OpenJML in {} does not work: {fault}", installation.home.display()),
                "use the jmlruntime.jar of the same release; if `openjml-java` is missing, set JAVA_HOME to a JDK as new as OpenJML's",
            ));
        }
        Ok(Self { compiler, runtime_jar: installation.runtime_jar, jdk })
    }
}

fn probe(installation: &Installation, canary: &Workspace) -> Result<Compiler> {
    let mut complaint = None;
    for path in &installation.compilers {
        for compiler in Compiler::guesses(path)? {
            let compilation = compiler.compile(canary, &[])?;
            if compilation.succeeded {
                return Ok(compiler);
            }
            complaint.get_or_insert(compilation.output);
        }
    }
    let cause = format!(
        "the OpenJML in {} cannot compile a one-line contract:\n{}",
        installation.home.display(),
        first_lines(&complaint.unwrap_or_default())
    );
    Err(setup_error(cause.trim_end(), "unpack OpenJML again; 0.8.52 and 0.21 are known to work"))
}

fn canary_fault(process: &mut Process) -> Result<Option<String>> {
    for (argument, expected) in [("1", Answer::Accepted), ("0", Answer::Rejected)] {
        let fault = match process.run_main("Canary", &[argument.to_owned()])? {
            Some(answer) if answer == expected => continue,
            Some(Answer::Accepted) => "it lets a false precondition pass".to_owned(),
            Some(Answer::Rejected) => "it rejects a true precondition".to_owned(),
            Some(Answer::Unusable(error)) => format!("its classes do not run: {error}"),
            None => "its classes stop the JVM".to_owned(),
        };
        return Ok(Some(fault));
    }
    Ok(None)
}

impl fmt::Display for OpenJml {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let like = match self.compiler.generation {
            Generation::Old => "0.8",
            Generation::New => "0.21",
        };
        write!(out, "{}, with the options of {like}", self.compiler.path.display())?;
        self.compiler
            .java
            .as_ref()
            .map_or(Ok(()), |java| write!(out, ", run by {}", java.display()))
    }
}
