//! Builds the old version for `diff`, so that a worker can run it beside the new one, and tells
//! which methods the two have in common.

use super::builder::{Builder, Jars};
use super::compiler::{Compiler, Instrumented};
use crate::error::setup_error;
use crate::java::{MethodId, Overridden, Program};
use crate::note::Note;
use crate::note::plan::{Obstacle, PlanNote};
use crate::observe::{Reference, Sight};
use crate::project::read::class_path;
use crate::project::read::inputs::BuildInputs;
use crate::project::target::pattern;
use crate::project::target::reach::CallGraph;
use crate::project::{Options, Targets};
use crate::worker::CallableSetup;
use anyhow::Result;
use std::collections::BTreeSet;

/// How the new version relates to the old one.
#[derive(Clone, Default)]
pub struct Versions {
    /// The names of the methods that a client can call in only one version.
    pub only_in_old: Vec<String>,
    pub only_in_new: Vec<String>,
    /// The methods of the new version whose code has changed.
    pub changed: BTreeSet<MethodId>,
    /// Those, and the methods that reach them.
    pub affected: BTreeSet<MethodId>,
    /// The methods of the new version that can be called in the old one too.
    pub(super) common: BTreeSet<MethodId>,
}

/// The old version, compiled without checks so far.
pub(super) struct Old<'a> {
    builder: Builder<'a>,
    inputs: &'a BuildInputs,
    jars: Jars,
    program: Program,
}

/// The old version, ready to run.
pub(super) struct Built {
    pub reference: Reference,
    pub instrumented: Instrumented,
    /// How many numbers its conjuncts and triggers take.
    pub counted: usize,
}

impl<'a> Old<'a> {
    pub fn read(
        mut builder: Builder<'a>,
        inputs: &'a BuildInputs,
        new: &mut Compiler<'_>,
    ) -> Result<Self> {
        builder.compiler.take_jvm_of(new);
        let jars = builder.jars("old");
        let program = builder.read_code(&inputs.sources, &jars)?;
        new.take_jvm_of(&mut builder.compiler);
        Ok(Self { builder, inputs, jars, program })
    }

    /// Adds a note on each method that only one version has.
    pub fn compare(
        &self,
        new: &mut Builder<'_>,
        program: &Program,
        jars: &Jars,
    ) -> Result<Versions> {
        let common: BTreeSet<_> =
            program.methods().filter(|&id| has_counterpart(program, id, &self.program)).collect();
        if !common
            .iter()
            .any(|&id| is_for_clients(program, id, new.options) || program.method(id).is_main())
        {
            let help =
                "a method is compared if its package, class, name and types are the same in both";
            return Err(setup_error("the two versions have no method in common", help));
        }
        let removed: Vec<_> = self
            .program
            .methods()
            .filter(|&id| !has_counterpart(&self.program, id, program))
            .collect();
        let added = program.methods().filter(|id| !common.contains(id)).collect();
        let mut notes = Vec::new();
        let only_in_old =
            list(&self.program, removed, &Obstacle::OnlyInOld, &self.builder, &mut notes);
        let only_in_new = list(program, added, &Obstacle::OnlyInNew, new, &mut notes);
        new.notes.extend(notes);
        let old_calls: CallGraph = new.compiler.read_calls(&self.jars.plain)?;
        let [changed, affected] =
            new.compiler.read_calls(&jars.plain)?.changed_since(&old_calls, program);
        Ok(Versions { only_in_old, only_in_new, changed, affected, common })
    }

    /// The numbers of its conjuncts and its counters follow those of the new version.
    pub fn build(
        mut self,
        new: &mut Builder<'_>,
        (program, targets, setups): (&Program, &Targets, &[CallableSetup]),
        (first_conjunct, first_counter): (usize, usize),
    ) -> Result<Built> {
        let Self { builder, jars, inputs, program: old } = &mut self;
        builder.compiler.take_jvm_of(&mut new.compiler);
        let options = builder.options;
        let (mut contracts, untyped) =
            builder.read_contracts(old, &inputs.sources.jml, jars, first_conjunct)?;
        let modules = builder.module_path(old, jars)?;
        let mut checking =
            builder.compile_checks(old, &mut contracts, untyped, jars, first_counter as u32)?;
        // Only its preconditions matter, and the two versions would number their fields alike.
        checking.logs_writes = false;
        let mut invokers = super::callables::invokers(program, &targets.callables, setups);
        let mut are_compared = setups.iter().map(|setup| setup.is_compared);
        invokers.retain(|_| are_compared.next() == Some(true));

        let (instrumented, _) =
            builder.instrument(old, (&checking, Some(&contracts)), jars, invokers)?;
        let resources = class_path::resources(&options.layout, old)?;
        let class_path =
            [vec![jars.invokers.clone()], inputs.libraries.clone(), resources].concat();
        let is_library = options.layout.is_compiled || new.options.layout.is_compiled;
        let reference = Reference {
            checked_jar: jars.checked.clone(),
            plain_jar: jars.plain.clone(),
            class_path,
            modules,
            sight: if is_library { Sight::Public } else { Sight::Package },
        };
        new.notes.extend(crate::contract::precondition_notes(&contracts, old));
        Ok(Built { reference, instrumented, counted: contracts.counted() })
    }
}

