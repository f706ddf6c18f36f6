//! `jmlfuzz doctor`

use crate::cli::{Exit, describe};
use crate::jvm::{Jdk, Launcher};
use crate::openjml::OpenJml;
use crate::project::{Cache, check_compiler};
use crate::report::{print, printable};
use anyhow::Result;
use console::style;

/// The optional programs, each with what it is for and how to get it.
const OPTIONAL: [(&str, &str, &str); 5] = [
    ("z3", "solves the preconditions and branches that the search cannot", "install Z3"),
    ("mvn", "builds Maven projects that have no wrapper", "install Maven"),
    ("gradle", "builds Gradle projects that have no wrapper", "install Gradle"),
    ("afl-fuzz", "drives `jmlfuzz bridge`", "install AFL++"),
    ("afl-whatsup", "sums up the folders under fuzzer-out", "install AFL++"),
];

pub fn run() -> Exit {
    let jdk = check_jdk();
    match &jdk {
        Ok(jdk) => print(&format!(
            "{} JDK {} in {}",
            style("ok     ").green(),
            printable(&jdk.version),
            jdk.home.display()
        )),
        Err(error) => print(&format!("{} {}", style("missing").red().bold(), describe(error))),
    }
    print(&describe_cache());
    for (program, purpose, remedy) in OPTIONAL {
        print(&match which::which(program) {
            Ok(path) => format!("{} {program} at {}", style("ok     ").green(), path.display()),
            Err(_) => format!(
                "{} {program} is optional, and {purpose}\n  help: {remedy}",
                style("absent ").yellow()
            ),
        });
    }
    print(&match OpenJml::find(None) {
        Ok(openjml) => format!("{} {}", style("ok     ").green(), printable(&openjml.to_string())),
        Err(error) => format!(
            "{} OpenJML is optional, for --checker openjml: {}",
            style("absent ").yellow(),
            describe(&error)
        ),
    });
    if jdk.is_ok() { Exit::Clean } else { Exit::Setup }
}

fn describe_cache() -> String {
    let Some(folder) = Cache::usual_folder() else {
        return format!(
            "{} there is no cache\n  help: set XDG_CACHE_HOME",
            style("absent ").yellow()
        );
    };
    match Cache::open(&folder) {
        Ok(_) => format!("{} cache in {}", style("ok     ").green(), folder.display()),
        Err(error) => format!(
            "{} {} cannot be the cache, so every run builds anew: {error}\n  \
             help: make it a folder of your own with mode 700, or set XDG_CACHE_HOME",
            style("absent ").yellow(),
            folder.display()
        ),
    }
}

/// Finding a JDK is not enough: the agent must start on it, connect, and reach javac.
fn check_jdk() -> Result<Jdk> {
    let jdk = Jdk::find()?;
    check_compiler(&Launcher::new(jdk.clone())?)?;
    Ok(jdk)
}
