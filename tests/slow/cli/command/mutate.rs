//! `jmlfuzz mutate`

use crate::support::Sandbox;

const SOURCE: &str = "import java.util.*;

class Weak {
    //@ ensures (\\forall int i; 0 < i && i < a.length; a[i - 1] <= a[i]) || a.length > 0;
    static void sort(int[] a) {
        Arrays.sort(a);
    }

    //@ requires a.length < 9 && (\\forall int i; 0 <= i && i < a.length; a[i] > -99 && a[i] < 99);
    //@ ensures \\result == (\\sum int i; 0 <= i && i < a.length; a[i]);
    static long sum(int[] a) {
        long sum = 0;
        //@ maintaining sum == (\\sum int i; 0 <= i && i < \\count; a[i]);
        for (int each : a) {
            sum += each;
        }
        assert sum < 1000;
        return sum;
    }

    //@ ensures \\result == Math.max(a, b);
    static int max(int a, int b) {
        return a < b ? b : a;
    }

    //@ ensures \\result == n;
    static int wrong(int n) {
        return n + 1;
    }

    static double chance() {
        return -Math.random();
    }

    private static int unused(int n) {
        return n;
    }
}
";

#[test]
fn survivors_show_what_a_contract_leaves_open() {
    let sandbox = Sandbox::with("Weak.java", SOURCE);
    let mutate = |more: &[&str]| {
        sandbox.jmlfuzz(
            &[&["mutate", ".", "-j", "1", "--seed", "1", "--runs", "5000", "--time", "1s"], more]
                .concat(),
        )
    };
    let run = mutate(&[]);
    run.expect(
        1,
        &["survived: the call of `sort` was removed", "// leaves a as {0, 1}", "1 never reached"],
    );
    let mutants = &run.summary["mutants"];
    let counts = |it: &serde_json::Value| {
        let numbers = ["killed", "survived", "alike", "obscured"].map(|name| it[name].to_string());
        format!("{} {}", it["method"].as_str().unwrap(), numbers.join(" "))
    };
    let by_method: Vec<_> = mutants["methods"].as_array().unwrap().iter().map(counts).collect();
    // Neither the loop's own code, nor its invariant, nor the assertion gives a mutant.
    let expected = [
        "Weak#sort(int[]) 0 1 0 0",
        "Weak#sum(int[]) 2 0 0 0",
        "Weak#max(int,int) 2 0 1 0",
        "Weak#wrong(int) 0 0 2 2",
        "Weak#chance() 0 0 2 2",
        "Weak#unused(int) 0 0 1 0",
    ];
    assert_eq!(by_method, expected, "{}", run.text);
    assert_eq!(["total", "killed", "survived", "alike"].map(|name| &mutants[name]), [11, 4, 1, 6]);
    assert_eq!(mutants["survivors"][0]["java"][0], "Weak.sort(new int[] {1, 0});");
    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
    let page = sandbox.read("fuzzer-out/report.html");
    assert!(
        page.contains("1 mutant: 0 killed, 1 survived, 0 alike; score 0%")
            && page.contains("Survived: the call of")
    );

    let narrow = ["-o", "narrow", "--target", "Weak#sort", "--target", "Weak#sum", "--min-score"];
    mutate(&[&narrow[..], &["66%"]].concat()).expect(0, &["score 66%"]);
    mutate(&[&narrow[..], &["0.7"]].concat()).expect(1, &["below --min-score"]);
}
