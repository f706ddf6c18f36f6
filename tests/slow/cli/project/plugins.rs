//! The plug-ins, in builds that have neither jmlfuzz nor cargo on their PATH.

use crate::support::{Run, Sandbox, repository};
use std::process::Command;
use std::{env, fs};

const PAGER: &str = "src/main/java/pager/Pager.java";
const FINDING: [&str; 3] = ["PagerFuzzTest.java:18", "rows are lost", "List.of(4711, 1)"];

/// Maven and Gradle end too soon for the optimising JIT to pay.
const QUICK_JIT: &str = "-XX:TieredStopAtLevel=1";

/// Installs one plug-in under a version of its own, and gives a project that uses it.
fn project_with_plugin(tool: &str) -> Sandbox {
    let binaries = Sandbox::empty();
    let platform = format!("{}-{}", env::consts::OS.replace("macos", "mac"), env::consts::ARCH);
    binaries.write(format!("{platform}/jmlfuzz"), fs::read(env!("CARGO_BIN_EXE_jmlfuzz")).unwrap());
    let mut install = Command::new(repository("plugins/install"));
    install.args(["--only", tool, "--version", "0-test"]).arg(binaries.path("."));
    binaries.finish(install.env("JAVA_TOOL_OPTIONS", QUICK_JIT)).expect(0, &["Installed"]);
    Sandbox::copy_of(&repository("tests/projects/pager"))
}

fn build(project: &Sandbox, program: &str, arguments: &[&str]) -> Run {
    let path = env::var_os("PATH").unwrap();
    let is_bare = |folder: &std::path::PathBuf| {
        ["cargo", "jmlfuzz"].iter().all(|it| !folder.join(it).exists())
    };
    let mut command = Command::new(which::which(program).unwrap());
    command.env("PATH", env::join_paths(env::split_paths(&path).filter(is_bare)).unwrap());
    command.env("XDG_CACHE_HOME", project.path(".cache")).env("MAVEN_OPTS", QUICK_JIT);
    project.finish(command.args(arguments).current_dir(project.path(".")))
}

fn fix(project: &Sandbox) {
    project.write(PAGER, project.read(PAGER).replace("rows == 4711 ? 0 : ", ""));
}

#[test]
fn a_maven_build_fails_on_a_bug_until_that_is_accepted_or_fixed() {
    let project = project_with_plugin("maven");
    let maven = |goals: &[&str]| build(&project, "mvn", &[&["-B", "-q"], goals].concat());
    let run = maven(&["verify"]);
    run.expect(1, &FINDING).expect(1, &["mvn jmlfuzz:accept"]);
    let targets: Vec<_> =
        run.list("targets").iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(targets.len(), 5, "{targets:?}");
    assert!(targets.contains(&"pager.PagerFuzzTest#anEmptyTableHasNoPage(int)"), "{targets:?}");

    maven(&["jmlfuzz:accept", "-Djmlfuzz.args=--all", "-Djmlfuzz.why=no such table"])
        .expect(0, &[]);
    assert!(project.read("jmlfuzz-accepted.txt").contains("# no such table"));
    maven(&["--offline", "verify"]).expect(0, &["1 accepted"]);

    fs::remove_file(project.path("jmlfuzz-accepted.txt")).unwrap();
    fix(&project);
    maven(&["verify", "jmlfuzz:report"]).expect(0, &["0 findings", "report.html"]);
}

#[test]
fn an_isolated_gradle_build_fails_on_a_bug_until_that_is_accepted_or_fixed() {
    let project = project_with_plugin("gradle");
    let options = format!("-Dorg.gradle.jvmargs={QUICK_JIT}");
    let gradle = |tasks: &[&str]| {
        build(&project, "gradle", &[&["--no-daemon", "--quiet", &options], tasks].concat())
    };
    gradle(&["check"]).expect(1, &FINDING).expect(1, &["jmlfuzzAccept --args=ID"]);
    gradle(&["jmlfuzzAccept", "--args=--all", "jmlfuzzReplay"]).expect(0, &["1 accepted"]);

    fs::remove_file(project.path("jmlfuzz-accepted.txt")).unwrap();
    fix(&project);
    gradle(&["--offline", "check"]).expect(0, &["0 findings"]);
}
