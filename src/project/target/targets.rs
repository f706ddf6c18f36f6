//! Which methods are fuzzed, and the units that they are searched in.

use super::test_code::TestCode;
use super::{driver, pattern};
use crate::contract::Contracts;
use crate::error::{nothing_to_fuzz, setup_error};
use crate::input::{CallTable, Callable, Dictionary, Input};
use crate::java::{ClassKind, Location, MethodId, Origin, Program, Shape};
use crate::jvm::jdk_refusal;
use crate::note::plan::Obstacle;
use crate::note::{Note, PlanNote};
use crate::progress;
use crate::project::read::modules::Modules;
use crate::project::tool::BuildToolProject;
use crate::project::{Options, plan, read::sources};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// A method or constructor that the user wants fuzzed.
pub struct Target {
    pub method: MethodId,
    pub name: String,
    /// The index of its first callable, or why it has none.
    pub callable: Result<usize, Obstacle>,
}

/// What is searched with one corpus: a static method of plain values, a class, a two-run clause, a
/// fuzz test or a driver.
pub struct Unit {
    /// Plain enough for a folder or a shell.
    pub name: String,
    /// Its sync folder within the output folder. That holds one folder for each node.
    pub folder: PathBuf,
    pub table: CallTable,
    pub dictionary: Dictionary,
    /// Whether the unit only chains methods that also have units of their own, in case they share
    /// static state.
    pub only_shares_state: bool,
    /// The inputs that the project keeps for a fuzz test.
    pub seeds: Vec<Input>,
    /// Whether it deserves less effort, since other units reach what has changed and it does not.
    pub is_aside: bool,
}

impl Unit {
    pub(in crate::project) fn new(name: String, folder: PathBuf, table: CallTable) -> Self {
        let (dictionary, seeds) = Default::default();
        Self { name, folder, table, dictionary, only_shares_state: false, seeds, is_aside: false }
    }

    pub(in crate::project) fn plain_name(name: &str) -> String {
        name.chars()
            .take(48)
            .map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' })
            .collect()
    }
}

#[derive(Default)]
pub struct Targets {
    pub all: Vec<Target>,
    pub callables: Vec<Arc<Callable>>,
    pub units: Vec<Unit>,
    pub of_other_shards: Vec<Unit>,
    /// Whether the user has left some targets out.
    pub is_narrowed: bool,
    /// The methods that would be targets without `--target` and `--changed`.
    pub passed_over: BTreeSet<MethodId>,
    /// The targets with their helpers, as the call graph names them. Empty unless single methods are
    /// chosen.
    pub own_code: HashSet<String>,
    /// Whether `--pattern` has left out some inputs of a grammar.
    pub has_pattern: bool,
    /// The `determines` clauses whose methods may read static state.
    pub with_static_inputs: BTreeSet<Location>,
    /// The classes with tests, most of whose methods are no targets.
    pub test_classes: BTreeSet<usize>,
}

