//! Has Maven fetch the jars that tests need.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Takes `group:name:version`.
pub fn fetch(artifact: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (_, name_and_version) = artifact.split_once(':').unwrap();
    let jar = folder.join(format!("{}.jar", name_and_version.replace(':', "-")));
    if !jar.exists() {
        let mut maven = Command::new("mvn");
        maven.args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"]);
        maven.arg(format!("-Dartifact={artifact}")).arg("-DoutputDirectory=.");
        let output = maven.current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    jar
}
