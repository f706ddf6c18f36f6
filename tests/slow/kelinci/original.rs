//! Each half of the original Kelinci with the other half of ours.
//!
//! `KELINCI` names a built checkout, and `JAVA8_HOME` the JDK that its instrumentor needs. Kelinci's
//! server listens on every interface unless that checkout was changed.

use crate::afl::{afl_fuzz, fuzz_until};
use crate::support::{JMLFUZZ, LAUNCHER, Project, Server, expect, free_port};
use std::path::PathBuf;

fn under(variable: &str, path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os(variable).expect(variable)).join(path)
}

#[test]
#[ignore = "needs Kelinci: set KELINCI and JAVA8_HOME"]
fn the_bridge_drives_the_original_server() {
    let project = Project::compiled();
    let java = || project.command(under("JAVA8_HOME", "bin/java"));
    let jar = under("KELINCI", "instrumentor/build/libs/kelinci.jar");
    expect(java().arg("-jar").arg(jar).args(["-i", "bin", "-o", "bin-instr"]), 0, "");
    let port = free_port().to_string();
    let _server =
        Server::start(java().args(["-cp", "bin-instr", LAUNCHER, "-p", &port, "Moody", "@@"]));
    let mut afl = afl_fuzz(&project, "b", &["-D"]);
    fuzz_until(
        &project,
        afl.arg(JMLFUZZ).args(["bridge", "-p", &port, "@@"]),
        &[("crashes", b'c')],
    );
}

#[test]
#[ignore = "needs Kelinci: set KELINCI and JAVA8_HOME"]
fn the_original_interface_drives_our_server_on_java_8() {
    for host in ["localhost", "127.0.0.1"] {
        let project = Project::instrumented();
        let mut java = project.command(under("JAVA8_HOME", "bin/java"));
        let server =
            Server::start(java.args(["-cp", "bin-instr", LAUNCHER, "-p", "0", "Moody", "@@"]));
        let mut afl = afl_fuzz(&project, "j", &["-D"]);
        afl.arg(under("KELINCI", "fuzzerside/interface"));
        afl.args(["-s", host, "-p", &server.port.to_string(), "@@"]);
        fuzz_until(&project, &mut afl, &[("crashes", b'c'), ("hangs", b'h')]);
    }
}
