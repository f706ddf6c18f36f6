//! Jazzer's fuzz tests, against Jazzer itself.

use crate::support::jars::fetch;
use crate::support::{Sandbox, files_under, jdk_tool, repository};
use std::fs;
use std::sync::LazyLock;

const BOOTSTRAP_JAR: &str = "com/code_intelligence/jazzer/runtime/jazzer_bootstrap.jar";
const LAUNCHER: &str = "org.junit.platform:junit-platform-console-standalone:1.14.5";

/// Jazzer's own jar comes first.
static JARS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let own = ["jazzer", "jazzer-api", "jazzer-junit"];
    let all = own.map(|name| format!("com.code-intelligence:{name}:0.30.0"));
    let jars = all.iter().map(String::as_str).chain([LAUNCHER]).map(fetch);
    jars.map(|jar| jar.to_str().unwrap().to_owned()).collect()
});

fn with_program(path: &str) -> Sandbox {
    Sandbox::with(path.rsplit('/').next().unwrap(), fs::read(repository(path)).unwrap())
}

fn java(sandbox: &Sandbox, class_path: &str, arguments: &[&str]) -> crate::support::Run {
    let mut java = jdk_tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-cp", class_path]).args(arguments);
    sandbox.finish(java.current_dir(sandbox.path(".")))
}

#[test]
fn both_providers_give_the_same_values_for_the_same_bytes() {
    let sandbox = with_program("tests/programs/jazzer/SameValues.java");
    let mut jar = jdk_tool("jar");
    jar.args(["xf", &JARS[0], BOOTSTRAP_JAR]).current_dir(sandbox.path("."));
    sandbox.finish(&mut jar).expect(0, &[]);
    let (agent, jars) = (repository("java-agent/src/main/java"), JARS.join(":"));
    let sources = ["-sourcepath", agent.to_str().unwrap(), "SameValues.java"];
    sandbox.javac(&[&["-cp", &jars, "-d", "."], &sources[..]].concat());
    java(&sandbox, &format!(".:{jars}:{BOOTSTRAP_JAR}"), &["SameValues"])
        .expect(0, &["320000 calls of 31 methods agree"]);
}

#[test]
fn a_crash_file_of_each_tool_replays_in_the_other() {
    let source = "import com.code_intelligence.jazzer.api.FuzzedDataProvider;
        public class Tags {
            public static void fuzzerTestOneInput(FuzzedDataProvider data) {
                if (data.consumeInt(10, 500) > 400 && data.consumeString(9).length() == 3) {
                    throw new IllegalStateException(\"planted\");
                }
            }
            static int helper(int divisor) { return 1 / divisor; }
        }";
    let (sandbox, jars) = (Sandbox::with("Tags.java", source), JARS[..2].join(":"));
    let run = sandbox.fuzz(20_000, &["--classpath", &jars]);
    run.expect(1, &["security sanitizers", "1 method", "CannedFuzzedDataProvider.create(List.of("]);
    sandbox.javac(&["-cp", &jars, "-d", "classes", "Tags.java"]);
    let jazzer = |last: &str| {
        let only = ["--instrumentation_includes=Tags", "--custom_hook_includes=Tags", last];
        let arguments =
            [&["com.code_intelligence.jazzer.Jazzer", "--target_class=Tags"], &only[..]].concat();
        java(&sandbox, &format!("classes:{jars}"), &arguments).expect(77, &["planted"]);
    };
    jazzer(&format!("fuzzer-out/{}", run.list("findings")[0]["input"].as_str().unwrap()));

    jazzer("-seed=1");
    fs::remove_dir_all(sandbox.path("fuzzer-out")).unwrap();
    let files = files_under(&sandbox.path("."));
    let crash = files.iter().rfind(|it| it.to_str().unwrap().contains("/crash-")).unwrap();
    let replay = ["replay", crash.to_str().unwrap(), "--sources=Tags.java", "--classpath", &jars];
    sandbox.jmlfuzz(&replay).expect(1, &["Tags.java:5", "planted"]);
}

#[test]
fn junits_conventions_hold_in_a_run_and_in_its_exported_tests() {
    let (sandbox, jars) =
        (with_program("tests/programs/jazzer/ShelfFuzzTest.java"), JARS.join(":"));
    sandbox.write("ShelfFuzzTestInputs/for-all", "Seed");
    sandbox.write("ShelfFuzzTestInputs/seededWithTypes/own", b"\0\0\x01\x02Seed");
    sandbox.write("words.dict", "\"Word\"\n");
    let run = sandbox.fuzz(100_000, &["--classpath", &jars, "-v"]);
    run.expect(1, &["the test is disabled", "needs JUnit for @TempDir", "7 methods, 1 without"]);
    run.expect(1, &["failed one of the test's assumptions"]);
    let set_up = "ShelfFuzzTest.share(); ShelfFuzzTest theShelfFuzzTest = new ShelfFuzzTest(); \
                  theShelfFuzzTest.open(); theShelfFuzzTest.";
    let calls: Vec<_> = run.java().iter().map(|it| it.replace(set_up, "")).collect();
    let wanted = [
        "steered(com.code_intelligence.jazzer.api.CannedFuzzedDataProvider.create(\
         List.of(\"atlas\", 1000123, 81985529216486895L)));",
        "getsNull(null);",
        "seeded(new byte[] {83, 101, 101, 100});",
        "seededWithTypes(258, \"Seed\");",
        "worded(new byte[] {69, 110, 116, 114, 121});",
        "worded(new byte[] {87, 111, 114, 100});",
    ];
    assert_eq!(calls, wanted);

    sandbox.jmlfuzz(&["junit", "--dest", "tests"]).expect(0, &["6 failing"]);
    sandbox.javac(&[
        "-cp",
        &jars,
        "-d",
        "out",
        "ShelfFuzzTest.java",
        "tests/ShelfFuzzTestTest.java",
    ]);
    let launch =
        ["org.junit.platform.console.ConsoleLauncher", "execute", "-c", "ShelfFuzzTestTest"];
    java(&sandbox, &format!("out:{jars}"), &launch)
        .expect(1, &[" 6 tests failed", "0 tests aborted"]);
}

#[test]
fn a_harness_with_types_is_set_up_and_leaves_its_public_neighbours_targets() {
    let source = "public class Ratio {
            static int[] table;
            public static void fuzzerInitialize() { table = new int[] {7}; }
            public static void fuzzerTestOneInput(int low, boolean flag) {
                if (flag && low == table[0]) throw new IllegalArgumentException();
            }
            public static int half(int whole) { return 100 / whole; }
        }";
    let sandbox = Sandbox::with("Ratio.java", source);
    let harness = "Ratio.fuzzerInitialize(); Ratio.fuzzerTestOneInput(7, true);";
    assert_eq!(sandbox.fuzz(20_000, &[]).java(), [harness, "Ratio.half(0);"]);
    fs::remove_dir_all(sandbox.path("fuzzer-out")).unwrap();
    assert_eq!(sandbox.fuzz(20_000, &["--driver", "Ratio"]).java(), [harness]);
}
