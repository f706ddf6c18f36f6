//! Puts a JVM under the guard on side effects. The agent's `guard` package is the other side.

use std::path::Path;
use std::{fs, io};

const HOOK: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/java-agent/target/classes/jmlfuzz/guard/Hook.class"));

/// Tells the guard that the JVM runs a driver, whose temporary files last as long as its static state.
pub(super) const FOR_DRIVER: &str = "-Djmlfuzz.driver=true";

/// The agent logs this when it cannot patch the JDK.
pub(super) const UNFIT_JDK: &str = "the guard on side effects does not fit this JDK";

/// The options that load the guard, from the folder that holds the agent.
pub(super) fn options(agent_folder: &Path) -> Vec<String> {
    let folder = agent_folder.display();
    // `-javaagent` loads the same library, but also adds a module, and so loses the JDK's archive
    // of its module graph and some 30 ms.
    vec![
        format!("-Xbootclasspath/a:{folder}/boot"),
        format!("-agentlib:instrument={folder}/agent.jar"),
    ]
}

/// Writes the one class that the patched JDK must be able to see.
pub(super) fn write_hook(agent_folder: &Path) -> io::Result<()> {
    let package = agent_folder.join("boot/jmlfuzz/guard");
    fs::create_dir_all(&package)?;
    fs::write(package.join("Hook.class"), HOOK)
}

/// Temporary files go to the scratch folder too. The guard is told of it apart from the working
/// and the temporary folder, which `--jvm-arg` can point at files that must never be cleared.
pub(super) fn scratch_options(scratch: &Path) -> [String; 2] {
    ["jmlfuzz.scratch", "java.io.tmpdir"].map(|name| format!("-D{name}={}", scratch.display()))
}
