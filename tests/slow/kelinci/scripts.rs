//! The scripts under JMLKelinci's names.

use crate::support::{JMLFUZZ, Project, Server, expect};
use std::env;
use std::path::Path;
use std::process::Command;

fn script(project: &Project, name: &str) -> Command {
    let folder = Path::new(JMLFUZZ).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap();
    let path = env::join_paths([folder].into_iter().chain(env::split_paths(&inherited))).unwrap();
    let mut command = project.command(format!("{}/shell/{name}", env!("CARGO_MANIFEST_DIR")));
    command.env("PATH", path).env("DRIVER", "Moody").env("PORT", "0");
    command
}

#[test]
fn two_scripts_take_a_project_from_sources_to_a_campaign() {
    let project = Project::new();
    let server = Server::start(&mut script(&project, "instrumentKelinci.sh"));
    let mut fuzz = script(&project, "startFuzzing.sh");
    fuzz.env("PORT", server.port.to_string()).env("TIMEOUT", "1000").env("AFL_NO_AFFINITY", "1");
    expect(fuzz.args(["-E", "50"]), 0, "");
    assert!(project.path("fuzzer-out/afl/fuzzer_stats").is_file());
}

#[test]
fn a_missing_openjml_is_an_error_before_anything_is_served() {
    let project = Project::new();
    project.write("jml/JMLDriver.java", "class JMLDriver {}");
    let mut instrument = script(&project, "instrumentJMLKelinci.sh");
    expect(instrument.env("OPENJML", "absent"), 2, "no OpenJML found");
}
