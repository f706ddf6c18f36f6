//! `list`, `doctor`, and the options of `run`.

use crate::support::{Sandbox, jdk_tool};

const SHOP: &str = "package shop;
public class Shop {
    //@ requires cents >= 0;
    //@ ensures \\result >= 0 && (* fair *);
    //@ assignable \\nothing;
    public static int tax(int cents) { return cents / 5; }
    public static int tax(long cents) { return 1 / (int) cents; }
    public static void close(Thread clerk) {}
    private static void hidden() {}
    public static void main(String[] args) {}
}";

#[test]
fn list_shows_targets_and_the_status_of_each_clause() {
    let run = Sandbox::with("Shop.java", SHOP).jmlfuzz(&["list", "."]);
    run.expect(
        0,
        &[
            "shop.Shop#tax(int)  Shop.java:6",
            "checked      3  requires cents >= 0;",
            "partly       4  ensures",
            "checked      5  assignable",
            "skipped: no value can be generated for `java.lang.Thread clerk`",
            "3 targets (1 skipped); 2 of the 3 clauses",
        ],
    );
    assert!(!run.text.contains("hidden") && !run.text.contains("main"));
}

#[test]
fn doctor_names_the_jdk() {
    Sandbox::empty().jmlfuzz(&["doctor"]).expect(0, &["ok      JDK "]);
}

#[test]
fn target_and_exclude_choose_among_overloads() {
    let sandbox = Sandbox::with("Shop.java", SHOP);
    assert_eq!(sandbox.fuzz(1000, &["--target", "Shop#tax(long)"]).java(), ["shop.Shop.tax(0L);"]);
    let run = sandbox.fuzz(1000, &["--target", "*#t*", "--exclude", "Shop#tax(long)"]);
    assert_eq!(run.expect(0, &[]).list("targets").len(), 1);
}

#[test]
fn allow_exception_and_fail_on_change_the_status() {
    let sandbox = Sandbox::with("Shop.java", SHOP);
    sandbox.fuzz(1000, &["--allow-exception", "RuntimeException"]).expect(0, &[]);
    sandbox
        .fuzz(1000, &["--allow-exception", "java.lang.ArithmeticException", "--fail-on", "skipped"])
        .expect(1, &["0 findings"]);
}

#[test]
fn without_a_limit_a_run_ends_by_itself() {
    let sandbox = Sandbox::with("Shop.java", SHOP);
    sandbox.jmlfuzz(&["run", ".", "-j", "2"]).expect(1, &["2 workers", "1 finding"]);
}

