//! What findings and notes say, where a kind and a line do not tell enough.

use crate::support::{Run, Sandbox};

fn fuzz(members: &str, runs: u32, arguments: &[&str]) -> Run {
    Sandbox::with("A.java", format!("public class A {{\n{members}\n}}")).fuzz(runs, arguments)
}

#[test]
fn a_signals_finding_names_the_exception_and_its_line() {
    let members = "//@ signals (IllegalStateException e) n > 5;
        static void f(int n) {
            if (n >= 5) throw new IllegalStateException(\"full\");
        }";
    let words =
        "signals clause failed: n > 5, for java.lang.IllegalStateException: full at A.java:4";
    fuzz(members, 5000, &[]).expect(1, &[words]);
}

#[test]
fn the_usual_slips_get_a_hint() {
    let members = "//@ ensures result > 0;
        //@ ensures \\result == old(n);
        //@ ensures n > 0 => \\result > 0;
        //@ ensures \\result = n;
        //@ ensures n > 0 <=> \\result > 0;
        static int f(int n) {
            //@ requires n > 0;
            return n;
        }";
    let hints = [
        "did you mean `\\result`?",
        "did you mean `\\old`?",
        "an implication is written `==>`",
        "a comparison is written `==`",
        "an equivalence is written `<==>`",
        "must stand before its header",
    ];
    Sandbox::with("A.java", format!("class A {{\n{members}\n}}"))
        .jmlfuzz(&["list", "."])
        .expect(0, &hints);
}

#[test]
fn constructors_are_blamed_only_once_they_have_had_their_chance() {
    let methods: Vec<_> = (0..20).map(|n| format!("int get{n}() {{ return {n}; }}")).collect();
    let short = fuzz(&methods.concat(), 3, &[]);
    short.expect(0, &["the time or the runs were used up before it was called"]);
    assert!(!short.text.contains("constructor"), "{}", short.text);

    let members = "A() { throw new IllegalArgumentException(); } int get() { return 1; }";
    fuzz(members, 20_000, &[]).expect(0, &["no valid call of a constructor gave the objects"]);
}

#[test]
fn a_conjunction_of_thousands_is_checked_to_its_end() {
    let conjuncts: Vec<_> = (1..=3000).map(|n| format!("\\result != {n}")).collect();
    let members = format!(
        "//@ ensures {};\nstatic int f(boolean last) {{ return last ? 3000 : 0; }}",
        conjuncts.join(" && ")
    );
    let run = fuzz(&members, 100, &[]);
    run.expect(1, &["\\result != 3000", "A.f(true);"]);
    assert!(run.list("notes").is_empty(), "{}", run.text);
}

#[test]
fn only_the_command_line_excuses_a_failed_assert() {
    let members = "static void f(int n) throws Error { assert n != 5; }
        static void g(int n) throws Error { if (n == 5) throw new AssertionError(); }";
    assert_eq!(fuzz(members, 5000, &[]).java(), ["A.f(5);"]);
    fuzz(members, 5000, &["--allow-exception", "AssertionError"]).expect(0, &[]);
}

#[test]
fn a_thread_that_no_call_joins_gives_a_note_and_no_finding() {
    let members = "static void f(int n) {
            Thread job = new Thread(() -> { throw new IllegalStateException(); });
            job.start();
            while (job.isAlive()) java.util.concurrent.locks.LockSupport.parkNanos(10_000);
        }";
    let words = "A.java:3: unconfirmed: java.lang.IllegalStateException ended a thread";
    fuzz(members, 100, &[]).expect(0, &[words]);
}

#[test]
fn an_exception_that_the_program_catches_still_breaks_an_inner_contract() {
    let members = "//@ normal_behavior ensures true;
        private static int inverse(int n) { return 100 / n; }
        static int f(int n) { try { return inverse(n); } catch (ArithmeticException e) { return 0; } }";
    assert_eq!(fuzz(members, 1000, &[]).java(), ["A.f(0);"]);
}
