//! What SARIF says of each kind of finding.

use crate::finding::FindingKind;
use serde_json::{Value, json};

const EVIDENCE: &str = "jmlfuzz has seen this happen from a valid input. The result's message has \
                        the smallest calls that show it.";
const COMMANDS: &str = "`jmlfuzz explain` tells what in the input matters, `jmlfuzz junit` writes it \
                        as a test, and `jmlfuzz replay` checks a fix.";

pub fn rule(kind: &str) -> Value {
    let (summary, remedy) = summary_and_remedy(kind);
    json!({
        "id": kind,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": format!("{summary}. {EVIDENCE}") },
        "help": { "text": format!("{remedy} {COMMANDS}") },
        "defaultConfiguration": { "level": "error" },
        "properties": { "precision": "very-high" },
    })
}

fn summary_and_remedy(kind: &str) -> (&'static str, &'static str) {
    const CODE_OR_CLAUSE: &str = "Correct the code, or the clause if it promises too much. If the \
                                  input should not be allowed, exclude it with `requires`.";
    // A later version may have stored a kind that this one does not know.
    let Ok(kind) = kind.parse() else { return ("The program fails", CODE_OR_CLAUSE) };
    match kind {
        FindingKind::Postcondition => ("A postcondition is false", CODE_OR_CLAUSE),
        FindingKind::Difference => (
            "A call does something else than in the old version",
            "Correct the code, or run `jmlfuzz accept` if the change is meant.",
        ),
        FindingKind::Signals => ("A signals clause is false", CODE_OR_CLAUSE),
        FindingKind::Invariant => ("An invariant is false", CODE_OR_CLAUSE),
        FindingKind::Constraint => ("A history constraint is false", CODE_OR_CLAUSE),
        FindingKind::Assertion => ("An assertion fails", CODE_OR_CLAUSE),
        FindingKind::Relation => ("Two calls break a relates or determines clause", CODE_OR_CLAUSE),
        FindingKind::Law => (
            "A class breaks a law in the JDK's Javadoc",
            "Correct the method: collections, sorting and other code rely on this law.",
        ),
        FindingKind::LoopInvariant => ("A loop invariant is false", CODE_OR_CLAUSE),
        FindingKind::Variant => ("A loop's variant is negative or does not fall", CODE_OR_CLAUSE),
        FindingKind::Exception => (
            "An exception that is not allowed leaves a method",
            "Prevent the exception, declare it with `throws` or `signals_only`, or exclude the input with `requires`.",
        ),
        FindingKind::Precondition => (
            "A method is called outside its precondition",
            "Check the arguments before this call, or weaken the `requires` of the method that it calls.",
        ),
        FindingKind::Frame => (
            "A location outside the frame changes",
            "Leave the location unchanged, or add it to the `assignable` clause.",
        ),
        FindingKind::Null => {
            ("A non-null result or field is null", "Give it a value, or declare it `nullable`.")
        }
        FindingKind::Undefined => (
            "A clause is undefined",
            "Guard the part that cannot be evaluated with `&&` or `==>`, or correct the code that leads there.",
        ),
        FindingKind::Overflow => (
            "Integer arithmetic overflows",
            "Use a wider type, or bound the operands with `requires`.",
        ),
        FindingKind::Hang => (
            "A call does not end",
            "Make the loop end for this input, or exclude the input with `requires`.",
        ),
        FindingKind::Exit => (
            "The program ends its process",
            "Report the error to the caller instead, or correct what causes it.",
        ),
    }
}
