//! Shards and nodes that share an output folder, and their merge.

use crate::support::background::wait_until;
use crate::support::{Run, Sandbox, files_under, repository};
use serde_json::json;
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

const TRIO: &str = "class Trio {
    static int first(int n) { return n > 5 ? 1 : 10 / n; }
    static int second(int n) { return n < -5 ? 1 : 10 / (n - 1); }
    //@ requires n != n;
    static void never(int n) {}
}";

/// No search guesses a text from its hash.
const VAULT: &str = "import java.nio.file.*;
public class Vault { public static void main(String[] args) throws Exception {
    byte[] key = Files.readAllBytes(Paths.get(args[0]));
    long hash = java.util.UUID.nameUUIDFromBytes(key).getMostSignificantBits();
    if (hash == of(\"for \", \"jmlfuzz\")) { args[0] = \"\"; }
    if (hash == of(\"for \", \"afl\")) { args[0] = \"\"; } }
    static long of(String a, String b) {
        return java.util.UUID.nameUUIDFromBytes((a + b + \"!\").toUpperCase().getBytes()).getMostSignificantBits(); } }";

fn names(run: &Run) -> BTreeSet<String> {
    run.list("targets").iter().map(|target| target["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn shards_split_the_targets_and_a_merge_joins_them() {
    let sandbox = Sandbox::with("Trio.java", TRIO);
    let first = sandbox.fuzz(4000, &["--shard", "1/2"]);
    sandbox.jmlfuzz(&["merge"]).expect(first.status, &["only 1 of 2 shards have run"]);
    let mut command = sandbox.command(&["run", ".", "--runs", "5000"]);
    for (name, value) in [("ID", "2"), ("MIN", "1"), ("MAX", "2"), ("COUNT", "2")] {
        command.env(format!("SLURM_ARRAY_TASK_{name}"), value);
    }
    let second = sandbox.finish(&mut command);
    assert_eq!(second.summary["nodes"], json!(["shard-2"]));
    assert!(names(&first).is_disjoint(&names(&second)));
    sandbox.jmlfuzz(&["status"]).expect(0, &["shard-1", "shard-2", "9.0k runs, 2 findings open"]);

    let merged = sandbox.jmlfuzz(&["merge"]);
    merged.expect(1, &["Trio#never(int) was not tested: none of", "4/4 branches"]);
    assert_eq!(names(&merged), &names(&first) | &names(&second));
    assert_eq!(merged.java(), ["Trio.first(0);", "Trio.second(1);"]);
    assert_eq!(
        [&merged.summary["runs"], &merged.summary["nodes"]],
        [&json!(9000), &json!(["shard-1", "shard-2"])]
    );
    assert_eq!(merged.list("notes").len(), 1, "{}", merged.text);
    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
}

#[test]
fn a_summary_whose_notes_have_no_cause_merges_like_one_whose_notes_have() {
    let source = r"class Gaps {
        //@ requires n != n;
        static void never(int n) {}
        //@ requires n > 0; also requires n != n;
        //@ ensures n < 0 && n > 0 ==> \result == 1;
        static int half(int n) { return 0; }
        //@ requires n > 0;
        //@ ensures n < 0 ==> \result == 1;
        static int idle(int n) { return 0; } }";
    let sandbox = Sandbox::with("Gaps.java", source);
    let run = sandbox.fuzz(3000, &["--no-solver"]);
    let said = ["never(int) was not tested: none of", "no input entered the spec case", "vacuous"];
    assert_eq!(sandbox.jmlfuzz(&["merge"]).expect(0, &said).summary["notes"], run.summary["notes"]);

    let mut older = run.summary.clone();
    for note in older["notes"].as_array_mut().unwrap() {
        let first_fields = ["kind", "file", "line", "message", "java"];
        note.as_object_mut().unwrap().retain(|name, _| first_fields.contains(&name.as_str()));
    }
    sandbox.write("fuzzer-out/nodes/main/summary.json", older.to_string());
    assert_eq!(sandbox.jmlfuzz(&["merge"]).expect(0, &said).summary["notes"], run.summary["notes"]);
}

#[test]
fn a_merge_of_folders_keeps_their_coverage_in_fewer_inputs() {
    let source = "class A { static int f(int n, int[] a) { for (int x : a) { if (x > n) n++; } return n; } }";
    let sandbox = Sandbox::with("A.java", source);
    for (output, seed) in [("one", "1"), ("two", "2")] {
        sandbox
            .jmlfuzz(&["run", ".", "-j1", "--runs=50000", "--seed", seed, "-o", output])
            .expect(0, &[]);
    }
    let count = |folder: &str| {
        let files = files_under(&sandbox.path(folder)).into_iter();
        files.filter(|file| file.parent().unwrap().ends_with("queue")).count()
    };
    let before = [count("one"), count("two")];
    let merged = sandbox.jmlfuzz(&["merge", "one", "two"]);
    assert_eq!(merged.expect(0, &["4/4 branches"]).summary["runs"], 100_000);
    assert_eq!(before, [count("one"), count("two")]);
    let kept = sandbox.saved("queue");
    assert!((5..before[0] + before[1]).contains(&kept.len()), "{}", merged.text);
    sandbox.jmlfuzz(&["merge", "one", "two"]).expect(0, &[]);
    assert_eq!(sandbox.saved("queue"), kept);
    sandbox.jmlfuzz(&["replay"]).expect(0, &["valid inputs"]);
}

fn has_input(sandbox: &Sandbox, node: &str, origin: &str, content: &str) -> bool {
    let files =
        fs::read_dir(sandbox.path(format!("fuzzer-out/{node}/queue"))).into_iter().flatten();
    files.flatten().any(|file| {
        file.file_name().to_string_lossy().contains(&format!("sync:{origin}"))
            && fs::read(file.path()).is_ok_and(|bytes| bytes == content.as_bytes())
    })
}

#[test]
fn afl_fuzz_and_the_engine_import_each_others_finds() {
    let sandbox = Sandbox::with("src/Vault.java", VAULT);
    sandbox.write("ours/key", "FOR JMLFUZZ!");
    sandbox.write("theirs/key", "FOR AFL!");
    sandbox.javac(&["-d", "bin", "src/Vault.java"]);
    sandbox.jmlfuzz(&["instrument", "-i", "bin", "-o", "bin-instr"]).expect(0, &[]);
    let mut server = sandbox.start(&["serve", "-p", "0", "Vault", "@@"]);
    let port = crate::campaign::connect::ports_of(&mut server, 1).remove(0);
    let run = ["run", "src", "--driver", "Vault", "-j1", "--time=1h", "-i", "ours", "--node"];
    let engine = sandbox.start(&[&run[..], &["engine"]].concat());
    wait_until(|| sandbox.path("fuzzer-out/engine/fuzzer_stats").exists());

    let mut afl = Command::new("afl-fuzz");
    afl.args(["-i", "theirs", "-o", "fuzzer-out", "-S", "stock", "-t", "5000", "--"]);
    afl.args([env!("CARGO_BIN_EXE_jmlfuzz"), "bridge", "-p", &port, "@@"]);
    for name in ["I_DONT_CARE_ABOUT_MISSING_CRASHES", "SKIP_CPUFREQ", "NO_AFFINITY", "IMPORT_FIRST"]
    {
        afl.env(format!("AFL_{name}"), "1");
    }
    let afl = sandbox.start_command(afl.current_dir(sandbox.path("")));
    wait_until(|| has_input(&sandbox, "stock", "engine", "FOR JMLFUZZ!"));
    wait_until(|| has_input(&sandbox, "engine", "stock", "FOR AFL!"));
    sandbox.jmlfuzz(&["status"]).expect(0, &["stock (AFL)  running", "2 nodes (2 running)"]);
    sandbox.jmlfuzz(&[&run[..], &["stock"]].concat()).expect(2, &["running as node `stock`"]);
    afl.end_with(libc::SIGINT);
    engine.end_with(libc::SIGTERM).expect(143, &["4/4 branches"]);
    sandbox.jmlfuzz(&["merge"]).expect(0, &["from engine, stock", "4/4 branches"]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["(0 running)"]);
}

#[test]
fn the_slurm_script_runs_its_share() {
    let sandbox = Sandbox::with("Trio.java", TRIO);
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_jmlfuzz"));
    let mut task = Command::new(repository("shell/fuzz.slurm.sh"));
    task.args([".", "--runs=1000"]).current_dir(sandbox.path("")).env("JMLFUZZ", binary);
    task.env("XDG_CACHE_HOME", sandbox.cache.path()).env("SLURM_CPUS_PER_TASK", "3");
    task.env("SLURM_ARRAY_TASK_ID", "0").env("SLURM_ARRAY_TASK_COUNT", "3");
    let words = ["1 target (one shard of 3) with 3 workers", "as node shard-0"];
    sandbox.finish(&mut task).expect(1, &words);
}

#[test]
fn a_name_that_is_no_plain_folder_is_refused() {
    let sandbox = Sandbox::with("Trio.java", TRIO);
    for (name, cause) in
        [("../up", "letters, digits"), ("a$b", "letters, digits"), ("merged", "itself")]
    {
        sandbox.fuzz(1, &["--node", name]).expect(2, &[cause]);
    }
    sandbox.jmlfuzz(&["status"]).expect(2, &["no campaign has started", "help:"]);
    sandbox.jmlfuzz(&["merge"]).expect(2, &["no input is saved", "help:"]);
}
