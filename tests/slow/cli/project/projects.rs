//! Maven and Gradle projects, and the cache.

use crate::support::{Run, Sandbox, files_under, repository};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

const MONEY: &str = "money/src/main/java/shop/money/Money.java";
const COUPON: &str = "orders/src/main/java/shop/orders/Coupon.java";
const ORDER: &str = "orders/src/main/java/shop/orders/Order.java";

fn project(name: &str) -> Sandbox {
    Sandbox::copy_of(&repository("tests/projects").join(name))
}

/// Gives the project a wrapper that runs the real tool, and counts how often.
fn count_builds(sandbox: &Sandbox, wrapper: &str, tool: &str) -> impl Fn() -> usize + use<> {
    sandbox.write(".builds", "");
    // Written by another process: a thread that forks while this one has it open would make it busy.
    let script = format!("#!/bin/sh\necho >>.builds\nexec {tool} \"$@\"\n");
    sandbox.write(".wrapper", script);
    let mut install = Command::new("install");
    assert!(
        install
            .arg(sandbox.path(".wrapper"))
            .arg(sandbox.path(wrapper))
            .status()
            .unwrap()
            .success()
    );
    let tally = sandbox.path(".builds");
    move || fs::read(&tally).unwrap().len()
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(sandbox.path(file)).unwrap();
    assert!(text.contains(old), "no {old:?} in {file}");
    sandbox.write(file, text.replace(old, new));
}

fn places(run: &Run) -> Vec<String> {
    let place = |finding: &serde_json::Value| {
        format!("{}:{}", finding["file"].as_str().unwrap(), finding["line"])
    };
    run.list("findings").iter().map(place).collect()
}

/// The shop has three bugs, and needs its resource, its library and its generated source to run. One
/// bug takes a generator from its tests, whose own faults are no findings.
fn expect_all_bugs(sandbox: &Sandbox) {
    let run = sandbox.fuzz(300_000, &[]);
    run.expect(1, &["postcondition failed", "invariant failed", "Coupons.forStaff()"]);
    let wanted = [format!("{MONEY}:21"), format!("{COUPON}:7"), format!("{ORDER}:12")];
    assert_eq!(places(&run), wanted, "{}", run.text);
    let details = fs::read_to_string(sandbox.path("fuzzer-out/details.json")).unwrap();
    assert!(
        details.contains("\"shop/orders/Coupon\"") && !details.contains("\"shop/orders/Coupons")
    );
    assert_eq!(run.list("notes"), [] as [serde_json::Value; 0]);
    let fuzzed = run.list("targets").iter().filter(|target| target["status"] == "fuzzed");
    assert_eq!((fuzzed.count(), run.list("targets").len()), (8, 8), "{}", run.text);
}

#[test]
fn a_fresh_maven_checkout_is_fuzzed_and_maven_is_asked_again_only_when_it_matters() {
    let shop = project("shop");
    let builds = count_builds(&shop, "mvnw", "mvn");
    expect_all_bugs(&shop);

    let files = [
        "Wrote money/src/test/java/shop/money/MoneyTest.java",
        "Kept orders/src/test/java/shop/orders/OrderTest.java",
        "Wrote orders/src/test/java/shop/orders/OrderFuzzTest.java",
        // Only this module has a `Fee` for the tests to call.
        "Wrote orders/src/test/java/shop/orders/PostageTest.java",
    ];
    shop.jmlfuzz(&["junit"]).expect(0, &files);
    let mut maven = Command::new("mvn");
    maven.args(["-B", "test", "-Dmaven.test.failure.ignore"]).current_dir(shop.path("."));
    let tested = shop.finish(&mut maven);
    let totals = tested.expect(0, &[]).text.lines().filter(|line| line.ends_with("Skipped: 0"));
    let failures = totals.map(|line| line.split_once("Failures: ").unwrap().1);
    let wanted = ["1, Errors: 0, Skipped: 0", "2, Errors: 0, Skipped: 0"];
    assert_eq!(failures.collect::<Vec<_>>(), wanted, "{}", tested.text);

    let mut in_module = shop.command(&["list", "."]);
    let listing = shop.finish(in_module.current_dir(shop.path("orders")));
    listing.expect(0, &["Order#add(Line)  src/main/java", "5 targets"]);
    edit(&shop, MONEY, "cents / 100 * percent", "cents * percent / 100");
    shop.jmlfuzz(&["replay", "--exclude", "orders/"]).expect(0, &[]);
    assert_eq!(builds(), 1);

    edit(&shop, "pom.xml", "<shop.largestOrder>50<", "<shop.largestOrder>7<");
    edit(&shop, "orders/src/test/java/shop/orders/Coupons.java", "code.length()", "code.size()");
    let run = shop.fuzz(30_000, &["--target", "Order#add"]);
    run.expect(1, &["items = 8", "Coupons.java:12", "not taken from 1 of the test files"]);
    assert_eq!(builds(), 2);
}

#[test]
fn a_fresh_gradle_checkout_is_fuzzed_and_gradle_is_asked_once() {
    let (shop, scripts) = (project("shop"), repository("tests/projects/shop-with-gradle"));
    for module in [".", "money", "orders"] {
        fs::remove_file(shop.path(module).join("pom.xml")).unwrap();
    }
    for script in files_under(&scripts) {
        shop.write(script.strip_prefix(&scripts).unwrap(), fs::read(&script).unwrap());
    }
    let builds = count_builds(&shop, "gradlew", "gradle");
    expect_all_bugs(&shop);
    shop.jmlfuzz(&["list", "orders"]).expect(0, &["5 targets"]);
    assert_eq!(builds(), 1);
}

