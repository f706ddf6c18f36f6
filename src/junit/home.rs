//! Chooses the class whose tests a script joins. All that the script names must be visible from
//! that class's package and module.

use super::file::imports::words;
use crate::input::{Script, Step};
use crate::project::Project;
use std::collections::BTreeSet;

/// The top-level class around `tested`, or else around another class that the script uses. None if
/// no module depends on all the classes that it uses.
pub fn home(project: &Project, tested: usize, script: &Script) -> Option<usize> {
    let program = &project.program;
    let named = named_classes(project, script);
    let homes = std::iter::once(tested).chain(named.iter().copied());
    let homes: Vec<_> =
        homes.filter(|&home| named.iter().all(|&class| project.can_use(home, class))).collect();
    let is_open_to = |home: &&usize| {
        let package = program.package_of(**home);
        named.iter().all(|&class| program.is_public(class) || program.package_of(class) == package)
            && script.calls().all(|call| {
                let method = call.method;
                program.is_open_to(method.class, &program.method(method).modifiers, package)
            })
    };
    // Where no package will do, javac's refusal of the test will say why.
    let home = homes.iter().find(is_open_to).or(homes.first())?;
    Some(program.top_level(*home))
}

fn named_classes(project: &Project, script: &Script) -> BTreeSet<usize> {
    let text = |step: &Step| match step {
        Step::Line(line) => line.clone(),
        Step::Call(call) => format!("{} {}", call.result_type.as_deref().unwrap_or(""), call.java),
    };
    let lines: Vec<_> = script.steps.iter().map(text).collect();
    let names = words(&lines).flat_map(|(word, _)| {
        word.match_indices('.').map(move |(dot, _)| &word[..dot]).chain([word])
    });
    let names: BTreeSet<_> = names.collect();
    names.into_iter().filter_map(|name| project.program.class_named(name)).collect()
}
