//! Puts a JVM under the guard on side effects. The agent's `guard` package is the other side.

use super::Names;
use std::path::Path;
use std::{fs, io};

const HOOK: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/java-agent/target/classes/jmlfuzz/guard/Hook.class"));

/// The options that load the guard, from the folder that holds the agent.
pub(super) fn options(agent_folder: &Path) -> Vec<String> {
    let folder = agent_folder.display();
    // `-javaagent` loads the same library, but also adds a module. The JVM then cannot use the
    // JDK's archived module graph, and starts some 30 ms later.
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

/// Makes the scratch folder the JVM's temporary folder, and names it to the guard. The guard clears
/// that folder, so it gets a property of its own: `--jvm-arg` can point `java.io.tmpdir` and
/// `user.dir` at files that must never be cleared.
pub(super) fn scratch_options(scratch: &Path) -> [String; 2] {
    [Names::SCRATCH_PROPERTY, "java.io.tmpdir"]
        .map(|name| format!("-D{name}={}", scratch.display()))
}
