//! The text of a test class.

use super::earlier::EarlierTest;
use super::imports::{Imports, words};
use super::layout::{ascii, comment, wrapped};
use crate::input::{NEW_FOLDER, block};
use crate::junit::{Fate, Suite, Test, fixtures};
use crate::project::Project;
use std::collections::{BTreeSet, HashSet};

/// The helper methods that a test class gets a private copy of, if it calls them.
const HELPERS: &str = include_str!("../../../java-agent/src/main/java/jmlfuzz/export/Helpers.java");

/// The assertion for which JUnit 4 needs a helper.
const ONLY_IN_FIVE: &str = "assertDoesNotThrow";

/// JUnit 4 removes a folder after each test only through a field of the test class.
const FOLDER_RULE: [&str; 2] = [
    "@org.junit.Rule",
    "public final org.junit.rules.TemporaryFolder temporaryFolder = new org.junit.rules.TemporaryFolder();",
];
const FOLDER_OF_RULE: &str = "temporaryFolder.getRoot().toPath()";

/// The time limit for the test of a hang. Once the hang is fixed, its call ends well within this.
const SECONDS_FOR_HANG: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Version {
    /// JUnit 4.13
    #[value(name = "4")]
    Four,
    /// JUnit Jupiter
    #[value(name = "5")]
    Five,
}

impl Version {
    pub fn number(self) -> u8 {
        self.pick(4, 5)
    }

    /// A text that the source of a test for this version holds, and one for the other version does
    /// not.
    pub(super) fn telltale(self) -> &'static str {
        self.pick("org.junit.Test;", "org.junit.jupiter.")
    }

    /// The version that an exported file was written for.
    pub(super) fn of_export(text: &str) -> Self {
        if text.contains("\npublic class ") { Self::Four } else { Self::Five }
    }

    /// Whether a line is the annotation that disables a test, in either version.
    pub(super) fn is_disabling(line: &str) -> bool {
        [Self::Four, Self::Five].iter().any(|it| line.starts_with(&format!("@{}(", it.disabling())))
    }

    fn disabling(self) -> &'static str {
        self.pick("org.junit.Ignore", "org.junit.jupiter.api.Disabled")
    }

    fn pick<T>(self, four: T, five: T) -> T {
        if self == Self::Four { four } else { five }
    }
}

pub fn render(
    project: &Project,
    suite: &Suite,
    kept: &[EarlierTest],
    name: &str,
    version: Version,
) -> String {
    let (program, package) = (&project.program, project.program.package_of(suite.class));
    let mut names: HashSet<_> = kept.iter().map(|test| test.name.clone()).collect();
    let mut members: Vec<_> =
        kept.iter().map(|test| (test.is_failing, test.lines.clone())).collect();
    for test in &suite.tests {
        let numbered = (2..).map(|number| format!("{}_{number}", test.name));
        let mut choices = [test.name.clone()].into_iter().chain(numbered);
        let name = choices.find(|name| names.insert(name.clone())).unwrap_or_default();
        members.push((test.fate != Fate::Passes, method(project, test, &name, version)));
    }
    members.sort_by_key(|(is_failing, _)| *is_failing);
    let mut members: Vec<_> = members.into_iter().map(|(_, lines)| lines).collect();
    // JUnit would run a harness's set-up even if all tests are disabled, perhaps for the very harm
    // that the set-up does.
    if kept.iter().any(|test| !test.is_disabled)
        || suite.tests.iter().any(|test| test.fate.disabled().is_none())
    {
        members.splice(..0, fixture_methods(project, suite.class, version));
    }
    let lines = members.concat();
    if lines.iter().any(|line| line.ends_with(&format!("= {FOLDER_OF_RULE};"))) {
        members.insert(0, FOLDER_RULE.map(str::to_owned).into());
    }
    let called = words(&lines).filter(|(_, after)| after.starts_with('('));
    let called: BTreeSet<_> = called.map(|(word, _)| word).collect();
    let own = version.pick(&[][..], &[ONLY_IN_FIVE]);
    members.extend(helpers(&called.iter().copied().filter(|name| !own.contains(name)).collect()));
    let opening = format!("{}class {name} {{", version.pick("public ", ""));
    let class = block(&opening, &members.join(&String::new()), &["}"]);

    let mut imports = Imports::new(program, package, name, &class);
    let class: Vec<_> =
        class.iter().flat_map(|line| wrapped(imports.shorten(line).trim_end())).collect();
    let owner = version.pick("org.junit.Assert", "org.junit.jupiter.api.Assertions");
    let is_assertion = |word: &&&str| {
        word.starts_with("assert")
            && !word.contains('.')
            && !names.contains(**word)
            && (**word != ONLY_IN_FIVE || version == Version::Five)
    };
    let assertions =
        called.iter().filter(is_assertion).map(|name| format!("import static {owner}.{name};"));
    let declaration = (!package.is_empty()).then(|| format!("package {package};"));
    let groups =
        [Vec::from_iter(declaration), assertions.collect(), imports.lines().collect(), class];
    let groups =
        groups.iter().filter(|group| !group.is_empty()).map(|group| group.join("\n") + "\n");
    ascii(&groups.collect::<Vec<_>>().join("\n"))
}