#[test]
fn processors_release_and_encoding_come_from_maven() {
    let legacy = project("legacy");
    let run = legacy.fuzz(5_000, &[]);
    run.expect(1, &["/ by zero"]);
    assert_eq!(places(&run), ["src/main/java/legacy/Span.java:22"], "{}", run.text);
    assert_eq!(run.list("notes"), [] as [serde_json::Value; 0]);

    // The class that the processor made for the old source would not compile with the new one.
    edit(&legacy, "src/main/java/legacy/Span.java", "days()", "nights()");
    legacy.jmlfuzz(&["list", "."]).expect(0, &["Span#perDay(int)"]);
}

#[test]
fn a_build_that_fails_is_quoted_with_a_remedy() {
    let broken = Sandbox::with("pom.xml", "<project><modelVersion>4.0.0</modelVersion></project>");
    let words =
        ["Maven cannot build", "'artifactId' is missing", "help: make `mvn compile` succeed"];
    broken.jmlfuzz(&["run", "."]).expect(2, &words);
}

#[test]
fn a_missing_build_tool_is_named() {
    let java = || which::which("java").unwrap().canonicalize().unwrap();
    let home =
        env::var_os("JAVA_HOME").unwrap_or_else(|| java().ancestors().nth(2).unwrap().into());
    for (file, words) in [
        ("pom.xml", ["`mvn` is not on PATH", "help: install Maven"]),
        ("settings.gradle.kts", ["`gradle` is not on PATH", "help: install Gradle"]),
    ] {
        let sandbox = Sandbox::with(file, "");
        let mut command = sandbox.command(&["run", "."]);
        sandbox.finish(command.env("PATH", "").env("JAVA_HOME", &home)).expect(2, &words);
    }
}

/// With too little address space for a JVM, only a build that starts none succeeds.
fn is_cached(sandbox: &Sandbox, arguments: &[&str]) -> bool {
    let (mut command, most) = (sandbox.command(arguments), 512 << 20);
    let limit = move || {
        // SAFETY: the pointer is to a value that outlives the call.
        unsafe {
            libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: most, rlim_max: most })
        };
        Ok(())
    };
    // SAFETY: between `fork` and `exec` it only makes one system call.
    unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, limit) };
    sandbox.finish(&mut command).status == 0
}

#[test]
fn the_compiler_runs_again_only_for_a_changed_source_or_library() {
    let source =
        "class Tax {\n//@ ensures \\result == Rates.VAT;\nstatic int vat() { return 19; } }";
    let sandbox = Sandbox::with("src/Tax.java", source);
    let set_rate = |rate: u32| {
        sandbox.write("Rates.java", format!("class Rates {{ static final int VAT = {rate}; }}"));
        sandbox.javac(&["-d", "lib", "Rates.java"]);
    };
    let list = ["list", "src", "--classpath", "lib"];
    let run = ["run", "src", "--classpath", "lib", "--runs", "10"];
    set_rate(19);
    sandbox.jmlfuzz(&run).expect(0, &[]);
    assert!(is_cached(&sandbox, &list));

    // javac has copied the old constant into the checks.
    set_rate(20);
    sandbox.jmlfuzz(&run).expect(1, &["postcondition failed"]);
    edit(&sandbox, "src/Tax.java", "19", "20");
    sandbox.jmlfuzz(&run).expect(0, &[]);
}

#[test]
fn a_cache_that_is_damaged_or_open_to_others_is_not_used() {
    let sandbox = Sandbox::with("One.java", "class One { static int one() { return 1; } }");
    let (list, cache) = (["list", "."], sandbox.cache.path().join("jmlfuzz"));
    sandbox.jmlfuzz(&list).expect(0, &["1 target"]);
    for entry in files_under(&cache) {
        let bytes = fs::read(&entry).unwrap();
        fs::write(entry, &bytes[..bytes.len() - 1]).unwrap();
    }
    sandbox.jmlfuzz(&list).expect(0, &["1 target"]);
    assert!(is_cached(&sandbox, &list));

    fs::set_permissions(&cache, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(!is_cached(&sandbox, &list));
    sandbox.jmlfuzz(&["doctor"]).expect(0, &["cannot be the cache", "other users have access"]);
}

#[test]
fn a_subproject_of_maven_4_is_fuzzed_with_its_sibling() {
    let four = project("maven-four");
    let archive =
        crate::support::jars::fetch("org.apache.maven:apache-maven:4.0.0-rc-5:tar.gz:bin");
    let mut tar = Command::new("tar");
    four.finish(tar.arg("xf").arg(archive).current_dir(four.path("."))).expect(0, &[]);
    let builds = count_builds(&four, "mvnw", "apache-maven-4.0.0-rc-5/bin/mvn");
    let run = four.jmlfuzz(&["run", "shares", "-j1", "--runs=2000"]);
    assert_eq!(run.expect(1, &["1 method"]).java(), ["four.Shares.each(0);"]);
    assert_eq!(builds(), 1);
}
