//! The examples do what their README says.

use crate::support::{Sandbox, files_under, repository};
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
        let files = files_under(&example).into_iter();
        let grammars = files.filter(|file| file.extension().is_some_and(|ending| ending == "json"));
        let options: Vec<_> =
            grammars.map(|file| format!("--grammar={}", file.display())).collect();
        let mut options: Vec<_> = options.iter().map(String::as_str).collect();
        let correct = Sandbox::copy_of(&example.join("correct")).fuzz(100_000, &options);
        correct.expect(0, &["0 findings"]);
        assert_eq!(correct.list("notes").len(), 0, "{}", correct.text);
        assert_eq!(correct.summary["branches"]["covered"], correct.summary["branches"]["total"]);

        options.push("--fail-fast");
        let buggy = Sandbox::copy_of(&example.join("buggy")).fuzz(100_000, &options);
        assert!(
            buggy.expect(1, &[]).list("findings").iter().all(|finding| finding["kind"] == kind),
            "{}",
            buggy.text
        );
    }
}
