//! Mutation keeps inputs valid.

use crate::support::Sandbox;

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
