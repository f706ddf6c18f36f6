//! Finds the JDK.

use crate::error::setup_error;
use anyhow::Result;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const OLDEST_RELEASE: u32 = 17;
const REMEDY: &str = "install a JDK, 17 or later, or set JAVA_HOME to one";

/// The error for a target that belongs to the JDK.
pub fn jdk_refusal(what: impl Display) -> anyhow::Error {
    setup_error(
        format!(
            "{what} is part of the JDK, which cannot be instrumented: the probes themselves run on \
             it, and a JVM takes those classes from the JDK whatever the class path holds"
        ),
        "fuzz a class of your own that calls it, or a copy of its sources in another package",
    )
}

#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: String,
}

impl Jdk {
    /// The JDK that `JAVA_HOME` names, or else the JDK whose `java` is on `PATH`.
    pub fn find() -> Result<Self> {
        let (java, origin) = if let Some(home) =
            env::var_os("JAVA_HOME").filter(|home| !home.is_empty())
        {
            (Path::new(&home).join("bin/java"), format!("JAVA_HOME is {}", home.display()))
        } else {
            let missing = |_| {
                setup_error("no JDK found: JAVA_HOME is not set, and `java` is not on PATH", REMEDY)
            };
            let java = which::which("java").map_err(missing)?;
            let origin = format!("`java` on PATH is {}", java.display());
            (java, origin)
        };
        let unfit = |why: &str| setup_error(format!("no JDK found: {origin}, but {why}"), REMEDY);
        let jdk = Self::beside(&java)
            .or_else(|| Self::ask(&java))
            .ok_or_else(|| unfit("no working Java is there"))?;
        if !jdk.home.join("bin/javac").is_file() {
            return Err(unfit("it is a runtime without javac"));
        } else if jdk.release() < OLDEST_RELEASE {
            return Err(unfit(&format!("it is version {}", jdk.version)));
        }
        Ok(jdk)
    }

    /// Fails if the path is this JDK's home, or a folder there that holds its classes.
    pub fn refuse_own(&self, path: &Path) -> Result<()> {
        let given = path.canonicalize().unwrap_or_default();
        let is_in = |folder| given.starts_with(self.home.join(folder));
        if given == self.home || is_in("jmods") || is_in("lib") {
            return Err(jdk_refusal(path.display()));
        }
        Ok(())
    }

    pub fn java(&self) -> PathBuf {
        self.home.join("bin/java")
    }

    pub fn release(&self) -> u32 {
        let first = self.version.split(|c: char| !c.is_ascii_digit()).next();
        first.and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    /// Reading the `release` file saves starting a JVM.
    fn beside(java: &Path) -> Option<Self> {
        let home = java.canonicalize().ok()?.parent()?.parent()?.to_owned();
        let release = fs::read_to_string(home.join("release")).ok()?;
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?;
        Some(Self { home, version: version.trim_matches('"').to_owned() })
    }

    /// For a `java` that only forwards to the real one, as on macOS and with version managers.
    fn ask(java: &Path) -> Option<Self> {
        let mut java = Command::new(java);
        let java = super::avoid_ascii_locale(&mut java);
        let output = java.args(["-XshowSettings:properties", "-version"]).output().ok()?;
        let settings = String::from_utf8_lossy(&output.stderr);
        let property =
            |name: &str| settings.lines().find_map(|line| line.trim().strip_prefix(name));
        Some(Self {
            home: property("java.home = ")?.into(),
            version: property("java.version = ")?.to_owned(),
        })
    }
}
