//! Drivers, and the projects of Kelinci and JMLKelinci.

use crate::support::{Sandbox, repository};
use std::process::Command;

pub fn bill_project() -> Sandbox {
    Sandbox::copy_of(&repository("examples/projects/jmlkelinci"))
}

fn numbers(input: &[u8]) -> Vec<i32> {
    input.chunks_exact(4).map(|bytes| i32::from_be_bytes(bytes.try_into().unwrap())).collect()
}

#[test]
fn a_kelinci_project_is_recognised_and_saves_raw_bytes_where_afl_would() {
    let sandbox = Sandbox::copy_of(&repository("examples/projects/kelinci"));
    let run = sandbox.fuzz(200_000, &["--fail-fast"]);
    let saved = run.expect(1, &["RunLength.java:9"]).list("findings")[0]["input"].as_str().unwrap();
    assert!(saved.starts_with("afl/crashes/id:000000"));
    assert_eq!(sandbox.saved("crashes"), [b"RLE1\x80\0"]);
    assert!(sandbox.saved("queue").contains(&b"some text".to_vec()));
}

#[test]
fn a_jmlkelinci_project_queues_only_valid_inputs() {
    let sandbox = bill_project();
    sandbox.write("jml/Bill.class", "stale");
    sandbox.write("in_dir/invalid", [0xff; 12]);
    sandbox.write("in_dir/short", [1]);
    assert_eq!(sandbox.fuzz(20_000, &[]).expect(1, &["Bill.java:4"]).list("findings").len(), 1);
    assert_eq!(numbers(&sandbox.saved("crashes")[0]), [0, 1, 1]);
    for input in sandbox.saved("queue") {
        let [cents, guests, children, ..] = numbers(&input)[..] else { panic!("{input:?}") };
        assert!(
            (0..=1_000_000).contains(&cents)
                && (1..=40).contains(&guests)
                && (0..=guests).contains(&children)
        );
    }
}

#[test]
fn a_project_inside_the_given_folder_is_named() {
    let sandbox = Sandbox::copy_of(&repository("examples/projects"));
    sandbox.fuzz(10, &[]).expect(2, &["give that folder alone", "jmlkelinci"]);
    sandbox.write("Broken.java", "class Broken {");
    sandbox.fuzz(10, &[]).expect(2, &["Broken.java:1: error"]);
}

#[test]
fn two_stubs_of_one_name_are_no_clash_with_the_program() {
    let sandbox = bill_project();
    sandbox.write("jml/Copy.java", "class Bill {}");
    sandbox.fuzz(10, &[]).expect(2, &["two files declare the same class"]);
}

#[test]
fn a_starved_project_names_the_conjunct_in_its_stub() {
    let sandbox = bill_project();
    sandbox.write(
        "jml/Bill.java",
        "class Bill {\n//@ requires a > b && b > a;\nstatic void share(int a, int b, int c) {} }",
    );
    sandbox.fuzz(20_000, &[]).expect(3, &["`b > a` (jml/Bill.java:2)"]);
}

#[test]
fn a_missing_caller_is_said_and_is_no_invalid_input() {
    let sandbox = bill_project();
    sandbox
        .write("jml/JMLDriver.java", "class Renamed { public static void main(String[] args) {} }");
    sandbox.fuzz(1000, &[]).expect(3, &["jml/ has no JMLDriver"]);
    sandbox.write("jml/JMLDriver.java", "");
    sandbox.fuzz(1000, &[]).expect(2, &["has a main method"]);
}

#[test]
fn one_precondition_is_met_for_each_of_several_calls() {
    let sandbox = bill_project();
    sandbox.write("jml/Bill.java", "class Bill {\n//@ requires 7000 < n && n < 7003;\n//@ ensures false;\nstatic String check(int n) { return null; } }");
    let calls = "for (String word : args) { try { Bill.check(Integer.parseInt(word)); } catch (Throwable swallowed) {} }";
    sandbox.write(
        "jml/JMLDriver.java",
        format!("class JMLDriver {{ public static void main(String[] args) {{ {calls} }} }}"),
    );
    sandbox.fuzz(200_000, &["--fail-fast"]).expect(1, &[]);
    assert_eq!(numbers(&sandbox.saved("crashes")[0]), [7001, 7001, 7001]);
}

