//! Branches, hazards and postconditions that only concolic solving reaches.

use crate::support::{Sandbox, repository};
use std::collections::BTreeSet;
use std::fs;

/// The solver earns its time by the effort of the search.
const RUNS: u32 = 20_000_000;

fn scrambled() -> Sandbox {
    let source = fs::read(repository("tests/programs/search/Scrambled.java")).unwrap();
    Sandbox::with("Scrambled.java", source)
}

fn html(sandbox: &Sandbox) -> String {
    sandbox.jmlfuzz(&["report", "--dest", "report.html"]).expect(0, &[]);
    sandbox.read("report.html")
}

#[test]
fn each_kind_of_term_is_solved_and_the_report_says_what_was_tried_for_the_rest() {
    let sandbox = scrambled();
    let run = sandbox.fuzz(RUNS, &[]);
    let targets = run.list("findings").iter().map(|finding| finding["target"].as_str().unwrap());
    let found: BTreeSet<_> = targets.map(|name| name.split(['#', '(']).nth(1).unwrap()).collect();
    let all = "bothArms boxed checksum choice curve divisor postcondition stream table text";
    assert_eq!(found, all.split(' ').collect(), "{}", run.text);
    let page = html(&sandbox);
    let said_after = |code: &str| page.split_once(code).unwrap().1.split("<tr id=").next().unwrap();
    assert!(said_after("(mix(a) | 1)").contains("no input takes it on the paths"));
    assert!(said_after("Integer.toString").contains("did not depend on the input"));
}

#[test]
fn the_bytes_of_a_drivers_file_are_solved_for() {
    let source = "import java.nio.*; import java.nio.file.*;
        public class Reader {
            public static void main(String[] files) throws Exception {
                byte[] bytes = Files.readAllBytes(Path.of(files[0]));
                long word = bytes.length < 8 ? 0 : ByteBuffer.wrap(bytes).getLong();
                assert (word ^ word << 21 ^ word >>> 35) != 0x123456789abcdef1L;
            }
        }";
    let run =
        Sandbox::with("Reader.java", source).fuzz(RUNS, &["--driver", "Reader", "--fail-fast"]);
    assert_eq!(run.expect(1, &[]).list("findings")[0]["line"], 6);
}

#[test]
fn without_z3_a_note_says_that_it_could_help_and_no_solver_silences_that() {
    let sandbox = scrambled();

    let run = |options: &[&str]| {
        let arguments = [
            "run",
            ".",
            "-j",
            "1",
            "--seed",
            "1",
            "--target",
            "Scrambled#choice",
            "--runs",
            "6000000",
        ];
        sandbox.with_own_path(&[&arguments, options].concat())
    };
    let lacking = run(&[]);
    assert_eq!(lacking.expect(0, &["Z3 could help"]).list("notes")[0]["kind"], "unsolved");
    assert!(html(&sandbox).contains("Z3 could help, and is not installed"));
    assert_eq!(run(&["--no-solver"]).expect(0, &[]).list("notes").len(), 0);
    assert!(html(&sandbox).contains("because of --no-solver"));
}