#[test]
fn max_len_bounds_every_array_and_string() {
    let source = "class A { static void f(int[][] a, String s) {
        for (int[] row : a) { assert row.length <= 3; }
        assert a.length <= 3 && s.length() <= 3 && !s.equals(\"longer\"); } }";
    Sandbox::with("A.java", source).fuzz(200_000, &["--max-len", "3"]).expect(0, &[]);
}

#[test]
fn classpath_and_jvm_arg_reach_the_compiler_and_every_jvm() {
    let library = Sandbox::with(
        "Limit.java",
        "public class Limit { public static int get() { return Integer.getInteger(\"limit\"); } }",
    );
    assert!(
        jdk_tool("javac")
            .arg("Limit.java")
            .current_dir(library.path(""))
            .status()
            .unwrap()
            .success()
    );
    let sandbox = Sandbox::with(
        "A.java",
        "class A {\n//@ ensures \\result < Limit.get();\nstatic int f(int x) { return x; } }",
    );
    let run = sandbox.fuzz(
        1000,
        &["--classpath", library.path("").to_str().unwrap(), "--jvm-arg", "-Dlimit=41"],
    );
    assert_eq!(run.java(), ["A.f(41);"]);
}

#[test]
fn a_guessed_encoding_is_noted_when_it_matters_and_can_be_overridden() {
    let source = b"class A {\n//@ ensures \\result == 2;\nstatic int f() { return \"\xc4\xe3\".length(); } }";
    let sandbox = Sandbox::with("\u{6e90}\u{7801} (1)/A.java", source);
    assert!(sandbox.fuzz(10, &[]).text.contains("use --encoding"));
    sandbox.fuzz(10, &["--encoding", "ISO-8859-1"]).expect(0, &[]);
    sandbox.fuzz(10, &["--encoding", "GBK"]).expect(1, &["\u{6e90}\u{7801} (1)/A.java:2"]);
    sandbox.fuzz(10, &["--encoding", "UTF-8"]).expect(2, &["not valid in its encoding"]);
}

#[test]
fn a_jml_file_that_cannot_be_read_makes_failures_unconfirmed() {
    let sandbox = Sandbox::with("A.java", "class A { static int f(int x) { return 1 / x; } }");
    sandbox.write("A.jml", "class A { /*@ requires x != 0; @*/ static int f(int x); }");
    assert!(sandbox.fuzz(1000, &[]).expect(0, &[]).list("notes").is_empty());
    sandbox.write("A.jml", "class A { /*@ requires x != 0; @*/ static int f(int x; }");
    sandbox.fuzz(1000, &[]).expect(0, &["A.jml:1: unchecked", "unconfirmed"]);
}

#[test]
fn resources_beside_the_sources_are_found() {
    let source = "package p; class A { static int f() throws java.io.IOException { \
        return A.class.getResourceAsStream(\"table.txt\").read(); } }";
    let sandbox = Sandbox::with("src/p/A.java", source);
    sandbox.write("src/p/table.txt", "1");
    sandbox.fuzz(100, &[]).expect(0, &["0 findings"]);
}

#[test]
fn an_input_that_outgrows_the_heap_stays_out_of_the_queue() {
    let source = "class A { /*@ requires n >= 0; @*/ static int f(int n) { \
        return n < 500_000_000 ? 0 : new long[n].length; } }";
    let sandbox = Sandbox::with("A.java", source);
    sandbox.fuzz(20_000, &[]).expect(0, &["memory"]);
    let size = |input: &Vec<u8>| i32::from_le_bytes(*input.last_chunk().unwrap());
    let sizes: Vec<_> = sandbox.saved("queue").iter().map(size).collect();
    assert!(!sizes.is_empty() && sizes.iter().all(|&n| n < 500_000_000), "{sizes:?}");
}

#[test]
fn a_method_too_large_for_probes_keeps_its_contract() {
    let tests: String =
        (0..5000).map(|n| ["if (x == ", &n.to_string(), ") y++;"].concat()).collect();
    let source = format!(
        "class A {{\n//@ requires x >= 0;\n//@ ensures \\result == 1;\nstatic int f(int x) {{ int y = 0; {tests} return y; }} }}"
    );
    let run = Sandbox::with("A.java", source).fuzz(2000, &[]);
    assert_eq!(run.expect(1, &["uninstrumented"]).java(), ["A.f(5000);"]);
}

#[test]
fn bash_completes_commands_and_options() {
    let sandbox = Sandbox::empty();
    sandbox.write("script", &sandbox.jmlfuzz(&["completions", "bash"]).expect(0, &[]).text);
    let complete = r#"source ./script; COMP_WORDS=(jmlfuzz run --fail-f); COMP_CWORD=2
        _jmlfuzz jmlfuzz --fail-f run; echo "${COMPREPLY[@]}""#;
    let mut bash = std::process::Command::new("bash");
    let run = sandbox.finish(bash.args(["-c", complete]).current_dir(sandbox.path("")));
    assert_eq!(run.text, "--fail-fast\n");
}

#[test]
fn each_command_has_a_man_page() {
    let sandbox = Sandbox::empty();
    sandbox.jmlfuzz(&["man", "man1"]).expect(0, &[]);
    let page = |name: &str| std::fs::read_to_string(sandbox.path("man1").join(name)).unwrap();
    assert!(page("jmlfuzz.1").contains(r"jmlfuzz\-replay(1)"));
    assert!(page("jmlfuzz-run.1").contains(r"\-\-fail\-fast"));
    sandbox.jmlfuzz(&["man", "man1/jmlfuzz.1"]).expect(2, &["cannot write to man1/jmlfuzz.1"]);
}

#[test]
fn a_short_run_calls_each_method_of_a_large_class_or_says_that_it_ended_first() {
    let getters: Vec<_> = (0..60).map(|n| format!("int get{n}() {{ return {n}; }}")).collect();
    let source = format!(
        "class Wide {{ Wide() {{ for (int i = 0; i < 9999; i++) {{}} }} {} }}
         class Small {{ static int id(int x) {{ return x; }} }}",
        getters.concat()
    );
    let sandbox = Sandbox::with("Wide.java", source);
    let run = sandbox.fuzz(32, &["-o", "shorter"]);
    run.expect(0, &[" NO VALID INPUT: the time or the runs were used up"]);
    assert!(run.text.lines().count() < 10, "{}", run.text);
    let run = sandbox.fuzz(32, &["-o", "longer", "--verbose"]);
    run.expect(0, &["get59() was not tested: the time or the runs were used up"]);
    let run = sandbox.fuzz(100, &[]);
    assert!(run.list("targets").iter().all(|target| target["status"] == "fuzzed"), "{}", run.text);
}
