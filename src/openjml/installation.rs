//! Finds OpenJML's files, and the Java that each generation needs.

use crate::error::setup_error;
use crate::jvm::Jdk;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const VARIABLES: [&str; 2] = ["OPENJML", "OJ"];
/// The compiler's file names, in the order of preference.
const COMPILERS: [&str; 2] = ["openjml", "openjml.jar"];
const REMEDY: &str = "unpack an OpenJML release, and name its folder with --openjml or OPENJML";

pub struct Installation {
    pub home: PathBuf,
    /// The `openjml` launcher, the jar, or both.
    pub compilers: Vec<PathBuf>,
    pub runtime_jar: PathBuf,
}

impl Installation {
    /// Takes the first of `--openjml`, `OPENJML`, `OJ` and `PATH` that names a place. If OpenJML is
    /// not there, that is an error: trying the next place might silently pick another release.
    pub fn find(flag: Option<&Path>) -> Result<Self> {
        let variable =
            |name| Some((name, env::var_os(name).filter(|path| !path.is_empty())?.into()));
        let (origin, path): (_, PathBuf) = flag
            .map(|path| ("--openjml", path.to_owned()))
            .or_else(|| VARIABLES.into_iter().find_map(variable))
            .or_else(|| Some(("`openjml` on PATH", which::which("openjml").ok()?)))
            .ok_or_else(|| {
                let cause =
                    "no OpenJML found: OPENJML and OJ are not set, and `openjml` is not on PATH";
                setup_error(cause, REMEDY)
            })?;
        Self::at(&path).map_err(|why| {
            setup_error(
                format!("no OpenJML found: {origin} is {}, but {why}", path.display()),
                REMEDY,
            )
        })
    }

    fn at(path: &Path) -> Result<Self, String> {
        let path = path.canonicalize().map_err(|error| format!("it cannot be read: {error}"))?;
        let (home, mut compilers) = match path.parent() {
            Some(home) if path.is_file() => (home.to_owned(), vec![path]),
            _ => (path.clone(), COMPILERS.map(|name| path.join(name)).into()),
        };
        compilers.retain(|compiler| compiler.is_file());
        let runtime_jar = home.join("jmlruntime.jar");
        if compilers.is_empty() {
            Err("it holds neither `openjml` nor openjml.jar".to_owned())
        } else if !runtime_jar.is_file() {
            Err(format!("{} is missing", runtime_jar.display()))
        } else {
            Ok(Self { home, compilers, runtime_jar })
        }
    }

    /// The launcher of the JDK that the newer generation includes.
    pub fn own_java(&self) -> Option<PathBuf> {
        Some(self.home.join("openjml-java")).filter(|java| java.is_file())
    }

    /// The JDK behind [`Self::own_java`]. The newer generation's classes may be too new for the
    /// user's JDK.
    pub fn own_jdk(&self) -> Option<Jdk> {
        let mut java = Command::new(self.own_java()?);
        crate::jvm::avoid_ascii_locale(&mut java);
        let output = java.args(["-XshowSettings:properties", "-version"]).output().ok()?;
        let settings = String::from_utf8_lossy(&output.stderr);
        let property =
            |name: &str| settings.lines().find_map(|line| line.trim().strip_prefix(name));
        Some(Jdk {
            home: property("java.home = ")?.into(),
            version: property("java.version = ")?.to_owned(),
        })
    }
}

/// The `java` that can run openjml.jar, which reads the platform's classes from rt.jar.
pub fn java_8() -> Result<PathBuf> {
    let remedy = "install a JDK 8 beside your other one, and set JAVA8_HOME to its folder";
    let java_in = |home: PathBuf| {
        let is_8 = ["jre/lib/rt.jar", "lib/rt.jar"].iter().any(|jar| home.join(jar).is_file());
        std::path::absolute(home.join("bin/java")).ok().filter(|java| is_8 && java.is_file())
    };
    if let Some(home) = env::var_os("JAVA8_HOME").filter(|home| !home.is_empty()) {
        let cause = format!("JAVA8_HOME is {}, but no Java 8 is there", home.display());
        return java_in(home.into()).ok_or_else(|| setup_error(cause, remedy));
    }
    usual_java_homes()
        .find_map(java_in)
        .ok_or_else(|| setup_error("openjml.jar runs only on Java 8, and none was found", remedy))
}

fn usual_java_homes() -> impl Iterator<Item = PathBuf> {
    let on_path = which::which_all("java").into_iter().flatten();
    let on_path =
        on_path.filter_map(|java| Some(java.canonicalize().ok()?.parent()?.parent()?.into()));
    let shelves = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"]
        .map(PathBuf::from)
        .into_iter()
        .chain(env::home_dir().map(|home| home.join(".sdkman/candidates/java")));
    let installed = shelves.flat_map(fs::read_dir).flatten().flatten();
    let installed = installed.flat_map(|entry| [entry.path(), entry.path().join("Contents/Home")]);
    env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(on_path).chain(installed)
}
