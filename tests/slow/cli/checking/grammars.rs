//! Grammars for parameters and drivers, and the patterns of their findings.

use crate::support::junit_runner::{Verdict, run_tests};
use crate::support::{Run, Sandbox, files_under, repository};
use std::fs;

const WORDS: &str = r#"{
    "<start>": ["<word>", "<start> <word>"],
    "<word>": ["<letter>", "<letter><word>"],
    "<letter>": ["a", "b", "c", "d", "e", "é", "😀"]
}"#;

pub fn ids(run: &Run) -> Vec<&str> {
    run.list("findings").iter().map(|finding| finding["id"].as_str().unwrap()).collect()
}

/// By the text alone: a group that is all of another group, and a zero that ends a quotient.
fn calculator_shapes(text: &str) -> [bool; 2] {
    let closing = |open: usize| {
        let mut depth = 0;
        open + text[open..]
            .find(|next| {
                depth += i32::from(next == '(') - i32::from(next == ')');
                depth == 0
            })
            .unwrap()
    };
    let starts = |at: &usize, with: &str| text[*at..].starts_with(with);
    [
        (0..text.len()).any(|at| starts(&at, "((") && closing(at) == closing(at + 1) + 1),
        (0..text.len()).any(|at| starts(&at, "/0") && !starts(&at, "/0/")),
    ]
}

#[test]
fn findings_become_patterns_that_can_be_avoided_or_asked_for() {
    let sandbox = Sandbox::copy_of(&repository("tests/cases/grammars/calculator"));
    let grammar = ["--grammar", "expression=calculator.json"];
    let run = sandbox.fuzz(20_000, &grammar);
    let calls = [r#"Calculator.evaluate("0/0");"#, r#"Calculator.evaluate("((0))");"#];
    assert_eq!(run.expect(1, &[]).java(), calls);
    let [zero, group] = ids(&run)[..] else { panic!("{}", run.text) };

    let explained = sandbox.jmlfuzz(&["explain", group]);
    explained
        .expect(0, &["of expression: ((<sum>))\n", "with it:    100% of 1,000 valid inputs fail"]);
    // The other is explained on the way.
    let generate = |expression: &str| {
        let words =
            ["grammar", "generate", "calculator.json", "--count", "3000", "--pattern", expression];
        sandbox
            .jmlfuzz(&words)
            .expect(0, &[])
            .text
            .lines()
            .map(calculator_shapes)
            .collect::<Vec<_>>()
    };
    let neither = format!("not {zero} and not {group}");
    assert_eq!(generate(&neither), [[false, false]; 3000]);
    assert_eq!(generate(&format!("{zero} and ((<sum>))")), [[true, true]; 3000]);
    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
    let page = sandbox.read("fuzzer-out/report.html").replace("&#x2f;", "/");
    assert!(page.contains("((&lt;sum&gt;))") && page.contains("&lt;factor&gt;/0"), "{page}");

    // A divisor can be zero in other ways, and those are no longer hidden.
    let queue = sandbox.saved("queue");
    let past = sandbox.fuzz(20_000, &[&grammar[..], &["--pattern", &neither]].concat());
    let [java] = &past.expect(1, &["lies outside --pattern"]).java()[..] else {
        panic!("{}", past.text)
    };
    assert_eq!(calculator_shapes(java.split('"').nth(1).unwrap()), [false, false]);
    assert!(queue.iter().all(|input| sandbox.saved("queue").contains(input)));
}

#[test]
fn sentences_meet_the_precondition_follow_comparisons_and_become_tests() {
    let source = r#"public class Notes {
        private int count;
        //@ requires text.contains(" ") && limit > 5;
        public void add(String text, int limit) {
            if (!text.matches("[a-e\u00e9\ud83d\ude00]+( [a-e\u00e9\ud83d\ude00]+)+")) throw new IllegalArgumentException();
            if (text.split(" ")[1].equals("deadbead") && count > 0) throw new IllegalStateException();
            count++;
        }
    }"#;
    let sandbox = Sandbox::with("src/Notes.java", source);
    sandbox.write("words.json", WORDS);
    let run = sandbox.fuzz(100_000, &["--grammar", "Notes#add:text=words.json"]);
    let java =
        r#"Notes notes = new Notes(); notes.add("a deadbead", 6); notes.add("a deadbead", 6);"#;
    assert_eq!(run.expect(1, &[]).java(), [java]);
    sandbox.jmlfuzz(&["junit", "--dest", "tests"]).expect(0, &["1 failing"]);
    let verdicts: Vec<_> = run_tests(&sandbox, "src", "tests", "5").into_values().collect();
    assert_eq!(verdicts.iter().filter(|&&verdict| verdict != Verdict::Passed).count(), 1);
}

