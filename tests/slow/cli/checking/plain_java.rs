//! Laws, refusals and annotations, in programs without JML.

use crate::support::junit_runner::{Verdict, run_tests};
use crate::support::{Run, Sandbox, jars};

/// Each class breaks one law, and is named for it.
const LAWLESS: &str = r"
import java.util.*;

public class Lawless {
    public static final class Transitive {
        private final int at;
        public Transitive(byte at) { this.at = at; }
        @Override public boolean equals(Object o) { return o instanceof Transitive t && Math.abs(at - t.at) <= 1; }
        @Override public int hashCode() { return 0; }
    }

    public static final class Symmetric {
        private final String text;
        public Symmetric(String text) { this.text = text; }
        @Override public boolean equals(Object o) { return o instanceof Symmetric s && text.startsWith(s.text); }
        @Override public int hashCode() { return 0; }
    }

    public static final class Antisymmetric implements Comparator<String> {
        public Antisymmetric() {}
        @Override public int compare(String a, String b) { return a.length() < b.length() ? -1 : 1; }
    }

    public static final class Size extends AbstractCollection<Integer> {
        private final Set<Integer> seen = new TreeSet<>();
        private int count;
        public void put(int value) { seen.add(value); count++; }
        @Override public Iterator<Integer> iterator() { return List.copyOf(seen).iterator(); }
        @Override public int size() { return count; }
    }
}";

fn lines(run: &Run, list: &str, kind: &str) -> Vec<u64> {
    let of_kind = run.list(list).iter().filter(|it| it["kind"] == kind);
    let mut lines: Vec<_> = of_kind.map(|it| it["line"].as_u64().unwrap()).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

#[test]
fn a_broken_law_is_a_finding_and_its_test_fails_until_the_fix() {
    let sandbox = Sandbox::with("src/Lawless.java", LAWLESS);
    let run = sandbox.fuzz(60_000, &[]);
    run.expect(1, &["equals is transitive", "equals is symmetric", "first.equals(other) = false"]);
    assert_eq!(lines(&run, "findings", "law"), [8, 15, 21, 29], "{}", run.text);

    sandbox.jmlfuzz(&["junit", "--only", "failing", "--dest", "tests"]).expect(0, &["4 failing"]);
    let verdicts = || run_tests(&sandbox, "src", "tests", "5").into_values().collect::<Vec<_>>();
    assert_eq!(verdicts(), [Verdict::Failed; 4]);
    let fixed = LAWLESS
        .replace("<= 1;", "== 0;")
        .replace("startsWith", "equals")
        .replace("a.length() < b.length() ? -1 : 1", "a.length() - b.length()")
        .replace("return count;", "return seen.size();");
    sandbox.write("src/Lawless.java", fixed);
    assert_eq!(verdicts(), [Verdict::Passed; 4]);
    assert_eq!(sandbox.fuzz(20_000, &[]).expect(0, &[]).list("fixed").len(), 4);
}

const DOCUMENTED: &str = r#"
public class Bytes {
    /** @param data the bytes @param offset where to start @param length how many */
    public static int sum(byte[] data, int offset, int length) {
        int sum = 0;
        for (int i = 0; i < length; i++) sum += data[offset + i];
        return sum;
    }

    /** @param data the bytes @param offset where to start @param length how many */
    public static int sumWithBug(byte[] data, int offset, int length) {
        int sum = 0;
        for (int i = 0; i < length + length / 5; i++) sum += data[offset + i];
        return sum;
    }

    /** @param data the bytes @param index which one; a negative one is treated as 0 */
    public static byte lenient(byte[] data, int index) {
        return index < data.length ? data[index] : 0;
    }

    public static byte undocumented(byte[] data, int index) {
        return data[index];
    }

    /** @param name the name of a charset */
    public static String canonical(String name) {
        return java.nio.charset.Charset.forName(name).name();
    }

    public static void rethrow(RuntimeException exception) {
        throw exception;
    }

    /** @param divisor what to divide by @param parts how many */
    public static int share(int divisor, int parts) {
        int whole = 100 / divisor;
        return whole / parts;
    }

    public static class Names extends java.util.Vector<String> {
        public Names(byte room) {
            super(room);
        }
    }

    /** @param amount the amount @param size that of the buffer */
    public static int scale(float amount, int size) {
        new java.io.BufferedReader(new java.io.StringReader(""), Math.min(size, 9));
        return java.math.BigDecimal.valueOf(amount).scale();
    }
}"#;

#[test]
fn an_input_that_goes_against_the_javadoc_is_refused_and_hides_no_bug_on_its_line() {
    let sandbox = Sandbox::with("Bytes.java", DOCUMENTED);
    // Nearly every input that fails on this line is refused, so the bug there needs the runs to itself.
    let hidden = sandbox.fuzz(100_000, &["--target=#sumWithBug"]);
    assert_eq!(lines(&hidden, "findings", "exception"), [13], "{}", hidden.text);
    let run = sandbox.fuzz(30_000, &["-v"]);
    run.expect(1, &["is out of range for what its Javadoc calls it", "valid name of a charset"]);
    assert_eq!(lines(&run, "findings", "exception"), [13, 19, 23, 38], "{}", run.text);
    assert_eq!(lines(&run, "notes", "refused"), [6, 13, 28, 31, 37, 43, 49, 50], "{}", run.text);
}

#[test]
fn the_annotations_in_a_jar_are_contracts() {
    let source = "import jakarta.validation.constraints.*;
        public class Fees {
            public static @Max(250) int fee(@Min(1) @Max(30) int days) { return 300 * days / 30 / days * days; }
            @Deprecated public static int old(int days) { return 300 / days; }
        }";
    let (sandbox, api) = (
        Sandbox::with("Fees.java", source),
        jars::fetch("jakarta.validation:jakarta.validation-api:3.0.2"),
    );
    let api = api.to_str().unwrap();
    sandbox.javac(&["-cp", api, "-d", "classes", "Fees.java"]);
    sandbox.jmlfuzz(&["list", "classes", "--classpath", api]).expect(0, &["@Min(1)", "@Max(250)"]);
    let run = sandbox.jmlfuzz(&["run", "classes", "--classpath", api, "-j1", "--runs=2000"]);
    assert_eq!(run.expect(1, &["postcondition failed"]).java(), ["Fees.fee(26);"]);
    let asked =
        sandbox.jmlfuzz(&["run", "classes", "--classpath", api, "--runs=99", "--target=#old"]);
    assert_eq!(asked.expect(1, &["by zero"]).java(), ["Fees.old(0);"]);
}

#[test]
fn views_and_capacities_neither_break_nor_stall_the_search() {
    let source = "import java.util.*;
        public class Shelf {
            public Shelf(int room) { new ArrayList<String>(Math.floorMod(room, 50_000_000)).size(); }
            public List<String> broken() {
                return Collections.unmodifiableList(new AbstractList<String>() {
                    public String get(int index) { throw new IllegalStateException(); }
                    public int size() { return 1; }
                });
            }
            public List<String> vast() { return Collections.nCopies(Integer.MAX_VALUE, \"\"); }
            public boolean has(List<String> names) { return names != null; }
        }";
    let run = Sandbox::with("Shelf.java", source).fuzz(20_000, &["-v"]);
    run.expect(0, &["Shelf.java:3: slow"]);
}
