//! `jmlfuzz suggest`

use crate::support::Sandbox;

/// Each line with a plus is one that `--write` adds.
const SOURCE: &str = "// Für die Kasse
class Till {
\tprivate int coins;

\tint getCoins() { return coins; }

\tvoid put() { coins = 1; }

\t/** Takes one. */
+\t//@ requires getCoins() > 0;
\tvoid take() { if (coins == 0) throw new IllegalStateException(); coins--; }

+\t//@ requires i >= 0 && i < prices.length;
\tstatic int at(int[] prices, int i) { return prices[i]; }

\t/*@ requires people >= 0;
\t  @ requires price >= 0;
+\t  @ requires people > 0;
\t  @ ensures \\result <= price;
\t  @*/
\tstatic int share(int price, int people) { return price / people; }

\t/*@ normal_behavior
+\t  @   requires n != 0;
\t  @   ensures true; @*/
\tstatic int inverse(int n) { return 1 / n; }

\tstatic int broken() { return Integer.parseInt(\"\"); }
}
";

fn saved(lines: impl Iterator<Item = &'static str>) -> Vec<u8> {
    let text: String = lines.flat_map(|line| [line, "\r\n"]).collect();
    text.chars().map(|c| c as u8).collect()
}

#[test]
fn the_missing_preconditions_are_written_as_the_file_is_spelt() {
    let before = saved(SOURCE.lines().filter(|line| !line.starts_with('+')));
    let sandbox = Sandbox::with("Till.java", &before);
    sandbox.fuzz(5000, &[]).expect(1, &["4 findings"]);
    let words = [
        "keeps out java.lang.ArithmeticException",
        "no clause: it has no parameter",
        "4 clauses for 5 methods",
    ];
    sandbox.jmlfuzz(&["suggest", "--seed", "1", "--write"]).expect(0, &words);

    let written = std::fs::read(sandbox.path("Till.java")).unwrap();
    let expected = saved(SOURCE.lines().map(|line| line.trim_start_matches('+')));
    assert!(written == expected, "{}", String::from_utf8_lossy(&written));
    let json: serde_json::Value =
        serde_json::from_str(&sandbox.read("fuzzer-out/suggestions.json")).unwrap();
    let of_index = &json["suggestions"][1];
    assert_eq!(of_index["requires"], "i >= 0 && i < prices.length");
    assert!(
        of_index["lets_through"].is_null() && of_index["passing_calls_shut_out"] == 0,
        "{json}"
    );
    sandbox.fuzz(5000, &[]).expect(1, &["3 fixed", "1 finding"]);
}
