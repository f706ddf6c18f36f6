//! Each `NAME.java` in `tests/checkers` has a `NAME.snap` with what `jmlfuzz list --checkers` prints.
//! After a change that is meant, `INSTA_UPDATE=always cargo test --test cli checkers::` writes them anew.

use crate::support::{Sandbox, repository};

fn assert_snapshot(name: &str) {
    let (folder, file) = (repository("tests/checkers"), format!("{name}.java"));
    let sandbox = Sandbox::with(&file, std::fs::read(folder.join(&file)).unwrap());
    let run = sandbox.jmlfuzz(&["list", "--strict", "--checkers", &file]);
    let java = run.expect(0, &[]).text.strip_prefix(&format!("// {file}\n")).unwrap();
    insta::with_settings!(
        {snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true},
        { insta::assert_snapshot!(name, java) }
    );
}

#[test]
fn spec_cases_and_exceptions_give_the_known_checkers() {
    assert_snapshot("Cases");
}

#[test]
fn quantifiers_old_values_and_frames_give_the_known_checkers() {
    assert_snapshot("Elements");
}

#[test]
fn invariants_and_ghost_and_model_members_give_the_known_checkers() {
    assert_snapshot("Members");
}

#[test]
fn loops_and_assertions_give_the_known_checkers() {
    assert_snapshot("Body");
}

#[test]
fn two_run_clauses_give_the_known_checkers() {
    assert_snapshot("TwoRuns");
}
