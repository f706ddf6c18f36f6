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
