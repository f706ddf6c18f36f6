//! The statements that exported tests need around their calls of a fuzz test.

use super::file::imports::words;
use crate::input::{Fixture, block};
use crate::project::Project;

/// Each fixture, with the class of its test.
fn all(project: &Project) -> impl Iterator<Item = (usize, &Fixture)> {
    let subjects = project.targets.units.iter().map(|unit| &unit.table.callables[0]);
    subjects.filter_map(|it| Some((it.method.class, it.fixture.as_deref()?)))
}

/// What must run before the first test of a top-level class, and after its last.
pub fn around_class(project: &Project, class: usize) -> [Vec<String>; 2] {
    let mut own: Vec<_> =
        all(project).filter(|it| project.program.top_level(it.0) == class).collect();
    own.dedup_by_key(|(class, _)| *class);
    [Fixture::class_set_up, Fixture::class_tear_down]
        .map(|statements| own.iter().flat_map(|(_, fixture)| statements(fixture)).collect())
}

/// The body of a test, with the set-up and the tear-down of the object that it uses.
pub fn around_test(project: &Project, body: &[String]) -> Vec<String> {
    let is_used = |name: String| words(body).any(|(word, _)| word.split('.').next() == Some(&name));
    let Some((_, fixture)) = all(project).find(|(_, it)| it.variable().is_some_and(is_used)) else {
        return body.to_vec();
    };
    let guarded = match fixture.tear_down() {
        none if none.is_empty() => body.to_vec(),
        some => [block("try {", body, &[]), block("} finally {", &some, &["}"])].concat(),
    };
    [fixture.set_up(), guarded].concat()
}
