//! Mutation keeps inputs valid, and an object gets many calls for little work.

use crate::support::{Run, Sandbox};

/// Each is false of nearly every random input.
const SHAPES: [(&str, &str); 9] = [
    ("int year, int day", "1583 <= year && year <= 9999 && 0 < day && day < year / 100"),
    ("double share", "0.25 < share && share <= 0.2501"),
    (
        "int[] a, long[] b, int at",
        "a.length > 6 && b.length == 2 * a.length && 0 <= at && at < a.length",
    ),
    ("int[] a", "a.length > 11 && descends(a)"),
    (
        "double[] a",
        "a.length > 11 && (\\forall int i, j; 0 <= i < j && j < a.length; a[i] <= a[j])",
    ),
    ("byte[] a", "a.length > 30 && (\\forall int i, j; 0 <= i < j && j < a.length; a[i] != a[j])"),
    (
        "int[][] m",
        "3 < m.length && (\\forall int r; 0 <= r < m.length; m[r].length == m.length + 1)",
    ),
    ("short[] a, int total", "a.length > 5 && (\\sum int i; 0 <= i < a.length; a[i]) == total"),
    (
        "String s",
        "s.startsWith(\"id:\") && (\\forall int i; 3 <= i < s.length(); 'a' <= s.charAt(i) <= 'f')",
    ),
];

const HELPER: &str = "private static /*@ spec_public pure @*/ boolean descends(int[] a) {
    for (int i = 1; i < a.length; i++) if (a[i - 1] <= a[i]) return false;
    return true;
}";

#[test]
fn most_calls_are_valid_under_preconditions_of_the_usual_shapes() {
    let method = |(index, (parameters, clause))| {
        format!("//@ requires {clause};\npublic static void m{index}({parameters}) {{}}\n")
    };
    let methods: String = SHAPES.into_iter().enumerate().map(method).collect();
    let sandbox =
        Sandbox::with("Shapes.java", format!("public class Shapes {{\n{methods}{HELPER}}}"));
    let run = sandbox.fuzz(100_000, &["--no-solver"]);
    assert_eq!(run.expect(0, &[]).list("targets").len(), SHAPES.len());
    for target in run.list("targets") {
        let [all, valid] = ["calls", "valid_calls"].map(|key| target[key].as_u64().unwrap());
        assert!(4 * valid > 3 * all, "{target}");
    }
}

fn valid_calls(run: &Run, name: &str) -> u64 {
    let mut targets = run.list("targets").iter();
    let target = targets.find(|target| target["name"].as_str().unwrap().contains(name));
    target.unwrap()["valid_calls"].as_u64().unwrap()
}

/// Only a span that has got past the guards can be asked for its width.
#[test]
fn guards_in_the_code_steer_as_a_precondition_does() {
    let source = "public class Span {
        private final long width;

        public Span(long from, long to, int step, double share, int[] marks) {
            this(from, to);
            check(step > 0 && step <= 60, \"step\");
            if (share < 0 || share > 1) throw new IllegalArgumentException();
            if (marks.length < 9) throw new IllegalArgumentException();
        }

        private Span(long from, long to) {
            check(from >= 1000, \"from\");
            check(from + 10 < to, \"to\");
            width = to - from;
        }

        private static void check(boolean holds, String name) {
            if (!holds) throw new IllegalArgumentException(name);
        }

        public long width() { return width; }
    }";
    let arguments = ["--max-calls", "2", "--target", "Span#width"];
    let sandbox = Sandbox::with("Span.java", source);
    let run = sandbox.fuzz(20_000, &arguments);
    let coverage = sandbox.jmlfuzz(&["report", "--format=jacoco", "--dest=-"]);
    coverage.expect(0, &[r#"type="BRANCH" missed="0" covered="16""#]);
    assert!(valid_calls(&run, "#width") > 6000, "{}", run.summary);
}

#[test]
fn walks_give_an_object_many_calls_in_one_run() {
    let source = "public class Tower {
        private /*@ spec_public @*/ long seen;

        //@ ensures seen != 0;
        public void mark(int floor) { seen |= 1L << floor; }

        public void clear() { seen = 0; }
    }";
    let run = Sandbox::with("Tower.java", source).fuzz(400_000, &[]);
    assert!(valid_calls(run.expect(0, &[]), "#mark") > 3 * 400_000, "{}", run.summary);
}

/// The budget runs out in the precondition of the case that does not apply.
#[test]
fn a_case_whose_precondition_ran_out_of_steps_is_not_judged() {
    let source = "public class Countdown {
        private static /*@ spec_public pure @*/ boolean isZero(int n) {
            int sum = 0;
            for (int i = 0; i < 1000; i++) sum += n == 0 ? 0 : 1;
            return sum == 0;
        }

        /*@ requires n > 0; ensures \\result == n - 1;
          @ also requires isZero(n); ensures \\result == 0; @*/
        private static int tick(int n) { return n == 0 ? 0 : n - 1; }

        //@ requires n == 90000;
        public static void run(int n) { while (n > 0) n = tick(n); }
    }";
    let run = Sandbox::with("Countdown.java", source).fuzz(40, &[]);
    let mut notes = run.expect(0, &["within its budget"]).list("notes").iter();
    assert!(notes.all(|note| note["kind"] == "unchecked"), "{}", run.text);
}

#[test]
fn a_clause_that_fails_on_each_turn_of_an_endless_loop_is_confirmed() {
    let source = "public class Spinner {
        private /*@ spec_public @*/ int left = 1;

        //@ public invariant left >= 0;

        public /*@ pure @*/ int get() { return left; }

        //@ assignable left;
        //@ ensures get() == \\old(get()) - 1;
        private void tick() { left -= 2; }

        //@ assignable left;
        public void run() { while (get() != 0) tick(); }
    }";
    let run = Sandbox::with("Spinner.java", source).fuzz(2, &[]);
    run.expect(1, &["Spinner.java:4: invariant failed", "Spinner.java:9: postcondition failed"]);
}
