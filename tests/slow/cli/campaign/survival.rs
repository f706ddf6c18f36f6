//! Campaigns that are killed, or whose disk fills up, at random moments.
//!
//! `JMLFUZZ_ROUNDS=100 cargo test --test cli survival::` does more rounds than the usual few.

use crate::support::background::{Background, is_alive, signal, wait_until};
use crate::support::{Run, Sandbox, files_under};
use fastrand::Rng;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const METHODS: usize = 12;

/// A campaign is begun anew after so many rounds, since little is written once all is found.
const ROUNDS_PER_CAMPAIGN: u32 = 2;

fn campaigns() -> u64 {
    let rounds = env::var("JMLFUZZ_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    u32::div_ceil(rounds, ROUNDS_PER_CAMPAIGN).into()
}

/// Each method has one bug, on a line of its own, and many inputs worth keeping.
fn maze() -> Sandbox {
    let mut source = "class Maze {\n".to_owned();
    for method in 0..METHODS {
        let _ = writeln!(
            source,
            "static int m{method}(int[] a, int k) {{ int n = 0; for (int x : a) {{ \
             if (x > k) n++; if (x % 3 == 0) n--; }} return 9 / (k - {method}); }}"
        );
    }
    let sandbox = Sandbox::with("src/Maze.java", source + "}");
    fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
}

fn command(sandbox: &Sandbox, output: &Path, limit: &str) -> Command {
    let mut command = sandbox.command(&["run", "src", "-j", "2", limit, "-o"]);
    command.arg(output).env("TMPDIR", sandbox.path("tmp"));
    command
}

/// All that a campaign has ever saved or shown.
#[derive(Default)]
struct Witness {
    inputs: BTreeMap<PathBuf, Vec<u8>>,
    finding_ids: Vec<String>,
}

impl Witness {
    fn check(&mut self, output: &Path, run: &Run) {
        for (path, content) in &self.inputs {
            assert_eq!(&fs::read(path).unwrap(), content, "{}", path.display());
        }
        for path in if output.exists() { files_under(output) } else { Vec::new() } {
            let (content, folder) = (fs::read(&path).unwrap(), path.parent().unwrap());
            if folder.ends_with("queue") || folder.ends_with("crashes") {
                // A signature, a tag, a length, the elements and one more number.
                let length = u32::from_le_bytes(content[5..9].try_into().unwrap()) as usize;
                assert_eq!(content.len(), 13 + 4 * length, "{}", path.display());
                self.inputs.insert(path, content);
            } else if path.extension().is_some_and(|extension| extension == "json") {
                serde_json::from_slice::<Value>(&content).unwrap();
            } else if path.ends_with("plot_data") {
                assert!(content.is_empty() || content.ends_with(b"\n"));
            }
        }
        let shown = run.text.lines().filter_map(|line| line.trim().strip_prefix("finding "));
        self.finding_ids.extend(shown.map(|line| line[..6].to_owned()));
        for id in &self.finding_ids {
            let record = fs::read(output.join(format!("nodes/main/findings/{id}.json"))).unwrap();
            let record: Value = serde_json::from_slice(&record).unwrap();
            assert_eq!([&record["state"], &record["kind"]], ["open", "exception"]);
            assert!(self.inputs.contains_key(&output.join(record["input"].as_str().unwrap())));
        }
    }

    /// A run of one input finds nothing by itself.
    fn check_resumption(&mut self, sandbox: &Sandbox, output: &Path) {
        let run = sandbox.finish(&mut command(sandbox, output, "--runs=1"));
        let summary = fs::read_to_string(output.join("summary.json")).expect(&run.text);
        assert!(self.finding_ids.iter().all(|id| summary.contains(id)), "{}", run.text);
        assert!(!summary.contains(r#""kind": "skipped""#), "{}", run.text);
        self.check(output, &run);
        assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
    }
}

fn pause(rng: &mut Rng, most_milliseconds: u64) {
    thread::sleep(Duration::from_millis(rng.u64(..most_milliseconds)));
}

fn kill_a_jvm(campaign: &Background<'_>, rng: &mut Rng) {
    if let Some(jvm) = rng.choice(campaign.children()) {
        signal(jvm, libc::SIGKILL);
    }
}

#[test]
fn a_killed_campaign_loses_nothing_and_leaves_no_jvm() {
    let sandbox = maze();
    for seed in 0..campaigns() {
        let (mut rng, mut witness) = (Rng::with_seed(seed), Witness::default());
        let output = &sandbox.path(format!("out{seed}"));
        for _ in 0..ROUNDS_PER_CAMPAIGN {
            let campaign = sandbox.start_command(&mut command(&sandbox, output, "--time=1h"));
            for _ in 0..rng.u32(..3) {
                pause(&mut rng, 1200);
                kill_a_jvm(&campaign, &mut rng);
            }
            pause(&mut rng, 2000);
            // Stopped, it starts no JVM that the list would miss.
            campaign.signal(libc::SIGSTOP);
            let jvms = campaign.children();
            let (run, killed) = (campaign.end_with(libc::SIGKILL), Instant::now());
            run.expect(-1, &[]);
            while jvms.iter().any(|&jvm| is_alive(jvm)) {
                assert!(killed.elapsed() < Duration::from_secs(2));
            }
            witness.check(output, &run);
        }
        witness.check_resumption(&sandbox, output);
    }
}

/// Takes all the room that there is.
fn fill(path: &Path) {
    let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
    let error = std::io::copy(&mut std::io::repeat(0), &mut file).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
}

#[test]
fn a_full_disk_ends_the_campaign_with_a_message_and_tears_nothing() {
    let sandbox = maze();
    // A small disk, in a namespace that ends with its process.
    let script = "mount -t tmpfs -o size=12m disk disk && echo $$ mounted && exec sleep 1d";
    fs::create_dir(sandbox.path("disk")).unwrap();
    let mut unshare = Command::new("unshare");
    unshare.args(["-Urm", "sh", "-c", script]).current_dir(sandbox.path(""));
    let mut holder = sandbox.start_command(&mut unshare);
    holder.await_text("mounted");
    let disk =
        PathBuf::from(format!("/proc/{}/cwd/disk", holder.text().split(' ').next().unwrap()));
    let (output, ballast) = (&disk.join("out"), &disk.join("ballast"));
    for seed in 0..campaigns() {
        let (mut rng, mut witness) = (Rng::with_seed(seed), Witness::default());
        for _ in 0..ROUNDS_PER_CAMPAIGN {
            let campaign = sandbox.start_command(&mut command(&sandbox, output, "--time=1h"));
            pause(&mut rng, 2500);
            // Renaming a file over another frees a little, which the campaign could live on.
            wait_until(|| {
                fill(ballast);
                campaign.text().contains("error:")
            });
            let run = campaign.wait();
            run.expect(2, &["No space left", "help: make room"]);
            fs::remove_file(ballast).unwrap();
            witness.check(output, &run);
        }
        witness.check_resumption(&sandbox, output);
        fs::remove_dir_all(output).unwrap();
    }
}

#[test]
fn killed_workers_make_no_finding_and_a_signal_to_all_gives_a_whole_summary() {
    let (sandbox, mut rng) = (maze(), Rng::with_seed(1));
    let mut campaign = sandbox.start(&["run", "src", "-j", "2", "--time", "1h", "--verbose"]);
    campaign.await_text("Fuzzing");
    for _ in 0..4 {
        pause(&mut rng, 1000);
        kill_a_jvm(&campaign, &mut rng);
    }
    for line in 2..METHODS + 2 {
        campaign.await_text(&format!("Maze.java:{line}: exception"));
    }
    // As a scheduler does when the time is up.
    campaign.children().into_iter().for_each(|jvm| signal(jvm, libc::SIGTERM));
    let run = campaign.end_with(libc::SIGTERM);
    run.expect(1, &["12 findings"]);
    assert_eq!(run.summary["branches"]["covered"], run.summary["branches"]["total"]);
    let others = run.list("notes").iter().filter(|note| note["kind"] != "flaky");
    assert_eq!(others.count(), 1, "{}", run.expect(1, &["a signal stopped node main"]).text);
}

#[test]
fn a_killed_run_is_never_reported_as_the_clean_one_before_it() {
    let source = "class A { static int f(int x) { return 9 * x; } }";
    let sandbox = Sandbox::with("A.java", source);
    sandbox.fuzz(100, &[]).expect(0, &[]);
    sandbox.write("A.java", source.replace('*', "/"));
    let mut campaign = sandbox.start(&["run", ".", "-j1", "--time=1h"]);
    campaign.await_text("saved as");
    sandbox.jmlfuzz(&["report"]).expect(2, &["is still going on", "by zero"]);
    assert!(campaign.end_with(libc::SIGKILL).summary.is_null());
    sandbox.jmlfuzz(&["report"]).expect(2, &["died before its end", "by zero", "jmlfuzz merge"]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["died", "1 finding open"]);

    // Nor as that of another node, which has nothing to do with the finding.
    sandbox.write("B.java", "class B { static void g() {} }");
    sandbox.jmlfuzz(&["run", "B.java", "-j1", "--runs=1", "--node=other"]).expect(0, &[]);
    let report = sandbox.jmlfuzz(&["report", "--format=junit", "--dest=-"]);
    report.expect(0, &["<failure", "by zero", "node main has died"]);
}

#[test]
fn a_run_that_sigterm_stops_does_not_pass_for_a_finished_one() {
    let sandbox = Sandbox::with("A.java", "class A { static void f(int x) {} }");
    for (signal, status) in [(libc::SIGINT, 0), (libc::SIGTERM, 143)] {
        let mut campaign = sandbox.start(&["run", ".", "-j1", "--time=1h"]);
        campaign.await_text("Fuzzing");
        let plots = || {
            files_under(&sandbox.path("fuzzer-out")).into_iter().any(|it| it.ends_with("plot_data"))
        };
        wait_until(|| signal != libc::SIGINT || plots());
        assert_eq!(
            campaign.end_with(signal).expect(status, &["0 findings"]).summary["stopped"],
            true
        );
    }
    sandbox.jmlfuzz(&["status"]).expect(0, &["main  stopped"]);
    assert!(sandbox.jmlfuzz(&["merge"]).text.contains("a signal stopped node main"));
}
