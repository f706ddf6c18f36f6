//! Preconditions that only Z3 can meet, and those that nothing can.

use crate::support::{Run, Sandbox, repository};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const HARD: &str = "public class Hard {
    //@ requires (key ^ (key << 11) ^ (key >>> 5)) == 0x6E3A0F11C2D4B897L;
    public static void open(long key) {}
}";

fn fuzz(class: &str) -> Run {
    let name = format!("{class}.java");
    let source = fs::read(repository("tests/programs/search").join(&name)).unwrap();
    // With no limit, Z3 need not share the time with the search.
    Sandbox::with(&name, source).jmlfuzz(&[
        "run",
        ".",
        "-j",
        "1",
        "--seed",
        "1",
        "--max-len",
        "200",
    ])
}

fn note_on<'r>(run: &'r Run, method: &str) -> &'r str {
    let messages = run.list("notes").iter().map(|note| note["message"].as_str().unwrap());
    let mut own = messages.filter(|message| message.contains(&format!("#{method}(")));
    own.next().unwrap_or_else(|| panic!("no note on {method}:\n{}", run.text))
}

#[test]
fn a_model_reaches_the_call_whose_receiver_could_be_made() {
    let source = fs::read(repository("tests/programs/search/Solvable.java")).unwrap();
    // With this seed, a model for the last call alone is of no help.
    let options = ["--target", "Solvable#use", "--seed", "3", "--runs", "1000000"];
    let run = Sandbox::with("Solvable.java", source)
        .jmlfuzz(&[&["run", ".", "-j", "1"], &options[..]].concat());
    assert_eq!(run.expect(0, &[]).list("notes").len(), 0, "{}", run.text);
}

#[test]
fn models_reach_methods_of_every_kind() {
    let run = fuzz("Solvable");
    assert_eq!(run.expect(0, &[]).list("notes").len(), 0, "{}", run.text);
    assert!(run.list("targets").iter().all(|target| target["status"] == "fuzzed"), "{}", run.text);
}

#[test]
fn an_unsatisfiable_precondition_is_reported_with_its_conflict_and_any_bounds() {
    let run = fuzz("Unsatisfiable");
    let verdict = |method| {
        let verdict = note_on(&run, method).split_once("; ").map_or("", |(_, verdict)| verdict);
        verdict.replace("./Unsatisfiable.java", "").replace("Unsatisfiable.java", "")
    };
    assert_eq!(
        verdict("crossed"),
        "Z3 proves it unsatisfiable: `low > high` (:3) and `high - low > 5` (:4) conflict"
    );
    assert_eq!(verdict("wrapping"), "Z3 proves it unsatisfiable: `x + 1 < x` (:7) is never true");
    assert!(
        verdict("oneCase").starts_with("Z3 proves one spec case unsatisfiable: `x % 2 == 0`"),
        "{}",
        run.text
    );
    for method in ["tooLong", "emptySum"] {
        assert!(
            verdict(method).contains("unsatisfiable within these bounds (lengths up to"),
            "{}",
            run.text
        );
    }
    // Nothing is proved of what Z3 cannot see.
    assert_eq!(verdict("hashed"), "");
    assert!(verdict("partlyHashed").contains("sees only part"), "{}", run.text);
}

#[test]
fn a_starved_target_says_what_became_of_z3() {
    let sandbox = Sandbox::with("Hard.java", HARD);
    sandbox.fuzz(300_000, &["--no-solver"]).expect(3, &["Z3 could help, and was not asked"]);

    let with_own_path =
        || sandbox.with_own_path(&["run", "Hard.java", "-j", "1", "--runs", "300000"]);
    with_own_path().expect(3, &["Z3 could help: install it"]);
    sandbox.write("bin/z3", "#!/bin/sh\necho '(error \"line 1\")'\necho unsat\n");
    fs::set_permissions(sandbox.path("bin/z3"), fs::Permissions::from_mode(0o755)).unwrap();
    with_own_path().expect(3, &["Z3 failed: it answered `(error \"line 1\")`"]);
}

#[test]
fn a_seed_repeats_a_run_that_asks_z3() {
    let [first, second] = [(); 2].map(|()| {
        let sandbox = Sandbox::with("Hard.java", HARD);
        let valid_runs = sandbox.fuzz(300_000, &[]).expect(0, &[]).summary["valid_runs"].clone();
        (valid_runs, sandbox.saved("queue"))
    });
    assert_eq!(first, second);
}
