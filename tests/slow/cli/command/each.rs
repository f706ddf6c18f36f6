//! `jmlfuzz run --each`

use crate::support::Sandbox;

const SPECIFICATION: &str = "class Max {
    //@ requires a.length > 0;
    //@ ensures (\\forall int i; 0 <= i && i < a.length; a[i] <= \\result);
    static int max(int[] a) { return java.util.Arrays.stream(a).max().getAsInt(); }
}
";

#[test]
fn each_submission_gets_a_verdict_of_its_own() {
    let sandbox = Sandbox::with("task/Max.java", SPECIFICATION);
    let submissions = [
        (
            "=right",
            "static int max(int[] xs) { int m = xs[0]; for (int x : xs) m = Math.max(m, x); return m; }",
        ),
        ("broken", "static int max("),
        ("sly", "static int max(int[] a) { /*@ assume false; @*/ return a[0]; }"),
        ("other", "static int maximum(int[] a) { return 0; }"),
    ];
    for (name, method) in submissions {
        sandbox.write(format!("{name}/Max.java"), format!("class Max {{ {method} }}"));
    }
    sandbox.write("misnamed/Maximum.java", "class Maximum { static int one() { return 1; } }");
    let words =
        ["run", "task", "-j", "1", "--seed", "1", "--runs", "2000", "--each", "task", "misnamed"];
    sandbox
        .jmlfuzz(&[&words[..], &submissions.map(|it| it.0)].concat())
        .expect(1, &["submission  verdict"]);

    let table = sandbox.read("fuzzer-out/submissions.csv");
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap);
    let verdicts: Vec<_> = rows.map(|row| format!("{} {} {}", &row[0], &row[1], &row[2])).collect();
    assert_eq!(
        verdicts,
        [
            "misnamed incomplete 0",
            "'=right clean 0",
            "broken error 0",
            "sly findings 1",
            "other incomplete 0"
        ],
        "{table}"
    );
    sandbox
        .jmlfuzz(&["replay", "-o", "fuzzer-out/submissions/sly"])
        .expect(1, &["postcondition failed"]);
}
