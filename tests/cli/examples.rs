//! The examples do what their README says.

use crate::support::{Sandbox, repository};
use std::fs;

#[test]
fn each_planted_bug_is_found_and_each_correct_twin_is_clean() {
    let readme = fs::read_to_string(repository("examples/README.md")).unwrap();
    let rows: Vec<Vec<_>> = readme
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|row| row.split('`').collect())
        .collect();
    let folders = fs::read_dir(repository("examples"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().join("buggy").is_dir());
    assert_eq!(rows.len(), folders.count());

    for row in rows {
        let (example, kind) = (repository("examples").join(row[1]), row[row.len() - 2]);
        let correct = Sandbox::copy_of(&example.join("correct")).fuzz(100_000, &[]);
        correct.expect(0, &["0 findings"]);
        assert_eq!(correct.list("notes").len(), 0, "{}", correct.text);
        assert_eq!(correct.summary["branches"]["covered"], correct.summary["branches"]["total"]);

        let buggy = Sandbox::copy_of(&example.join("buggy")).fuzz(100_000, &["--fail-fast"]);
        assert!(
            buggy.expect(1, &[]).list("findings").iter().all(|finding| finding["kind"] == kind),
            "{}",
            buggy.text
        );
    }
}