impl Targets {
    /// `affected` holds the methods that `--changed` allows.
    pub fn select(
        (program, tests): (&Program, &TestCode<'_>),
        contracts: &Contracts,
        options: &Options,
        modules: &Modules,
        affected: Option<&BTreeSet<MethodId>>,
    ) -> Result<Self> {
        let driver = options.layout.driver.as_ref();
        if let Some(class) = driver
            && let Some(entry_point) = driver::entry_point((program, tests), class)?
        {
            return Ok(Self::of_driver((program, tests), entry_point, options.max_bytes));
        }
        let _planning = progress::step("Planning the calls");
        let mut named = candidates((program, tests), contracts, options, modules)?;
        let is_wanted = |id: &MethodId, name: &str| {
            let mut patterns = options.targets.iter();
            (options.targets.is_empty() || patterns.any(|it| pattern::matches_method(it, name)))
                && affected.is_none_or(|affected| affected.contains(id))
                && driver
                    .is_none_or(|it| tests.is_fuzz_test(*id) && pattern::matches_method(it, name))
        };
        let passed_over: BTreeSet<_> =
            named.iter().filter(|(id, name)| !is_wanted(id, name)).map(|(&id, _)| id).collect();
        named.retain(|id, _| !passed_over.contains(id));
        if named.is_empty() && affected.is_none() {
            let help = "narrow the pattern; `jmlfuzz list` shows the targets";
            return Err(setup_error("--exclude leaves no target", help));
        }
        let chosen = named.keys().copied().collect();
        let plan = plan::plan((program, tests), contracts, options, chosen);
        let callables = plan.callables.iter().rev();
        let first: HashMap<_, _> =
            callables.filter_map(|each| Some((each.called()?, each.index))).collect();
        let target = |(method, name)| {
            let obstacle = || plan.obstacles.get(&method).cloned().unwrap_or(Obstacle::Unknown);
            Target { method, name, callable: first.get(&method).copied().ok_or_else(obstacle) }
        };
        Ok(Self {
            all: named.into_iter().map(target).collect(),
            callables: plan.callables,
            units: plan.units,
            test_classes: tests.classes.clone(),
            with_static_inputs: plan.with_static_inputs,
            passed_over,
            is_narrowed: !options.targets.is_empty()
                || affected.is_some()
                || !options.excludes.is_empty()
                || driver.is_some()
                || modules.is_narrowed(),
            ..Self::default()
        })
    }

    /// Whether the only unit is the entry point that `--driver` names.
    pub fn has_driver(&self) -> bool {
        self.units.iter().any(|unit| unit.folder.as_os_str().is_empty())
    }

    pub fn every_unit(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().chain(&self.of_other_shards)
    }

    pub fn notes<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = Note> + 'a {
        self.all.iter().filter_map(|target| {
            let obstacle = target.callable.as_ref().err()?.clone();
            let note = PlanNote::Skipped { target: target.name.clone(), obstacle };
            Some(Note::new(note, Some(program.location_of(target.method))))
        })
    }
}

/// Keeps only a library's public API. Its other methods may rely on their callers, and no contract
/// tells how. So those are targets only for a pattern that matches nothing public, or if nothing at
/// all is public.
fn keep_public_api(program: &Program, named: &mut BTreeMap<MethodId, String>, patterns: &[String]) {
    let public = || named.iter().filter(|(id, _)| program.is_public_api(**id));
    if public().next().is_none() {
        return;
    }
    let is_inward = |each: &&String| !public().any(|(_, name)| pattern::matches_method(each, name));
    let inward: Vec<_> = patterns.iter().filter(is_inward).collect();
    named.retain(|&id, name| {
        program.is_public_api(id) || inward.iter().any(|each| pattern::matches_method(each, name))
    });
}