impl Versions {
    /// The changed methods that a run is expected to reach.
    pub fn to_reach(&self, targets: &Targets) -> impl Iterator<Item = MethodId> {
        let is_whole = targets.passed_over.is_disjoint(&self.common);
        self.changed.iter().copied().filter(move |&id| {
            let is_listed = !self.common.contains(&id) && targets.passed_over.contains(&id);
            targets.all.iter().any(|it| it.method == id) || (is_whole && !is_listed)
        })
    }

    /// Marks the calls that the old version cannot make, and the units that reach no change.
    pub(super) fn apply(
        &self,
        program: &Program,
        targets: &mut Targets,
        setups: &mut [CallableSetup],
    ) {
        for (callable, setup) in targets.callables.iter().zip(setups) {
            let is_common =
                |id: MethodId| program.is_library(id.class) || self.common.contains(&id);
            setup.is_compared &= callable.called().is_none_or(is_common);
        }
        targets.units.retain(|unit| unit.table.pairing.is_none());
        for unit in targets.units.iter_mut().filter(|_| !self.affected.is_empty()) {
            let mut subjects = unit.table.callables[..unit.table.subjects].iter();
            unit.is_aside = !subjects.any(|subject| self.affected.contains(&subject.method));
        }
    }
}

/// Whether a call of a method links in the other version too, where the class may inherit it.
fn has_counterpart(own: &Program, id: MethodId, other: &Program) -> bool {
    let method = own.method(id);
    let Some(class) = other.class_index(&own.classes[id.class].binary_name) else { return false };
    let owners =
        other.with_supertypes(class).take(if method.is_constructor() { 1 } else { usize::MAX });
    let is_declared = owners.flat_map(|owner| &other.classes[owner].methods).any(|it| {
        (&it.name, &it.descriptor, it.is_static(), it.is_private())
            == (&method.name, &method.descriptor, method.is_static(), method.is_private())
    });
    let is_from_library = |overridden: &Overridden| {
        other.class_index(&overridden.class).is_none()
            && overridden.descriptor == method.descriptor
            && (overridden.class == "java.lang.Object"
                || other.classes[class].supertypes.contains(&overridden.class))
    };
    is_declared || method.overrides.iter().any(is_from_library)
}

fn is_for_clients(program: &Program, id: MethodId, options: &Options) -> bool {
    let is_hidden = options.layout.is_compiled && !program.is_public_api(id);
    program.is_nameable(id.class) && !program.method(id).is_private() && !is_hidden
}

/// Gives the names of those of some methods that the user would expect to be compared.
fn list(
    program: &Program,
    methods: Vec<MethodId>,
    obstacle: &Obstacle,
    builder: &Builder<'_>,
    notes: &mut Vec<Note>,
) -> Vec<String> {
    let Options { targets, excludes, .. } = builder.options;
    let mut names = Vec::new();
    for id in methods {
        let (target, path) = (program.display_name(id), &program.file_of(id.class).path);
        let any =
            |patterns: &[String]| patterns.iter().any(|it| pattern::matches_method(it, &target));
        let is_asked_for = (targets.is_empty() || any(targets)) && !any(excludes);
        if is_asked_for
            && is_for_clients(program, id, builder.options)
            && !builder.modules.tests.holds(path)
        {
            names.push(target.clone());
            let location = builder.options.shown(program.location_of(id));
            notes.push(Note::new(
                PlanNote::Skipped { target, obstacle: obstacle.clone() },
                Some(location),
            ));
        }
    }
    names
}
