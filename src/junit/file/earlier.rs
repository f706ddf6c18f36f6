//! Reads the tests back from a file that an earlier export wrote and nobody has edited. So an
//! export of one kind of test, or of some methods, keeps the other tests.

use super::imports::is_name_part;
use super::layout::in_code;
use super::source::Version;
use crate::junit::naming::subject;
use crate::junit::{Only, Suite};
use crate::project::Project;
use std::collections::BTreeMap;

/// The first words of the comment on the test of a finding.
pub const FINDING: &str = "Finding ";

pub struct EarlierTest {
    pub name: String,
    pub is_failing: bool,
    pub is_disabled: bool,
    /// The test with its comment and annotations. Imported classes go by their qualified names
    /// again.
    pub lines: Vec<String>,
}

/// The tests in an earlier file that the new suite does not replace.
pub fn tests_to_keep(
    text: &str,
    project: &Project,
    suite: &Suite,
    only: Option<Only>,
) -> Vec<EarlierTest> {
    let is_of_other_kind =
        |test: &EarlierTest| only.is_some_and(|only| (only == Only::Failing) != test.is_failing);
    let is_renewed = |test: &EarlierTest| suite.tests.iter().any(|new| new.name == test.name);
    let mut tests = tests_in(text);
    tests.retain(|test| {
        is_of_other_kind(test) || (is_of_other_method(project, suite, test) && !is_renewed(test))
    });
    tests
}

/// Whether `--target` or `--exclude` has left out a method that a test may be named after.
fn is_of_other_method(project: &Project, suite: &Suite, test: &EarlierTest) -> bool {
    let Project { program, targets, .. } = project;
    if targets.has_driver() || !targets.is_narrowed {
        return false;
    }
    let is_namesake = |name: &str| {
        test.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    };
    let namesakes = program
        .methods()
        .filter(|&id| !program.method(id).is_private() && is_namesake(subject(program.method(id))));
    let (own, foreign): (Vec<_>, Vec<_>) =
        namesakes.partition(|id| program.top_level(id.class) == suite.class);
    let candidates = if own.is_empty() { foreign } else { own };
    candidates.iter().any(|&id| targets.all.iter().all(|target| target.method != id))
}

fn tests_in(text: &str) -> Vec<EarlierTest> {
    let lines: Vec<_> = text.lines().map(with_plain_names).collect();
    let imported = lines.iter().filter_map(|line| line.strip_prefix("import ")?.strip_suffix(';'));
    let imports: BTreeMap<_, _> = imported
        .filter(|name| !name.starts_with("static "))
        .filter_map(|name| Some((name.rsplit_once('.')?.1, name)))
        .collect();
    // A blank line in an anonymous class does not end a test.
    let is_inside = |at: usize| {
        lines[at].starts_with("    ")
            || (lines[at].is_empty() && lines.get(at + 1).is_some_and(|it| it.starts_with("     ")))
    };
    let indices: Vec<_> = (0..lines.len()).collect();
    let members = indices.split(|&at| !is_inside(at));
    let members = members.filter_map(|member| Some(&lines[*member.first()?..=*member.last()?]));
    let parsed = |member: &[String]| {
        let outdented = member.iter().map(|line| line.get(4..).unwrap_or_default());
        let lines: Vec<_> = outdented.map(|line| qualified(line, &imports)).collect();
        // The other members are static or fields, and are added again where they are needed.
        let mut openings = lines.iter().map(|line| line.trim_start_matches("public "));
        let name = openings.find_map(|line| line.strip_prefix("void ")?.split('(').next())?.into();
        Some(EarlierTest {
            name,
            is_failing: lines[0].starts_with(&format!("// {FINDING}")),
            is_disabled: lines.iter().any(|line| Version::is_disabling(line)),
            lines,
        })
    };
    members.filter_map(parsed).collect()
}

fn qualified(line: &str, imports: &BTreeMap<&str, &str>) -> String {
    let qualify = |word: &str| {
        let (root, rest) =
            word.split_at(word.find(|c| c == '.' || !is_name_part(c)).unwrap_or(word.len()));
        format!("{}{rest}", imports.get(root).unwrap_or(&root))
    };
    in_code(line, |code| code.split_inclusive(|c| !is_name_part(c)).map(qualify).collect())
}

/// Undoes the escapes with which names were made ASCII.
fn with_plain_names(line: &str) -> String {
    in_code(line, |code| {
        let mut pieces = code.split("\\u");
        let mut units: Vec<_> = pieces.next().unwrap_or_default().encode_utf16().collect();
        for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(4)) {
            units.extend(u16::from_str_radix(digits, 16).into_iter().chain(rest.encode_utf16()));
        }
        String::from_utf16_lossy(&units)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_with_an_anonymous_class_is_read_back_whole() {
        let first = "@Test\nvoid first() {\n    Shop shop = new Shop() {\n        int calls;\n\n        public void open() {}\n    };\n}";
        let members = format!("{first}\n\n@Test\nvoid second() {{\n}}");
        let lines: Vec<_> = members.lines().map(|line| format!("    {line}")).collect();
        let lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
        let tests = tests_in(&format!("class ShopTest {{\n{}\n}}\n", lines.join("\n")));
        assert_eq!(tests.iter().map(|test| &*test.name).collect::<Vec<_>>(), ["first", "second"]);
        assert_eq!(tests[0].lines.join("\n"), first);
    }
}
