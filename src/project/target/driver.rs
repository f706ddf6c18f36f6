//! With `--driver`, the driver's entry point is the only target.

use super::pattern;
use super::targets::{Target, Targets, Unit};
use super::test_code::TestCode;
use crate::error::setup_error;
use crate::input::{CallTable, Callable, Driver, Form};
use crate::java::frameworks::TEST_ONE_INPUT;
use crate::java::{MethodId, Program};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

impl Unit {
    /// A driver's sync folder is the output folder itself, as AFL expects.
    pub fn of_driver(name: &str, driver: Arc<Callable>, max_len: usize) -> Self {
        Self::new(Self::plain_name(name), PathBuf::new(), CallTable::of_one(driver, max_len))
    }
}

/// The static methods that take an input as bytes.
fn entry_points(program: &Program) -> impl Iterator<Item = (MethodId, Driver)> {
    program.methods().filter_map(|id| {
        let method = program.method(id);
        match (&*method.name, &*method.descriptor) {
            _ if !method.is_static() || method.is_private() => None,
            ("main", "([Ljava/lang/String;)V") => Some((id, Driver::Main)),
            (TEST_ONE_INPUT, _) => Some((id, Driver::of_fuzz_test(method)?)),
            _ => None,
        }
    })
}

/// The entry point that `--driver` names. None if it names other fuzz tests, which are then fuzzed as
/// under `--target`. The `main` beside a fuzz test mostly just replays a file.
pub fn entry_point(
    (program, tests): (&Program, &TestCode<'_>),
    class: &str,
) -> Result<Option<(MethodId, Driver)>> {
    let is_named = |id: MethodId| pattern::matches_method(class, &program.display_name(id));
    let named = entry_points(program).filter(|&(id, _)| is_named(id));
    let first = named.min_by_key(|&(_, driver)| driver == Driver::Main);
    let has_fuzz_test = program.methods().any(|id| tests.is_fuzz_test(id) && is_named(id));
    if first.is_some() || has_fuzz_test {
        return Ok(first.filter(|&(_, driver)| driver != Driver::Main || !has_fuzz_test));
    }
    let cause = format!(
        "the sources have no class {class} with a static main(String[]) or {TEST_ONE_INPUT}"
    );
    let classes = entry_points(program).take(5).map(|(id, _)| &*program.classes[id.class].name);
    let help = match classes.collect::<Vec<_>>()[..] {
        [] => "leave out --driver to fuzz the methods directly".to_owned(),
        ref some => format!("did you mean --driver {}?", some.join(" or ")),
    };
    Err(setup_error(cause, help))
}

impl Targets {
    pub(in crate::project) fn of_driver(
        (program, tests): (&Program, &TestCode<'_>),
        (method, driver): (MethodId, Driver),
        max_len: usize,
    ) -> Self {
        let (class, form) = (&program.classes[method.class], Form::EntryPoint(driver));
        let callable = Arc::new(Callable {
            fixture: tests.fixture(method).ok().filter(|_| driver != Driver::Main),
            ..Callable::driver(method, form, &class.name, &program.method(method).name)
        });
        let unit = Unit::of_driver(class.simple_name(), Arc::clone(&callable), max_len);
        let target = Target { method, name: program.display_name(method), callable: Ok(0) };
        Self { all: vec![target], callables: vec![callable], units: vec![unit], ..Self::default() }
    }
}
