//! Follows `docs/tutorial.md` in an empty folder, so that the page stays true.
//!
//! The words after a code block's opening fence say what to do with the block:
//!
//! | Fence | Meaning |
//! |---|---|
//! | `java save=PATH` | Write the block to that file |
//! | `java excerpt=PATH` | That file must contain the block |
//! | `console` | Run each line that starts with `$ `. It must print the lines that follow it. |
//!
//! In expected output, a line `...` stands for any lines. No shell reads a command.

use crate::support::{Run, Sandbox, jdk_tool, repository};
use std::fs;
use std::process::Command;

#[test]
fn the_tutorial_gives_the_output_that_it_shows() {
    let page = fs::read_to_string(repository("docs/tutorial.md")).unwrap();
    let (sandbox, mut commands) = (Sandbox::empty(), 0);
    for block in page.split("\n```").skip(1).step_by(2) {
        let (fence, text) = block.split_once('\n').unwrap();
        if let Some((_, path)) = fence.split_once(" save=") {
            sandbox.write(path, format!("{text}\n"));
        } else if let Some((_, path)) = fence.split_once(" excerpt=") {
            let file = sandbox.read(path);
            assert!(file.contains(text), "the page shows:\n{text}\n\nbut {path} is:\n{file}");
        } else {
            assert_eq!(fence, "console", "nothing would check this block:\n{text}");
            commands += follow_session(&sandbox, text);
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count(), "some commands were not run");
}

/// Runs the commands of one `console` block, and returns how many there were.
fn follow_session(sandbox: &Sandbox, session: &str) -> usize {
    let steps: Vec<_> = session.strip_prefix("$ ").unwrap().split("\n$ ").collect();
    let mut status = None;
    for step in &steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = if line == "echo $?" {
            format!("{}", status.expect("`echo $?` must follow a command"))
        } else {
            let run = run(sandbox, line);
            status = Some(run.status);
            run.text
        };
        assert!(
            fits(&steady_lines(shown), &steady_lines(&printed)),
            "for `{line}` the page shows:\n{shown}\n\nbut it printed:\n{printed}"
        );
    }
    steps.len()
}

fn run(sandbox: &Sandbox, line: &str) -> Run {
    let words: Vec<_> = line.split(' ').collect();
    let mut command = match words[0] {
        "jmlfuzz" => return sandbox.jmlfuzz(&words[1..]),
        tool @ ("java" | "javac") => jdk_tool(tool),
        "mvn" => Command::new("mvn"),
        other => panic!("the tutorial may not run `{other}`"),
    };
    sandbox.finish(command.args(&words[1..]).current_dir(sandbox.path("")))
}

/// The lines of some output, without the seconds and the share of valid inputs in a run's last line.
/// The first depends on the machine, and the second on every detail of the search.
fn steady_lines(output: &str) -> Vec<String> {
    let steady = |line: &str| {
        let mut words: Vec<_> = line.split(' ').collect();
        if let [.., "in", seconds, "s"] = &mut words[..] {
            *seconds = "some";
        }
        words.retain(|word| !(word.starts_with('(') && word.ends_with('%')));
        words.join(" ")
    };
    output.lines().map(steady).collect()
}

/// Whether the printed lines are the shown ones, where `...` stands for any number of lines.
fn fits(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((first, rest)) if first == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((first, rest)) => printed.first() == Some(first) && fits(rest, &printed[1..]),
    }
}