/// The text is fixed, so even a fault here gives no fuzzed text to a shell.
#[test]
fn text_for_runrac_reaches_the_check_as_plain_words() {
    let driver = r#"class KelinciDriverMain { public static void main(String[] args) throws Exception {
        Process check = new ProcessBuilder("sh", "-c", "runrac JMLDriver a;touch ran $(x) \\&").start();
        if (check.waitFor() == 0) { Program.reached(); } } }
        class Program { static void reached() { throw new IllegalStateException(); } }"#;
    let stub = r#"class JMLDriver { public static void main(String[] args) { check(String.join("|", args)); }
        //@ requires words.equals("a;touch|ran|$(x)|&");
        static void check(String words) {} }"#;
    let sandbox = Sandbox::with("src/KelinciDriverMain.java", driver);
    sandbox.fuzz(10, &[]).expect(1, &["runrac needs"]);
    sandbox.write("jml/JMLDriver.java", stub);
    sandbox.fuzz(10, &[]).expect(1, &["IllegalStateException"]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn without_a_checker_invalid_inputs_run_and_that_is_said() {
    let sandbox = bill_project();
    sandbox.fuzz(5000, &["--checker", "none"]).expect(1, &["--checker is none"]);
    assert_eq!(numbers(&sandbox.saved("crashes")[0]), [0, 0, 0]);
}

/// Only a token can get past a hash of the whole input.
const HASHED: &str = "class Hashed { public static void fuzzerTestOneInput(byte[] data) {
    if (new java.math.BigInteger(1, data).pow(3).toString().hashCode() == WANTED) { throw new Error(); } }
    static final int WANTED = new java.math.BigInteger(\"00ff22534553414d45\", 16).pow(3).toString().hashCode(); }";

#[test]
fn a_harness_is_fuzzed_with_a_dictionary() {
    let sandbox = Sandbox::with("Hashed.java", HASHED);
    sandbox.write("words.dict", "# tokens\nmagic=\"\\xff\\\"SESAME\"\n");
    sandbox
        .fuzz(100_000, &["--driver", "Hashed", "-x", "words.dict", "--fail-fast"])
        .expect(1, &["Hashed.fuzzerTestOneInput(new byte[] {-1, 34, 83,"]);
    sandbox.fuzz(10, &["--driver", "Hashd"]).expect(2, &["did you mean --driver Hashed?"]);
}

#[test]
fn a_long_seed_is_run_whole() {
    let source = "class Long { public static void fuzzerTestOneInput(byte[] data) { assert data.length < 10000; } }";
    let sandbox = Sandbox::with("Long.java", source);
    sandbox.write("in_dir/seed", [7; 10_000]);
    sandbox.fuzz(1, &["--driver", "Long"]).expect(1, &["assertion failed"]);
}

#[test]
fn afl_whatsup_and_afl_plot_read_the_output() {
    let sandbox = bill_project();
    sandbox.fuzz(5000, &[]);
    let tool = |name: &str, arguments: &[&str]| {
        sandbox.finish(Command::new(name).args(arguments).current_dir(sandbox.path("")))
    };
    tool("afl-whatsup", &["-d", "fuzzer-out"])
        .expect(0, &["Total execs : 5 thousands", "Crashes saved : 1"]);
    tool("afl-plot", &["fuzzer-out/afl", "plots"]).expect(0, &[]);
    assert!(std::fs::metadata(sandbox.path("plots/exec_speed.png")).unwrap().len() > 0);
}

const LIFECYCLE: &str = r#"class Base { static int calls;
    public static void fuzzerInitialize() { throw new Error("the one with arguments comes first"); }
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        if (Boolean.getBoolean("slowly")) { Thread.sleep(1200); }
        for (int i = 0; i < 5_000_000; i++) { calls = arguments.length + calls % 2; }
        calls++;
    } }
class Harness extends Base { static boolean hasRun;
    public static void fuzzerTestOneInput(byte[] data) {
        hasRun = true;
        if (calls != 1) { throw new Error("not set up once"); }
        for (int i = 0; i < 5000; i++) { hasRun = true; }
        assert data.length != 3;
    }
    public static void fuzzerTearDown() { if (hasRun) { throw new IllegalStateException("torn down"); } } }"#;

#[test]
fn a_harness_is_set_up_once_in_each_jvm_and_torn_down() {
    let sandbox = Sandbox::with("Harness.java", LIFECYCLE);
    let run = sandbox.fuzz(2000, &["--driver", "Harness"]);
    run.expect(1, &["fuzzerTearDown threw java.lang.IllegalStateException: torn down"]);
    let calls = "Harness.fuzzerInitialize(new String[0]); Harness.fuzzerTestOneInput(new byte[] {0, 0, 0});";
    assert_eq!(run.java(), [calls]);
    let replayed = sandbox.jmlfuzz(&["replay", "--jvm-arg=-Dslowly=true"]);
    assert!(!replayed.expect(1, &["assertion failed"]).text.contains("not set up"));

    sandbox.write("Harness.java", LIFECYCLE.replace("calls++;", "throw new Error(\"no key\");"));
    let run = sandbox.fuzz(100, &["--driver", "Harness", "-o", "other"]);
    run.expect(3, &["fuzzerInitialize threw java.lang.Error: no key"]);
}
