//! `jmlfuzz.toml`

use crate::support::Sandbox;

const SOURCE: &str = "class A {
    static int divide(int x) { return 1 / x; }
    static int same(int x) { return x; }
}";

#[test]
fn options_come_from_the_file_unless_they_are_typed() {
    let sandbox = Sandbox::with("-odd src/A.java", SOURCE);
    sandbox.write(
        "jmlfuzz.toml",
        "\u{feff}paths = ['-odd src']\r\nruns = 100\r\nseed = 7\r\nworkers = 1\r\n\
         target = 'A#same'\r\nstrict = true\r\nfail-fast = false\r\n",
    );
    let run = sandbox.jmlfuzz(&["run"]);
    assert_eq!(run.expect(0, &["1 target with 1 worker, seed 7"]).summary["runs"], 100);
    sandbox
        .jmlfuzz(&["run", "--target", "A#divide", "--seed=8"])
        .expect(1, &["1 target", "seed 8"]);
    sandbox.jmlfuzz(&["list"]).expect(0, &["A#same(int)", "1 target"]);
    // The typed option rules out the file's `target`.
    sandbox.jmlfuzz(&["run", "--driver", "A"]).expect(2, &["no class A with a static main"]);
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let sandbox = Sandbox::with("A.java", SOURCE);
    let mistakes: [(&[u8], &str); 7] = [
        (b"max_len = 3", "unknown key `max_len`\n  help: did you mean `max-len`?"),
        (b"[section]", "the keys are target, exclude,"),
        (b"time = 30", "`time` cannot be 30: invalid value '30'"),
        (b"strict = 'yes'", "it takes true or false"),
        (b"seed = [1, 2]", "it takes a string or a whole number"),
        (b"\ntime = 30s", "line 2"),
        (b"\xff\xfet\0", "UTF-8"),
    ];
    for (text, message) in mistakes {
        sandbox.write("jmlfuzz.toml", text);
        sandbox.jmlfuzz(&["run", "."]).expect(2, &["jmlfuzz.toml", message]);
    }
    sandbox.jmlfuzz(&["run", "--help"]).expect(0, &["--fail-fast"]);
}

#[test]
fn a_huge_or_endless_file_is_refused_with_its_limit() {
    let sandbox = Sandbox::with("A.java", SOURCE);
    let make_huge =
        |name| std::fs::File::create(sandbox.path(name)).unwrap().set_len(2 << 30).unwrap();
    make_huge("huge");
    for file in ["huge", "/dev/zero"] {
        sandbox.fuzz(1, &["-x", file]).expect(2, &["16 MiB, the limit for a dictionary"]);
        sandbox.fuzz(1, &["--grammar", file]).expect(2, &["16 MiB, the limit for a grammar"]);
        sandbox.jmlfuzz(&["replay", file]).expect(2, &["64 MiB, the limit for an input"]);
    }
    sandbox.fuzz(1, &["-x", "."]).expect(2, &["the limit for a dictionary"]);
    make_huge("jmlfuzz.toml");
    sandbox.fuzz(1, &[]).expect(2, &["jmlfuzz.toml is larger than 1 MiB"]);
}

#[test]
fn a_dictionary_gives_its_tokens_up_to_a_level_and_a_bad_line_is_a_warning() {
    let source = "class B { static void f(String s) { assert s.hashCode() != -1852497085; } }";
    let sandbox = Sandbox::with("B.java", source);
    sandbox.write("words", "unquoted\nrare@2=\"SERVER\"\n");
    sandbox
        .fuzz(20_000, &["-x", "words"])
        .expect(0, &["words:1: this line is skipped", "words@LEVEL"]);
    sandbox.fuzz(20_000, &["-x", "words@2"]).expect(1, &[r#"B.f("SERVER");"#]);
}

#[test]
fn nullable_by_default_is_recorded_and_is_part_of_the_checks() {
    let sandbox = Sandbox::with("A.java", SOURCE);
    sandbox.fuzz(100, &["--nullable-by-default"]).expect(1, &[]);
    assert!(sandbox.read("fuzzer-out/options.toml").contains("nullable-by-default = true"));
    sandbox.write("A.java", SOURCE.replace("1 / x", "x"));
    sandbox.fuzz(100, &[]).expect(0, &["not those that it was found with"]);
    sandbox.write("jmlfuzz.toml", "nullable-by-default = true");
    sandbox.fuzz(100, &[]).expect(0, &["1 fixed"]);
}