#[test]
fn a_drivers_seeds_are_parsed_and_its_files_are_sentences() {
    let source = r#"public class Driver {
        public static void fuzzerTestOneInput(byte[] data) {
            String text = new String(data, java.nio.charset.StandardCharsets.UTF_8);
            for (String word : text.split(" ")) {
                if (word.hashCode() == "ébb😀cadé".hashCode()) throw new IllegalStateException();
            }
        }
    }"#;
    let sandbox = Sandbox::with("Driver.java", source);
    sandbox.write("words.json", WORDS);
    sandbox.write("seeds/good", "abc de ébb😀cadé cc\n");
    sandbox.write("seeds/bad", "abc  de");
    let run = sandbox.fuzz(3000, &["--driver", "Driver", "--grammar", "words.json", "-i", "seeds"]);
    run.expect(1, &["1 of 2 seeds did not fit"]);
    assert_eq!(sandbox.saved("crashes"), ["ébb😀cadé".as_bytes()]);

    let queue = files_under(&sandbox.path("fuzzer-out/afl/queue"));
    let mut words = vec!["grammar", "match", "words.json"];
    words.extend(queue.iter().map(|file| file.to_str().unwrap()));
    sandbox.jmlfuzz(&words).expect(0, &["matches"]);
    let bad = sandbox.jmlfuzz(&["grammar", "match", "words.json", "seeds/good", "seeds/bad"]);
    bad.expect(1, &["good: matches", "bad: does not match: it leaves the grammar after 4 bytes"]);
}

#[test]
fn without_a_grammar_arguments_and_calls_are_free_or_pinned() {
    let source = r"public class Gate {
        private boolean armed;
        public void arm() { armed = true; }
        //@ requires load >= 0 && key.length == 3;
        public void pass(int code, int load, long time, byte[] key) {
            if (armed && code == 77 && load >= 10 && load <= 20 && key[1] == 5) throw new Error();
        }
    }";
    let sandbox = Sandbox::with("Gate.java", source);
    sandbox.fuzz(300_000, &["--fail-fast"]).expect(1, &[]);
    let lines = [
        "as sampled",
        "arm: pinned",
        "code: pinned, it fails for none of",
        "load: partly free, it fails for 10 of",
        "seen from 10 to 20",
        "time: free, it fails for all of",
        "free at 0, 2; pinned at 1",
    ];
    sandbox.jmlfuzz(&["explain"]).expect(0, &lines);
}

#[test]
fn a_specialized_grammar_is_a_file_like_any_other() {
    let sandbox = Sandbox::with("words.json", WORDS);
    let narrow = sandbox.jmlfuzz(&[
        "grammar",
        "specialize",
        "words.json",
        "--pattern",
        "ab and not <letter> is c",
    ]);
    sandbox.write("narrow.json", &narrow.expect(0, &[]).text);
    let generate = ["grammar", "generate", "narrow.json", "--seed", "7"];
    sandbox.jmlfuzz(&[&generate[..], &["--count", "50", "--dest", "made"]].concat()).expect(0, &[]);
    for file in files_under(&sandbox.path("made")) {
        let text = fs::read_to_string(file).unwrap();
        assert!(text.split(' ').any(|word| word.ends_with("ab")) && !text.contains('c'), "{text}");
    }
    let alone = sandbox.jmlfuzz(&[&generate[..], &["--index", "42"]].concat());
    assert_eq!(alone.text, sandbox.read("made/7-000042"));

    let other =
        sandbox.jmlfuzz(&["grammar", "generate", "words.json", "--seed", "7", "--dest", "made"]);
    other.expect(2, &["no file is ever replaced"]);
}

#[test]
fn mistakes_around_a_grammar_name_their_cause() {
    let sandbox =
        Sandbox::with("A.java", "class A { static void f(String text, byte[] key, int n) {} }");
    sandbox.write("words.json", WORDS);
    sandbox.write("broken.json", WORDS.replace("<letter><word>", "<letter><wrod>"));
    for (options, words) in [
        (&["--grammar", "text=broken.json"][..], "broken.json: <wrod> is not defined"),
        (&["--grammar", "n=words.json"], "for one of: key, text"),
        (&["--grammar", "words.json"], "does not say which parameter"),
        (&["--grammar", "text=words.json", "--pattern", "xyz"], "derives the pattern `xyz`"),
        (
            &["--grammar", "text=words.json", "--pattern", "not <word>"],
            "no input of the grammar satisfies",
        ),
        (&["--grammar", "text=words.json", "--pattern", "not 0a1b2c"], "not the id of a finding"),
        (&["--pattern", "a"], "--grammar"),
    ] {
        sandbox.fuzz(10, options).expect(2, &[words]);
    }
}
