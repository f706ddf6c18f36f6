//! The bridge under the real afl-fuzz.

use crate::support::{JMLFUZZ, Project, expect};
use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

/// An afl-fuzz that starts from one seed, and ends by itself.
pub fn afl_fuzz(project: &Project, seed: &str, flags: &[&str]) -> Command {
    project.write("in_dir/seed", seed);
    let mut command = project.command("afl-fuzz");
    command.args(["-i", "in_dir", "-o", "out", "-s", "1", "-t", "1000", "-V", "80"]).args(flags);
    for name in ["I_DONT_CARE_ABOUT_MISSING_CRASHES", "SKIP_CPUFREQ", "NO_AFFINITY", "DEBUG_CHILD"]
    {
        command.env(format!("AFL_{name}"), "1");
    }
    command.arg("--");
    command
}

fn bridged(project: &Project, port: u16, seed: &str, flags: &[&str]) -> Command {
    let mut command = afl_fuzz(project, seed, flags);
    command.arg(JMLFUZZ).args(["bridge", "-p", &port.to_string()]);
    command
}

/// The inputs in one of AFL's folders.
pub fn saved(project: &Project, folder: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(project.path("out/default").join(folder)).into_iter().flatten();
    let inputs =
        entries.flatten().filter(|file| file.file_name().to_string_lossy().contains("id:"));
    inputs.map(|file| fs::read(file.path()).unwrap()).collect()
}

/// Fuzzes until inputs with these first bytes are in these folders.
pub fn fuzz_until(project: &Project, command: &mut Command, goals: &[(&str, u8)]) {
    let log = fs::File::create(project.path("afl.log")).unwrap();
    let mut afl = command.stdout(log).stderr(Stdio::inherit()).spawn().unwrap();
    let has = |&(folder, first): &(&str, u8)| {
        saved(project, folder).iter().any(|input| input.first() == Some(&first))
    };
    while !goals.iter().all(has) {
        let log = || String::from_utf8_lossy(&project.read("afl.log")).into_owned();
        assert!(afl.try_wait().unwrap().is_none(), "afl-fuzz ended first:\n{}", log());
        std::thread::sleep(Duration::from_millis(50));
    }
    // SAFETY: the child is not yet reaped, so the id is its own.
    unsafe { libc::kill(afl.id() as libc::pid_t, libc::SIGINT) };
    afl.wait().unwrap();
}

#[test]
fn afl_saves_a_crash_and_a_hang_and_finds_the_maps_stable() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    // The deterministic stages flip a bit of the seed to `c`, and another to `h`.
    let mut afl = bridged(&project, server.port, "j", &["-D"]);
    fuzz_until(&project, afl.arg("@@"), &[("crashes", b'c'), ("hangs", b'h')]);

    let stats = String::from_utf8(project.read("out/default/fuzzer_stats")).unwrap();
    let line = stats.lines().find(|line| line.starts_with("stability")).unwrap();
    let stability: f64 = line.split([':', '%']).nth(1).unwrap().trim().parse().unwrap();
    assert!(stability >= 99.0, "{stats}");
    let crashes = saved(&project, "crashes");
    assert!(crashes.iter().all(|input| b"cYZR".contains(&input[0])), "{crashes:?}");
}

#[test]
fn afl_can_give_the_input_on_standard_input() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    fuzz_until(&project, &mut bridged(&project, server.port, "b", &["-D"]), &[("crashes", b'c')]);
}

#[test]
fn invalid_inputs_never_run_and_afl_keeps_one_at_most() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    project.write("valid", "b");
    let mut afl = bridged(&project, server.port, "b", &["-D", "-E", "500"]);
    expect(afl.args(["--precondition", "cmp -s valid @@", "@@"]), 0, "");
    let mut queue = BTreeSet::from_iter(saved(&project, "queue"));
    assert!(queue.remove(&b"b"[..]) && queue.len() <= 1, "{queue:?}");
    assert!(saved(&project, "crashes").is_empty());
}

#[test]
fn a_broken_or_endless_precondition_stops_the_campaign() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    for (command, cause) in [("cmp absent @@", "must exit 0"), ("tail -f @@", "timeout")] {
        let mut afl = bridged(&project, server.port, "b", &[]);
        expect(afl.args(["--precondition", command, "@@"]), 1, cause);
    }
}

#[test]
fn a_server_that_dies_stops_the_campaign() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    let mut afl = bridged(&project, server.port, "b", &["-D"]);
    std::thread::scope(|scope| {
        let campaign = scope.spawn(|| expect(afl.arg("@@"), 1, "no Kelinci server answers"));
        while saved(&project, "crashes").is_empty() && !campaign.is_finished() {
            std::thread::sleep(Duration::from_millis(50));
        }
        drop(server);
    });
}
