//! The build: compile, read the JML, learn its types, compile the checks, instrument.

use super::builder::Builder;
use super::equip::{equip, give_guards};
use super::mutants;
use super::versions::Old;
use super::{callables, instrument, seeds};
use crate::contract::{self};
use crate::input::CallTable;
use crate::jvm::{Jdk, Launcher};
use crate::project::cache::Cache;
use crate::project::read::inputs::BuildInputs;
use crate::project::target::test_code::TestCode;
use crate::project::{Options, Project, read::class_path};
use crate::worker::{Dependencies, Executable, Reserved, RunracSetup};
use anyhow::Result;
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
        let overflow = builder.overflow_scopes(&program, &contracts);
        let invokers = callables::invokers(&program, &targets.callables, &callables);
        let (mut instrumented, guards) =
            builder.instrument(&program, (&checking, &overflow), &jars, invokers)?;
        let notes = if versions.is_some() { contract::precondition_notes } else { contract::notes };
        builder.notes.extend(notes(&contracts, &program));
        builder.notes.extend(targets.notes(&program));
        builder.notes.extend(instrument::uninstrumented_notes(&program, &instrumented));

        let (mut reference, mut counted_in_old) = (None, 0);
        if let Some(old) = old {
            let taken = (contracts.counted(), instrumented.counters);
            let built = old.build(&mut builder, (&program, &targets, &callables), taken)?;
            instrumented.absorb(built.instrumented);
            (reference, counted_in_old) = (Some(built.reference), built.counted);
        }
        let classes = &instrumented.classes;
        let mut constants = instrument::constants(&program, &contracts, classes);
        let mut step_sites = instrument::step_sites(&program, classes);

        let (mut counters, mut counted) = (instrumented.counters, contracts.counted());
        let (mut stubs, mut runrac) = (None, None);
        if let Some(folder) = &options.layout.stubs {
            let (built, instrumented, jar) = builder.build_stubs(folder, counted, counters)?;
            constants.extend(instrument::constants(
                &built.program,
                &built.contracts,
                &instrumented.classes,
            ));
            step_sites.extend(instrument::step_sites(&built.program, &instrumented.classes));
            let conjuncts = built.contracts.counted();
            (counters, counted) =
                (instrumented.counters, counted + Reserved::STEERED_CALLS * conjuncts);
            runrac = Some(RunracSetup { class_path: [&[jar], &libraries[..]].concat(), conjuncts });
            stubs = Some(built);
        }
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
        let (mutants, source_classes) =
            (mutants::of(&program, classes), instrumented.class_names());
        let jvm_args = [for_java, options.jvm_args.clone()].concat();
        let executable = Executable {
            jvm_args,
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
            counted_conjuncts: counted + counted_in_old,
            conjuncts: counted - contracts.triggers.len(),
            max_input_bytes: CallTable::max_bytes_for(longest.unwrap_or(0), options.max_calls),
            source_classes,
            test_classes: modules.test_classes(&program),
            class_path,
            checked_jar: jars.checked,
            plain_jar: jars.plain,
            callables,
            old: reference,
            runrac,
            launcher,
        };
        let BuildInputs { libraries, modules, .. } = inputs;
        let mut project = Self {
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
        project.rename_copied_files(options);
        Ok(project)
    }

    /// The copy of a revision will be gone when the user reads of its files.
    fn rename_copied_files(&mut self, options: &Options) {
        let Some(revision) = &options.revision else { return };
        self.program.files.iter_mut().for_each(|file| file.path = revision.shown(&file.path));
        let noted = self.notes.iter_mut().filter_map(|note| note.location.as_mut());
        for location in noted.chain(self.step_sites.values_mut().map(|site| &mut site.location)) {
            *location = options.shown(location.clone());
        }
    }
}
