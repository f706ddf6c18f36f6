//! With `--driver`, the driver's entry point is the only target.

use super::pattern;
use super::targets::{Target, Targets, Unit};
use crate::error::setup_error;
use crate::input::{CallTable, Callable, Dictionary, Driver, Form};
use crate::java::Program;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

impl Unit {
    /// A driver's sync folder is the output folder itself, as AFL expects.
    pub fn of_driver(name: &str, driver: Arc<Callable>, max_len: usize) -> Self {
        Self {
            name: Self::plain_name(name),
            folder: PathBuf::new(),
            table: CallTable::of_one(driver, max_len),
            dictionary: Dictionary::default(),
            only_shares_state: false,
        }
    }
}

impl Targets {
    pub(in crate::project) fn of_driver(
        program: &Program,
        class: &str,
        max_len: usize,
    ) -> Result<Self> {
        let entry_point = |id| Some((id, Driver::of_method(program, id)?));
        let entry_points: Vec<_> = program.methods().filter_map(entry_point).collect();
        let named = entry_points
            .iter()
            .filter(|(id, _)| pattern::matches_method(class, &program.display_name(*id)));
        let Some(&(method, driver)) = named.min_by_key(|(_, driver)| driver.precedence()) else {
            let cause =
                format!("the sources have no class {class} with a static {}", Driver::SIGNATURES);
            let classes: Vec<_> = entry_points
                .iter()
                .take(5)
                .map(|(id, _)| program.classes[id.class].name.as_str())
                .collect();
            let help = match classes[..] {
                [] => "leave out --driver to fuzz the methods directly".to_owned(),
                _ => format!("did you mean --driver {}?", classes.join(" or ")),
            };
            return Err(setup_error(cause, help));
        };
        let (class, form) = (&program.classes[method.class], Form::EntryPoint(driver));
        let callable =
            Arc::new(Callable::driver(method, form, &class.name, &program.method(method).name));
        let unit = Unit::of_driver(class.simple_name(), Arc::clone(&callable), max_len);
        let target = Target { method, name: program.display_name(method), callable: Ok(0) };
        Ok(Self {
            all: vec![target],
            callables: vec![callable],
            units: vec![unit],
            of_other_shards: Vec::new(),
            with_static_inputs: BTreeSet::new(),
            is_narrowed: false,
            passed_over: BTreeSet::new(),
            own_code: std::collections::HashSet::new(),
            has_pattern: false,
        })
    }
}
