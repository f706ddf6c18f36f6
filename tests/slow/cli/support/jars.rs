//! Has Maven fetch the jars that tests need.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

/// A test must not read a jar that another is still fetching.
static TURN: Mutex<()> = Mutex::new(());

/// Takes `group:name:version`, which `:extension:classifier` may follow.
pub fn fetch(artifact: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let jar = folder.join(match artifact.split(':').collect::<Vec<_>>()[1..] {
        [name, version, extension, kind] => format!("{name}-{version}-{kind}.{extension}"),
        ref parts => format!("{}.jar", parts.join("-")),
    });
    let _turn = TURN.lock();
    if !jar.exists() {
        let mut maven = Command::new("mvn");
        maven.args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"]);
        maven.arg(format!("-Dartifact={artifact}")).arg("-DoutputDirectory=.");
        let output = maven.current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    jar
}
