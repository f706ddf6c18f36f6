//! The text of a test class.

use super::imports::{Imports, words};
use super::layout::{ascii, comment, wrapped};
use super::{Fate, Suite, Test};
use crate::java::Program;
use crate::value::block;
use std::collections::{BTreeSet, HashSet};

const HELPERS: &str = include_str!("../../java-agent/src/main/java/jmlfuzz/export/Helpers.java");

/// Once a hang is fixed, its call ends well within this.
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

    /// What the source of a test for it holds, and that of one for the other does not.
    pub(super) fn telltale(self) -> &'static str {
        self.pick("org.junit.Test;", "org.junit.jupiter.")
    }

    fn pick<T>(self, four: T, five: T) -> T {
        if self == Self::Four { four } else { five }
    }
}

pub fn render(program: &Program, suite: &Suite, name: &str, version: Version) -> String {
    let (package, mut names) = (program.package_of(suite.class), HashSet::new());
    let mut members = Vec::new();
    for test in &suite.tests {
        let numbered = (2..).map(|number| format!("{}_{number}", test.name));
        let mut choices = [test.name.clone()].into_iter().chain(numbered);
        let name = choices.find(|name| names.insert(name.clone())).unwrap_or_default();
        members.push(method(test, &name, version));
    }
    let lines = members.concat();
    let called = words(&lines).filter(|(_, after)| after.starts_with('('));
    let called: BTreeSet<_> = called.map(|(word, _)| word).collect();
    members.extend(helpers(&called));
    let opening = format!("{}class {name} {{", version.pick("public ", ""));
    let class = block(&opening, &members.join(&String::new()), &["}"]);

    let mut imports = Imports::new(program, package, name, &class);
    let class: Vec<_> =
        class.iter().flat_map(|line| wrapped(imports.shorten(line).trim_end())).collect();
    let owner = version.pick("org.junit.Assert", "org.junit.jupiter.api.Assertions");
    let is_assertion =
        |word: &&&str| word.starts_with("assert") && !word.contains('.') && !names.contains(**word);
    let assertions =
        called.iter().filter(is_assertion).map(|name| format!("import static {owner}.{name};"));
    let declaration = (!package.is_empty()).then(|| format!("package {package};"));
    let groups =
        [Vec::from_iter(declaration), assertions.collect(), imports.lines().collect(), class];
    let groups =
        groups.iter().filter(|group| !group.is_empty()).map(|group| group.join("\n") + "\n");
    ascii(&groups.collect::<Vec<_>>().join("\n"))
}

fn method(test: &Test, name: &str, version: Version) -> Vec<String> {
    let junit = version.pick("@org.junit", "@org.junit.jupiter.api");
    let comments = test.comment.iter().flat_map(|text| comment(text, "    "));
    let mut lines: Vec<_> = comments.map(|line| line.trim_start().to_owned()).collect();
    if test.fate.is_disabled() {
        let annotation = version.pick("Ignore", "Disabled");
        lines.push(format!("{junit}.{annotation}(\"{}\")", test.fate.excuse()));
    }
    let (mut body, mut limit) = (test.body.clone(), String::new());
    if test.fate == Fate::Hangs && version == Version::Four {
        limit = format!("(timeout = {})", SECONDS_FOR_HANG * 1000);
    } else if test.fate == Fate::Hangs {
        let duration = format!("java.time.Duration.ofSeconds({SECONDS_FOR_HANG})");
        body = block(&format!("assertTimeoutPreemptively({duration}, () -> {{"), &body, &["});"]);
    }
    lines.push(format!("{junit}.Test{limit}"));
    let quoted: Vec<_> = test.heading.lints.iter().map(|lint| format!("\"{lint}\"")).collect();
    lines.extend(match &quoted[..] {
        [] => None,
        [lint] => Some(format!("@SuppressWarnings({lint})")),
        _ => Some(format!("@SuppressWarnings({{{}}})", quoted.join(", "))),
    });
    let opening = format!("{}void {name}(){} {{", version.pick("public ", ""), test.heading.throws);
    [lines, block(&opening, &body, &["}"])].concat()
}

fn helpers(called: &BTreeSet<&str>) -> Vec<Vec<String>> {
    let members = HELPERS.trim_end().trim_end_matches('}').split("\n\n");
    let is_called = |member: &&str| {
        let declaration = member.lines().find(|line| line.contains("public static"));
        let name = declaration.and_then(|line| line.split('(').next()?.rsplit(' ').next());
        name.is_some_and(|name| called.contains(name))
    };
    let line = |line: &str| line.replacen("    ", "", 1).replace("public static", "private static");
    members.filter(is_called).map(|member| member.lines().map(line).collect()).collect()
}