/// The non-private methods and constructors that `--exclude` leaves, with their names.
fn candidates(
    (program, tests): (&Program, &TestCode<'_>),
    contracts: &Contracts,
    options: &Options,
    modules: &Modules,
) -> Result<BTreeMap<MethodId, String>> {
    let is_callable = |&id: &MethodId| {
        let method = program.method(id);
        // The body of an enum constant is reached through the enum's method.
        let in_constant = program
            .overridden(id)
            .flatten()
            .any(|other| program.classes[other.class].kind == ClassKind::Enum);
        let is_compiled = method.origin == Origin::ClassFile && program.is_nameable(id.class);
        (method.span.is_some() || is_compiled)
            && program.has_code(id)
            && !method.is_private()
            && !in_constant
    };
    let is_candidate = |id: &MethodId| is_callable(id) && !program.method(*id).is_main();
    // An implicit constructor is a target if nothing else would make an object of its class, whose
    // invariants would then go unchecked.
    let is_the_only_way_in = |&id: &MethodId| {
        let (class, method) = (&program.classes[id.class], program.method(id));
        let mut of_objects =
            program.methods_of(id.class).filter(|&id| !program.method(id).is_static());
        method.is_constructor()
            && !method.is_private()
            && !class.modifiers.has("abstract")
            && program.is_nameable(id.class)
            && contracts.speaks_of_new_objects(id.class)
            && !of_objects.any(|id| is_candidate(&id))
    };
    // A setter that Lombok has added can break an invariant like any other.
    let may_break_invariants = |&id: &MethodId| {
        let method = program.method(id);
        method.origin == Origin::Processor
            && method.result.shape == Shape::Void
            && !method.is_private()
            && contracts.speaks_of_new_objects(id.class)
    };
    let is_asked_for = |id: MethodId, part: &str| {
        let mut naming = options.targets.iter().filter(|it| it.contains(part));
        naming.any(|it| pattern::matches_method(it, &program.display_name(id)))
    };
    // The other methods of test code serve its tests, and need not cope with any other caller.
    let is_test = |id: MethodId| {
        let is_named = || is_asked_for(id, &format!("#{}", program.method(id).name));
        let is_wanted =
            || contracts.is_written_for(id) || tests.is_public_beside_harness(id) || is_named();
        tests.is_fuzz_test(id) || (!tests.is_called_by_framework(id) && is_wanted())
    };
    let is_eligible = |&id: &MethodId| {
        let is_written = || modules.may_hold_targets(&program.file_of(id.class).path);
        let is_in_tests = || modules.tests.holds(&program.file_of(id.class).path);
        if tests.holds(id.class) {
            (is_written() || is_in_tests()) && is_test(id)
        } else {
            is_written()
        }
    };
    let eligible = || program.methods().filter(is_eligible);
    let others = eligible()
        .filter(|id| is_candidate(id) || is_the_only_way_in(id) || may_break_invariants(id));
    let mut named: BTreeMap<_, _> = others.map(|id| (id, program.display_name(id))).collect();
    // A `main` mostly just starts the other methods, with arguments that are the user's to get right.
    let has_others = named.keys().any(|&id| program.is_nameable(id.class));
    let mains = eligible().filter(|id| {
        is_callable(id) && program.method(*id).is_main() && program.method(*id).is_static()
    });
    let mains = mains
        .filter(|&id| !has_others || contracts.is_written_for(id) || is_asked_for(id, "#main"));
    named.extend(mains.map(|id| (id, program.display_name(id))));
    if options.layout.is_compiled {
        let fuzz_tests: Vec<_> = named.extract_if(.., |&id, _| tests.is_fuzz_test(id)).collect();
        keep_public_api(program, &mut named, &options.targets);
        named.extend(fuzz_tests);
    }
    if named.is_empty() {
        let help = "jmlfuzz calls the methods and constructors that are not private; in test code, \
                    only fuzz tests and methods with JML";
        let is_mistake =
            !options.layout.managed.as_ref().is_some_and(BuildToolProject::is_of_plugin);
        return Err(nothing_to_fuzz("the sources hold no method to fuzz", help, is_mistake));
    }
    for wanted in &options.targets {
        if !named.values().any(|name| pattern::matches_method(wanted, name)) {
            if ["java.", "jdk.", "sun."].iter().any(|start| wanted.starts_with(start)) {
                return Err(jdk_refusal(format!("--target {wanted}")));
            }
            let help = match pattern::nearest(wanted, named.values().map(String::as_str))[..] {
                [] => "`jmlfuzz list` shows the targets; private methods are none".to_owned(),
                ref near => format!("did you mean {}?", near.join(" or ")),
            };
            return Err(setup_error(format!("--target {wanted} matches no target"), help));
        }
    }
    let any = |patterns: &[String], name: &str| {
        patterns.iter().any(|pattern| pattern::matches_method(pattern, name))
    };
    // In a plain source folder, an excluded file is only compiled because others need it.
    let keeps_all_files = options.layout.managed.is_some() || options.layout.is_compiled;
    let files: Vec<_> = options.excludes.iter().filter(|_| keeps_all_files).collect();
    named.retain(|id, name| {
        !any(&options.excludes, name)
            && !sources::is_excluded(&program.file_of(id.class).path, &files)
    });
    Ok(named)
}
