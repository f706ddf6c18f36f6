//! A driver as the only target.

use super::pattern;
use super::targets::{Target, Targets, Unit};
use crate::error::setup_error;
use crate::input::{CallTable, Callable, Dictionary, Form};
use crate::java::{MethodId, Program};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

fn entry_point(program: &Program, id: MethodId) -> Option<(MethodId, Form)> {
    let method = program.method(id);
    let form = match (method.name.as_str(), method.descriptor.as_str()) {
        ("fuzzerTestOneInput", "([B)V") => harness(program, id.class),
        ("main", "([Ljava/lang/String;)V") => Form::Driver,
        _ => return None,
    };
    (method.is_static() && !method.is_private()).then_some((id, form))
}

/// The agent's `Lifecycle` makes these calls, by the same rules.
fn harness(program: &Program, class: usize) -> Form {
    let has = |name: &str, descriptor: &str| {
        let own = std::iter::once(&program.classes[class].binary_name);
        let mut found = own
            .chain(&program.classes[class].supertypes)
            .filter_map(|class| program.find_method(class, name, descriptor));
        found.any(|id| program.method(id).is_static() && !program.method(id).is_private())
    };
    let with_arguments = has("fuzzerInitialize", "([Ljava/lang/String;)V");
    Form::Harness {
        set_up: (with_arguments.then_some("fuzzerInitialize(new String[0])"))
            .or_else(|| has("fuzzerInitialize", "()V").then_some("fuzzerInitialize()")),
        tear_down: has("fuzzerTearDown", "()V").then_some("fuzzerTearDown()"),
    }
}

impl Unit {
    /// Its sync folder is the output folder itself.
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
    pub(super) fn of_driver(program: &Program, class: &str, max_len: usize) -> Result<Self> {
        let entry_points: Vec<_> =
            program.methods().filter_map(|id| entry_point(program, id)).collect();
        let named = entry_points
            .iter()
            .filter(|(id, _)| pattern::matches_method(class, &program.display_name(*id)));
        let Some(&(method, form)) = named.min_by_key(|(_, form)| *form == Form::Driver) else {
            let cause = format!(
                "the sources have no class {class} with a static main(String[]) or fuzzerTestOneInput(byte[])"
            );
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
        let class = &program.classes[method.class];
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
            has_pattern: false,
        })
    }
}