fn method(project: &Project, test: &Test, name: &str, version: Version) -> Vec<String> {
    let junit = version.pick("@org.junit", "@org.junit.jupiter.api");
    let comments = test.comment.iter().flat_map(|text| comment(text, "    "));
    let mut lines: Vec<_> = comments.map(|line| line.trim_start().to_owned()).collect();
    if let Some(reason) = test.fate.disabled() {
        lines.push(format!("@{}(\"{reason}\")", version.disabling()));
    }
    let (mut body, mut limit) = (test.body.clone(), String::new());
    let parameter = leave_folder_to_junit(&mut body, version).unwrap_or_default();
    body = fixtures::around_test(project, &body);
    if test.fate == Fate::Hangs && version == Version::Four {
        limit = format!("(timeout = {})", SECONDS_FOR_HANG * 1000);
    } else if test.fate == Fate::Hangs {
        let duration = format!("java.time.Duration.ofSeconds({SECONDS_FOR_HANG})");
        body = block(&format!("assertTimeoutPreemptively({duration}, () -> {{"), &body, &["});"]);
    }
    lines.push(format!("{junit}.Test{limit}"));
    let quoted: Vec<_> =
        test.probe.heading.lints.iter().map(|lint| format!("\"{lint}\"")).collect();
    lines.extend(match &quoted[..] {
        [] => None,
        [lint] => Some(format!("@SuppressWarnings({lint})")),
        _ => Some(format!("@SuppressWarnings({{{}}})", quoted.join(", "))),
    });
    let (access, throws) = (version.pick("public ", ""), &test.probe.heading.throws);
    [lines, block(&format!("{access}void {name}({parameter}){throws} {{"), &body, &["}"])].concat()
}

/// Has JUnit make and remove the folder for a test's files. Gives the parameter that takes it.
fn leave_folder_to_junit(body: &mut Vec<String>, version: Version) -> Option<String> {
    let variable = body.first()?.strip_suffix(&format!(" = {NEW_FOLDER};"))?.to_owned();
    if version == Version::Four {
        body[0] = format!("{variable} = {FOLDER_OF_RULE};");
        return None;
    }
    body.remove(0);
    Some(format!("@org.junit.jupiter.api.io.TempDir {variable}"))
}

/// The methods that set a harness up and tear it down.
fn fixture_methods(project: &Project, class: usize, version: Version) -> Vec<Vec<String>> {
    let annotations = version.pick(
        ["@org.junit.BeforeClass", "@org.junit.AfterClass"],
        ["@org.junit.jupiter.api.BeforeAll", "@org.junit.jupiter.api.AfterAll"],
    );
    let fixture = |((statements, annotation), name): ((Vec<String>, &str), &str)| {
        let opening =
            format!("{}static void {name}() throws Throwable {{", version.pick("public ", ""));
        let method = [vec![annotation.to_owned()], block(&opening, &statements, &["}"])].concat();
        (!statements.is_empty()).then_some(method)
    };
    fixtures::around_class(project, class)
        .into_iter()
        .zip(annotations)
        .zip(["setUp", "tearDown"])
        .filter_map(fixture)
        .collect()
}

fn helpers(called: &BTreeSet<&str>) -> Vec<Vec<String>> {
    let members = HELPERS.trim_end().trim_end_matches('}').split("\n\n");
    let is_called = |member: &&str| {
        let declaration = member.lines().find(|line| line.contains("public static"));
        let name = declaration.and_then(|line| line.split('(').next()?.rsplit(' ').next());
        name.is_some_and(|name| called.contains(name))
    };
    let line = |line: &str| {
        let line = line.replacen("    ", "", 1).replace("public static", "private static");
        line.replace("Trial.Action", "org.junit.function.ThrowingRunnable")
    };
    members.filter(is_called).map(|member| member.lines().map(line).collect()).collect()
}
