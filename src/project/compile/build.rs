//! The build: compile, read the JML, learn its types, compile the checks, instrument.

use super::builder::Builder;
use super::compiler::Instrumented;
use super::equip::{equip, give_guards};
use super::mutants;
use super::versions::Old;
use super::{callables, instrument, seeds};
use crate::contract::Contracts;
use crate::input::{CallTable, Dictionary};
use crate::java::Program;
use crate::jvm::{Jdk, Launcher};
use crate::project::cache::Cache;
use crate::project::read::inputs::BuildInputs;
use crate::project::target::test_code::TestCode;
use crate::project::{Options, Project, StepSite, Stubs, read::class_path};
use crate::worker::{Dependencies, Executable, Reserved, RunracSetup};
use anyhow::Result;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

impl Project {
    pub fn build(options: &Options) -> Result<Self> {
        let launcher = Launcher::new(Jdk::find()?)?;

        let cache = options.cache.as_ref().and_then(|it| Cache::open(it).ok()).unwrap_or_default();
        let inputs = BuildInputs::gather(options, &launcher, &cache)?;
        let BuildInputs { sources: found, libraries, javac_options, modules } = &inputs;
        let mut builder = Builder::new(&launcher, &cache, options, &inputs)?;

        let mut jars = builder.jars("program");
        let mut program = builder.read_code(found, &jars)?;

        let gather = |old| BuildInputs::gather(old, &launcher, &cache);
        let old_inputs = options.old.as_deref().map(gather).transpose()?;
        let read_old = |(options, inputs)| {
            Old::read(
                Builder::new(&launcher, &cache, options, inputs)?,
                inputs,
                &mut builder.compiler,
            )
        };
        let old = options.old.as_deref().zip(old_inputs.as_ref()).map(read_old).transpose()?;
        let versions =
            old.as_ref().map(|old| old.compare(&mut builder, &program, &jars)).transpose()?;

        let (mut contracts, untyped) =
            builder.read_contracts(&mut program, &found.jml, &jars, 0)?;
        let annotations = builder.complete((&mut program, &mut contracts), libraries, &jars)?;
        let tested = (&program, &TestCode::find((&program, &annotations), modules, options));
        let module_path = builder.module_path(&program, &jars)?;
        let mut targets = builder.choose_targets(tested, &contracts, &jars, versions.as_ref())?;
        let checking = builder.compile_checks(&program, &mut contracts, untyped, &mut jars, 0)?;
        let mut callables = callables::setups(&program, &contracts, &targets, options);
        if let Some(versions) = &versions {
            versions.apply(&program, &mut targets, &mut callables);
        }

        let invokers = callables::invokers(&program, &targets.callables, &callables);
        let (mut instrumented, guards) =
            builder.instrument(&program, (&checking, Some(&contracts)), &jars, invokers)?;
        builder.note_unchecked(&program, &contracts, &targets, &instrumented);

        let taken = (contracts.counted(), instrumented.counters);
        let build_old =
            |old: Old<'_>| old.build(&mut builder, (&program, &targets, &callables), taken);
        let mut old = old.map(build_old).transpose()?;
        if let Some(old) = &mut old {
            instrumented.absorb(&mut old.instrumented);
        }
        let mut probes = Probes::of(&program, &contracts, &instrumented);
        let add_stubs = |folder| probes.add_stubs(&mut builder, folder, libraries);
        let (stubs, runrac) = options.layout.stubs.as_deref().map(add_stubs).transpose()?.unzip();
        let Probes { constants, step_sites, mut counters, counted } = probes;
        if targets.units.iter().any(|unit| unit.table.pairing.is_some()) {
            counters += Reserved::DIVERGENCE_COUNTERS + Reserved::FORK_COUNTERS;
        }
        give_guards(&mut targets, &guards);
        equip(&mut targets, &program, &contracts, &constants, options)?;

        let resources = class_path::resources(&options.layout, &program)?;
        let class_path = [vec![jars.invokers], libraries.clone(), resources].concat();
        let mut notes = builder.notes;
        notes.extend(seeds::give_to_fuzz_tests(&mut targets, tested, &class_path, options)?);
        let longest = targets.every_unit().map(|unit| unit.table.max_len).max();
        let for_java = javac_options.options_for_java(!module_path.own.is_empty());

        let executable = Executable {
            jvm_args: [for_java, options.jvm_args.clone()].concat(),
            home: options.layout.driver.is_some().then(|| options.layout.home.clone()),
            is_guarded: !options.allows_side_effects,
            checks_contracts: options.checks_contracts,
            assumes_no_overflow: options.assumes_no_overflow,
            assumes_finite: options.assumes_finite,
            search_time: options.search_time,
            has_spare_core: options.has_spare_core,
            counters,
            dependencies: Dependencies::among(libraries, launcher.folder())?,
            modules: module_path,
            failed_tear_down: Mutex::default(),
            counted_conjuncts: counted + old.as_ref().map_or(0, |old| old.counted),
            conjuncts: counted - contracts.triggers.len(),
            max_input_bytes: CallTable::max_bytes_for(longest.unwrap_or(0), options.max_calls),
            source_classes: instrumented.class_names(),
            test_classes: modules.test_classes(&program),
            class_path,
            checked_jar: jars.checked,
            plain_jar: jars.plain,
            callables,
            old: old.map(|old| old.reference),
            runrac,
            launcher,
        };
        let (BuildInputs { libraries, modules, .. }, mutants) =
            (inputs, mutants::of(&program, &instrumented.classes));
        let project = Self {
            program,
            contracts,
            stubs,
            targets,
            libraries,
            executable,
            notes,
            checking,
            step_sites,
            mutants,
            versions,
            modules,
        };
        Ok(project.with_lasting_paths(options))
    }

    /// The copy of a revision will be gone when the user reads of its files.
    fn with_lasting_paths(mut self, options: &Options) -> Self {
        let Some(revision) = &options.revision else { return self };
        self.program.files.iter_mut().for_each(|file| file.path = revision.shown(&file.path));
        let noted = self.notes.iter_mut().filter_map(|note| note.location.as_mut());
        for location in noted.chain(self.step_sites.values_mut().map(|site| &mut site.location)) {
            *location = options.shown(location.clone());
        }
        self
    }
}

/// What instrumenting tells the search, and how many numbers it has given out.
struct Probes {
    constants: Vec<Dictionary>,
    step_sites: HashMap<usize, StepSite>,
    counters: usize,
    /// The conjuncts and the triggers.
    counted: usize,
}

impl Probes {
    fn of(program: &Program, contracts: &Contracts, instrumented: &Instrumented) -> Self {
        Self {
            constants: instrument::constants(program, contracts, &instrumented.classes),
            step_sites: instrument::step_sites(program, &instrumented.classes),
            counters: instrumented.counters,
            counted: contracts.counted(),
        }
    }

    /// Builds the `jml` folder of a JMLKelinci project, whose numbers follow the program's.
    fn add_stubs(
        &mut self,
        builder: &mut Builder<'_>,
        folder: &Path,
        libraries: &[String],
    ) -> Result<(Stubs, RunracSetup)> {
        let (stubs, instrumented, jar) =
            builder.build_stubs(folder, self.counted, self.counters)?;
        let own = Self::of(&stubs.program, &stubs.contracts, &instrumented);
        self.constants.extend(own.constants);
        self.step_sites.extend(own.step_sites);
        self.counters = own.counters;
        self.counted += Reserved::STEERED_CALLS * own.counted;
        Ok((
            stubs,
            RunracSetup { class_path: [&[jar], libraries].concat(), conjuncts: own.counted },
        ))
    }
}
