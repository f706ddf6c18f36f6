//! `jmlfuzz diff`

use crate::support::{Run, Sandbox};
use std::process::Command;

const OLD: &str = "import java.util.*;

public class Till {
    private int total;
    private List<Integer> unseen = new ArrayList<>();

    public void add(int price) { total += price; unseen.add(1); }
    public int getTotal() { return total; }
    public static int cap(int price) { return Math.min(price, 100); }
    public static int share(int price, int people) { return price / people; }
    public static void sort(int[] prices) { Arrays.sort(prices); }
    public static void greet() { System.out.print(\"hello\"); }
    public static int bits(int n) { int count = 0; for (; n != 0; n ^= n - 1) count++; return count; }
    //@ requires n >= 0;
    public static int half(int n) { return n >> 1; }
    public static int first(int[] prices) { return prices[0]; }
    public static double chance() { return Math.random(); }
    public static int identity() { return Till.class.hashCode(); }
    private static int unused() { return 1; }
    public static void removed() {}
}
";

const CHANGES: [(&str, &str); 12] = [
    ("total += price;", "total += price == 77 ? 0 : price;"),
    ("unseen.add(1)", "unseen.add(2)"),
    ("return Math.min(price, 100);", "return price == 4711 ? price : Math.min(price, 100);"),
    (
        "return price / people;",
        "if (people == 0) throw new IllegalStateException(); return price / people;",
    ),
    ("Arrays.sort(prices);", "if (prices.length > 2) Arrays.sort(prices);"),
    ("hello", "hullo"),
    ("n ^= n - 1", "n &= n - 1"),
    ("//@ requires n >= 0;", ""),
    ("n >> 1", "n / 2"),
    ("return 1;", "return 2;"),
    ("removed", "added"),
    ("import java.util.*;", "import java.util.*;\n"),
];

fn new_version() -> String {
    CHANGES.iter().fold(OLD.to_owned(), |text, (old, new)| text.replace(old, new))
}

fn diff(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    let fixed = ["diff", "-j", "1", "--seed", "1", "--timeout", "1s", "--runs", "20000"];
    sandbox.jmlfuzz(&[&fixed, arguments].concat())
}

#[test]
fn each_kind_of_difference_is_found_and_nothing_else() {
    let sandbox = Sandbox::with("old/Till.java", OLD);
    sandbox.write("new/Till.java", new_version());
    let run = diff(&sandbox, &["old", "new"]);
    run.expect(
        1,
        &[
            "// returns 100",
            "! // returns 4711",
            "no input was seen to run this changed method: Till#unused()",
        ],
    );

    let of = |it: &serde_json::Value| {
        ["target", "old", "new"].map(|name| it[name].as_str().unwrap()).join(" | ")
    };
    let mut found: Vec<_> = run.list("findings").iter().map(of).collect();
    found.sort();
    let expected = [
        "Till#add(int) | leaves this.getTotal() as 77 | leaves this.getTotal() as 0",
        "Till#bits(int) | does not end within 1s | returns 1",
        "Till#cap(int) | returns 100 | returns 4711",
        "Till#greet() | prints \"hello\" | prints \"hullo\"",
        "Till#share(int,int) | throws java.lang.ArithmeticException | throws java.lang.IllegalStateException",
        "Till#sort(int[]) | leaves prices as {0, 1} | leaves prices as {1, 0}",
    ];
    assert_eq!(found, expected, "{}", run.text);
    assert!(run.list("findings").iter().all(|it| it["kind"] == "difference"));
    assert_eq!(run.summary["only_in_old"], serde_json::json!(["Till#removed()"]));
    assert_eq!(run.summary["only_in_new"], serde_json::json!(["Till#added()"]));
    let flaky = run.list("notes").iter().filter(|it| it["kind"] == "flaky");
    assert_eq!(
        flaky.map(|it| it["java"][0].as_str().unwrap()).collect::<Vec<_>>(),
        ["Till.chance();", "Till.identity();"]
    );

    sandbox
        .jmlfuzz(&["junit", "--only", "failing", "--target", "Till#cap", "--target", "Till#share"])
        .expect(0, &["2 failing"]);
    let tests = sandbox.read("fuzzer-out/junit/TillTest.java");
    assert!(
        tests.contains("assertEquals(100, result);")
            && tests.contains("assertThrows(ArithmeticException.class"),
        "{tests}"
    );
    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
    assert!(sandbox.read("fuzzer-out/report.html").contains("<h4>Old</h4>"));
}

#[test]
fn a_difference_from_a_git_revision_is_replayed_accepted_and_fixed() {
    let source =
        |limit| format!("class Cap {{ static int cap(int n) {{ return Math.min(n, {limit}); }} }}");
    let sandbox = Sandbox::with("src/Cap.java", source(5));
    for words in [&["init", "-q"][..], &["add", "."], &["commit", "-q", "-m", "first"]] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words);
        sandbox.finish(git.current_dir(sandbox.path(""))).expect(0, &[]);
    }
    sandbox.write("src/Cap.java", source(6));
    let run = diff(&sandbox, &["HEAD", "src"]);
    assert_eq!(run.expect(1, &[]).java(), ["Cap.cap(6);"]);
    let id = run.list("findings")[0]["id"].as_str().unwrap();
    sandbox.jmlfuzz(&["replay", id]).expect(1, &["is 5 in the old version, and 6 in the new one"]);
    sandbox.jmlfuzz(&["accept", id]).expect(0, &[]);
    diff(&sandbox, &["HEAD", "src"]).expect(0, &["1 accepted"]);

    sandbox.write("src/Cap.java", source(5));
    diff(&sandbox, &["HEAD:src", "HEAD"]).expect(0, &["1 fixed", "0 methods affected"]);
    diff(&sandbox, &["nowhere", "src"]).expect(2, &["nowhere is neither a path nor a revision"]);
}
