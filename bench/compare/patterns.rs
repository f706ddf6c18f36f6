//! How well the patterns of `jmlfuzz explain` tell the failing inputs from the others.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{in_project, jmlfuzz, print_header, process};
use crate::rig::Rig;

/// A correct program, with its grammar and the bugs to plant in it.
struct Program {
    source: &'static str,
    grammar: &'static str,
    /// Each is a description, a text of the source, and the wrong text that replaces it.
    bugs: [(&'static str, &'static str, &'static str); 4],
}

const PROGRAMS: [Program; 2] = [
    Program {
        source: "examples/json-flattener/correct/Flattener.java",
        grammar: "examples/json-flattener/json.json",
        bugs: [
            ("No blanks are skipped in an empty array", "if (closes(']'))", "if (accept(']'))"),
            ("A key is taken to have a first letter", "!key.isEmpty() && ", ""),
            ("An escape is missing", r#"\\/bfnrt""#, r#"\\?bfnrt""#),
            ("A number ends at a plus", ".eE+-", ".eE-"),
        ],
    },
    Program {
        source: "bench/grammars/Compiler.java",
        grammar: "bench/grammars/script.json",
        bugs: [
            ("A loop is taken to have a body", "code.size() == jump + 1 || ", ""),
            ("A call is taken to have two arguments", "ends.get(0)", "ends.get(1)"),
            (
                "A name passes for a digit",
                "isDigit(script.charAt(at))",
                "toString(script.charAt(at)).matches(\"[0-9x-z]\")",
            ),
            (
                "A minus passes for a digit",
                "isDigit(script.charAt(at))",
                "toString(script.charAt(at)).matches(\"[-0-9]\")",
            ),
        ],
    },
];

pub fn measure(rig: &Rig) -> Result<()> {
    println!();
    print_header(&["Bug", "Pattern", "With it", "Without it"]);
    for Program { source, grammar, bugs } in PROGRAMS {
        let (path, grammar) = (in_project(source), in_project(grammar));
        let correct = fs::read_to_string(&path)?;
        for (name, right, wrong) in bugs {
            ensure!(correct.matches(right).count() == 1, "{source} must have `{right}` once");
            let folder = TempDir::new()?;
            let (buggy, output) = (folder.path().join("src"), folder.path().join("out"));
            fs::create_dir(&buggy)?;
            fs::write(
                buggy.join(path.file_name().unwrap_or_default()),
                correct.replace(right, wrong),
            )?;
            let mut run = jmlfuzz::run_command(&rig.binary, &buggy, &output);
            run.args(["--fail-fast", "-j", "1", "--seed", "1", "--grammar"]).arg(&grammar);
            ensure!(run.output()?.status.code() == Some(1), "not found: {name}");
            process::stdout_of(Command::new(&rig.binary).args(["explain", "-o"]).arg(&output))?;

            let file =
                fs::read_dir(output.join("explanations"))?.next().context("no explanation")??;
            let shape = &serde_json::from_slice::<Value>(&fs::read(file.path())?)?["shapes"][0];
            let [with, without] = ["holding", "lacking"].map(|key| failing_share(&shape[key]));
            let pattern = shape["pattern"].as_str().unwrap_or_default();
            println!("| {name} | `{pattern}` | {with:.1}% | {without:.1}% |");
        }
    }
    Ok(())
}

fn failing_share(tally: &Value) -> f64 {
    let [same, other, passed] =
        ["same", "other", "passed"].map(|key| tally[key].as_f64().unwrap_or(0.0));
    100.0 * (same + other) / (same + other + passed)
}
