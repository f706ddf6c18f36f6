//! The build: compile, read the JML, learn its types, compile the checks, instrument.

use super::cache::Cache;
use super::compiler::{Compiler, Instrumented, Job};
use super::material::Material;
use super::modules::Modules;
use super::named_modules::NamedModules;
use super::rejection::compile_failure;
use super::sources::Sources;
use super::targets::{Targets, Unit};
use super::{
    Options, Project, Stubs, callables, class_files, class_path, instrument, jml_annotations,
    pattern, sources,
};
use crate::contract::{Checking, Contracts, OverflowScope, Reading, Types};
use crate::error::setup_error;
use crate::formula::Functions;
use crate::input::{CallTable, Callable, Dictionary, Rules};
use crate::java::{Program, SourceFile};
use crate::jvm::{Jdk, Launcher, Request, jdk_refusal};
use crate::note::{Note, NoteKind};
use crate::worker::{CallableSetup, Dependencies, Executable, ModulePath, Runrac};
use anyhow::{Result, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// The last counters, in which the agent's `Forks` and `Divergence` tell how the calls of a pair differ.
const DIVERGENCE_COUNTERS: usize = 1024;

impl Project {
    pub fn build(options: &Options) -> Result<Self> {
        let launcher = Launcher::new(Jdk::find()?)?;
        options.layout.sources.iter().try_for_each(|path| launcher.jdk().refuse_own(path))?;
        let cache = options.cache.as_deref().and_then(|folder| Cache::open(folder).ok());
        let cache = cache.unwrap_or_default();
        let Material { sources: found, libraries, dialect, modules } =
            Material::gather(options, &launcher, &cache)?;
        let mut compiler = Compiler::new(&launcher, &cache, &dialect);
        let annotations = jml_annotations::supply(&mut compiler, &found.java, launcher.folder())?;
        let for_javac: Vec<_> = libraries.iter().cloned().chain(annotations).collect();
        let mut builder = Builder {
            compiler,
            launcher: &launcher,
            options,
            modules: &modules,
            libraries: &for_javac,
            notes: modules.notes(),
        };

        let mut jars = builder.jars("program");
        let (program, mut contracts) = builder.read_program(&found, &jars)?;
        let module_path = builder.module_path(&program, &jars)?;
        let mut targets = Targets::select(&program, &contracts, options, &modules)?;
        let checking = builder.compile_checks(&program, &mut contracts, &mut jars, 0)?;
        let callables = callables::setups(&program, &contracts, &targets, options);
        let overflow = contracts.overflow_scopes(&program, options.checks_overflow);
        let instrumented = builder.instrument(
            &program,
            (&checking, &overflow),
            &jars,
            (&targets.callables, &callables),
        )?;
        let classes = &instrumented.classes;
        builder.notes.extend(contracts.notes(&program).into_iter().chain(targets.notes(&program)));
        builder.notes.extend(instrument::uninstrumented_notes(&program, &instrumented));
        let mut constants = instrument::constants(&program, &contracts, classes);
        let mut step_sites = instrument::step_sites(&program, classes);

        let (mut counters, mut sites) = (instrumented.counters, contracts.site_count());
        let (mut stubs, mut runrac) = (None, None);
        if let Some(folder) = &options.layout.stubs {
            let (built, instrumented, jar) = builder.build_stubs(folder, sites, counters)?;
            constants.extend(instrument::constants(
                &built.program,
                &built.contracts,
                &instrumented.classes,
            ));
            step_sites.extend(instrument::step_sites(&built.program, &instrumented.classes));
            let conjuncts = built.contracts.site_count();
            (counters, sites) = (instrumented.counters, sites + Runrac::STEERED_CALLS * conjuncts);
            runrac = Some(Runrac { class_path: [&[jar], &libraries[..]].concat(), conjuncts });
            stubs = Some(built);
        }
        if targets.units.iter().any(|unit| unit.table.pairing.is_some()) {
            counters += DIVERGENCE_COUNTERS;
        }
        give_dictionaries(&mut targets, &program, &constants, &options.tokens);
        give_rules(&mut targets, &program, &contracts, &checking.types);
        options.grammars.iter().try_for_each(|given| targets.give_grammar(&program, given))?;
        if let Some(shard) = options.shard {
            targets.keep_to(shard);
        }

        let notes = builder.notes;
        let resources = class_path::resources(&options.layout, &program)?;
        let executable = Executable {
            jvm_args: [
                dialect.options_for_java(!module_path.own.is_empty()),
                options.jvm_args.clone(),
            ]
            .concat(),
            home: options.layout.driver.is_some().then(|| options.layout.home.clone()),
            is_guarded: !options.allows_side_effects,
            checks_contracts: options.checks_contracts,
            search_time: options.search_time,
            counters,
            dependencies: Dependencies::among(&libraries, launcher.folder())?,
            modules: module_path,
            failed_tear_down: Mutex::default(),
            sites,
            conjuncts: sites - contracts.trigger_count(),
            max_input_bytes: CallTable::max_bytes_for(options.max_len, options.max_calls),
            source_classes: instrumented.class_names(),
            class_path: [vec![jars.invokers], libraries.clone(), resources].concat(),
            checked_jar: jars.checked,
            plain_jar: jars.plain,
            callables,
            runrac,
            launcher,
        };
        Ok(Self {
            program,
            contracts,
            stubs,
            targets,
            libraries,
            executable,
            notes,
            checking,
            step_sites,
            modules,
        })
    }
}

/// A unit gets the constants of the files that it calls into; a driver those of all.
fn give_dictionaries(
    targets: &mut Targets,
    program: &Program,
    by_file: &[Dictionary],
    tokens: &[Vec<u8>],
) {
    let tokens = Dictionary::of_tokens(tokens);
    for unit in &mut targets.units {
        let called =
            unit.table.callables.iter().map(|callable| program.classes[callable.method.class].file);
        let files: BTreeSet<_> =
            if unit.table.is_raw() { (0..by_file.len()).collect() } else { called.collect() };
        for dictionary in files.into_iter().map(|file| &by_file[file]).chain([&tokens]) {
            unit.dictionary.merge(dictionary);
        }
    }
}

fn give_rules(targets: &mut Targets, program: &Program, contracts: &Contracts, types: &Types) {
    let mut functions = Functions::new(program);
    let rules = targets.callables.iter().map(|callable| {
        let precondition =
            contracts.precondition(program, types, &mut functions, callable.method)?;
        Some(Arc::new(Rules::new(precondition, &callable.operands)))
    });
    let rules: Vec<_> = rules.collect();
    for Unit { table, .. } in targets.units.iter_mut().filter(|unit| !unit.table.is_raw()) {
        table.rules = table.called().map(|callable| rules[callable.index].clone()).collect();
    }
    // Only now is it known which clauses compile.
    targets.units.retain_mut(|Unit { table, .. }| {
        let (subject, Some(pairing)) = (&table.callables[0], &mut table.pairing) else {
            return true;
        };
        let clause = contracts.two_run_clauses(program, subject.method).swap_remove(pairing.clause);
        let given =
            contracts.given(program, types, &mut functions, (subject.method, pairing.clause));
        pairing.site = clause.site;
        pairing.given = given.map(|given| {
            let arguments = &subject.operands[subject.form.has_receiver().into()..];
            let both = [arguments, arguments].concat();
            (Arc::new(Rules::new(given, &both)), both)
        });
        clause.is_checked
    });
}

struct Builder<'a> {
    compiler: Compiler<'a>,
    launcher: &'a Launcher,
    options: &'a Options,
    modules: &'a Modules,
    libraries: &'a [String],
    notes: Vec<Note>,
}

struct Jars {
    plain: String,
    woven: String,
    /// Whether any class has checks, and so is in that jar.
    is_woven: bool,
    checked: String,
    invokers: String,
}

impl<'a> Builder<'a> {
    fn named_modules(&self) -> NamedModules<'a> {
        NamedModules { options: self.options, modules: self.modules }
    }

    fn module_path(&mut self, program: &Program, jars: &Jars) -> Result<ModulePath> {
        let class_path = [std::slice::from_ref(&jars.plain), self.libraries].concat();
        self.named_modules().module_path(program, &mut self.compiler, &class_path, &mut self.notes)
    }

    fn jars(&self, name: &str) -> Jars {
        let jar = |kind| {
            self.launcher.folder().join(format!("{name}-{kind}.jar")).to_string_lossy().into_owned()
        };
        Jars {
            plain: jar("plain"),
            woven: jar("woven"),
            is_woven: false,
            checked: jar("checked"),
            invokers: jar("invokers"),
        }
    }

    fn read_program(&mut self, found: &Sources, jars: &Jars) -> Result<(Program, Contracts)> {
        if self.options.layout.is_compiled {
            let (compiler, notes) = (&mut self.compiler, &mut self.notes);
            let program =
                class_files::read(compiler, self.options, self.libraries, &jars.plain, notes)?;
            let contracts = Contracts::none(&program);
            return Ok((program, contracts));
        }
        let mut program = self.compile(&found.java, &jars.plain)?;
        let contracts = self.read_contracts(&mut program, &found.jml, jars, 0)?;
        Ok((program, contracts))
    }

    /// Gives the jar of the checked stubs too.
    fn build_stubs(
        &mut self,
        folder: &Path,
        first_site: usize,
        first_counter: usize,
    ) -> Result<(Stubs, Instrumented, String)> {
        let (found, mut jars) = (sources::find(&[folder.to_owned()])?, self.jars("stubs"));
        let mut program = self.compile(&found.java, &jars.plain)?;
        if !program.methods().any(|id| program.method(id).name == "main") {
            let cause =
                format!("no class in {} has a main method for runrac to call", folder.display());
            return Err(setup_error(cause, "add the JMLDriver that calls the stub"));
        }
        let mut contracts = self.read_contracts(&mut program, &found.jml, &jars, first_site)?;
        let checking =
            self.compile_checks(&program, &mut contracts, &mut jars, first_counter as u32)?;
        if program.methods().any(|id| contracts.is_doubted(&program, id)) {
            let cause =
                format!("the preconditions in {} cannot be read or compiled", folder.display());
            return Err(setup_error(
                cause,
                "correct what `jmlfuzz list` says about that folder, or use --checker openjml",
            ));
        }
        let instrumented = self.instrument(&program, (&checking, &[]), &jars, (&[], &[]))?;
        self.notes.extend(contracts.precondition_notes(&program));
        Ok((Stubs { program, contracts }, instrumented, jars.checked))
    }

    fn instrument(
        &mut self,
        program: &Program,
        (checking, overflow): (&Checking, &[OverflowScope]),
        jars: &Jars,
        (callables, setups): (&[Arc<Callable>], &[CallableSetup]),
    ) -> Result<Instrumented> {
        let plan = |plan: &mut Request| {
            instrument::write_plan(plan, program, checking, overflow);
            callables::write_invokers(plan, program, callables, setups);
        };
        let mut compiled = vec![jars.plain.clone()];
        compiled.extend(jars.is_woven.then(|| jars.woven.clone()));
        self.compiler.instrument((&compiled, self.libraries), (&jars.checked, &jars.invokers), plan)
    }

    fn read(&self, path: &Path, notes: &mut Vec<Note>) -> Result<SourceFile> {
        sources::read(path, self.options.encoding.or_else(|| self.modules.encoding_of(path)), notes)
    }

    /// A pattern such as `Helper*` may mean a file or only the targets in it. The file is left out
    /// unless the others need it, or a build tool has compiled it: its old classes would be used.
    fn compile(&mut self, paths: &[PathBuf], jar: &str) -> Result<Program> {
        if self.options.layout.managed.is_some() {
            return self.compile_files(&paths.iter().collect::<Vec<_>>(), jar);
        }
        let all: Vec<_> = self.options.excludes.iter().collect();
        let certain: Vec<_> =
            all.iter().copied().filter(|pattern| pattern::names_files(pattern)).collect();
        let kept = |patterns: &[&String]| {
            paths.iter().filter(|path| !sources::is_excluded(path, patterns)).collect::<Vec<_>>()
        };
        let (fewest, most) = (kept(&all), kept(&certain));
        self.compile_files(&fewest, jar).or_else(|error| {
            if most == fewest {
                Err(error)
            } else {
                self.compile_files(&most, jar).map_err(|_| error)
            }
        })
    }

    fn compile_files(&mut self, paths: &[&PathBuf], jar: &str) -> Result<Program> {
        if paths.is_empty() {
            return Err(setup_error("--exclude leaves no source file", "narrow the pattern"));
        }
        let (class_path, mut notes) = (self.libraries, Vec::new());
        let files =
            paths.iter().map(|path| self.read(path, &mut notes)).collect::<Result<Vec<_>>>()?;
        let texts = files.iter().map(|file| file.text.as_str()).enumerate().collect();
        let job = Job { class_path, files: &files, texts };
        let mut compiled = self.compiler.compile_original(&job, jar)?;
        if self.named_modules().would_mend(paths, &compiled.errors) {
            self.compiler.is_one_module = true;
            compiled = self.compiler.compile_original(&job, jar)?;
        }
        let mut names = compiled.classes.iter().map(|class| &class.binary_name);
        if let Some(name) = names.find(|name| name.starts_with("java.")) {
            Err(jdk_refusal(format!("the package of {name}")))
        } else if compiled.errors.is_empty() {
            self.notes.extend(notes);
            Ok(Program::new(files, compiled.classes))
        } else {
            Err(compile_failure(&files, &compiled.errors, self.options.layout.managed.as_ref()))
        }
    }

    /// The paths are those of separate specification files, which join the program's files.
    fn read_contracts(
        &mut self,
        program: &mut Program,
        paths: &[PathBuf],
        jars: &Jars,
        first_site: usize,
    ) -> Result<Contracts> {
        if !self.options.checks_contracts {
            let message =
                "no contract is checked, so the inputs need not be valid: --checker is none";
            self.notes.push(Note::new(NoteKind::Unchecked, None, message));
            return Ok(Contracts::none(program));
        }
        let excludes: Vec<_> = self.options.excludes.iter().collect();
        let class_path = &[std::slice::from_ref(&jars.plain), self.libraries].concat();
        let (mut classes, mut unread) = (Vec::new(), Vec::new());
        for path in paths.iter().filter(|path| !sources::is_excluded(path, &excludes)) {
            let mut notes = Vec::new();
            program.files.push(self.read(path, &mut notes)?);
            self.notes.append(&mut notes);
            let (files, file) = (&program.files, program.files.len() - 1);
            let outline = self.compiler.outline(&Job {
                class_path,
                files,
                texts: vec![(file, &files[file].text)],
            })?;
            if let Some(error) = outline.errors.first() {
                let message = format!("the file is not read: {}", error.message);
                let note = Note::new(
                    NoteKind::Unchecked,
                    Some(files[file].at_offset(error.offset)),
                    message,
                );
                self.notes.push(Note { mistake: Some(files[file].excerpt(error.offset)), ..note });
                unread.push(path.file_stem());
            } else {
                classes.extend(outline.classes);
            }
        }
        let reading =
            Reading { first_site, is_nullable_by_default: self.options.is_nullable_by_default };
        let mut contracts = Contracts::read(program, &Program::new(Vec::new(), classes), reading);
        for (file, _) in program
            .files
            .iter()
            .enumerate()
            .filter(|(_, file)| unread.contains(&file.path.file_stem()))
        {
            contracts.doubt(file);
        }
        Ok(contracts)
    }

    /// Each round leaves out what javac refused in the one before, until the rest compiles.
    fn compile_checks(
        &mut self,
        program: &Program,
        contracts: &mut Contracts,
        jars: &mut Jars,
        first_counter: u32,
    ) -> Result<Checking> {
        let own = [jars.plain.clone(), self.launcher.agent_jar().to_string_lossy().into_owned()];
        let class_path = &[&own[..], self.libraries].concat();
        let files = &program.files;
        let types = loop {
            let copies = contracts.typing_copies(program);
            if copies.is_empty() {
                break Types::default();
            }
            let typed = self.compiler.type_expressions(&Job {
                class_path,
                files,
                texts: copies.texts(),
            })?;
            if typed.expressions.is_empty() && !typed.errors.is_empty() {
                // After a syntax error, javac types nothing, and its later errors are echoes.
                let first = &typed.errors[..1];
                if contracts.blame_copy(program, &copies, first) {
                    continue;
                }
            }
            if !contracts.blame_typing(&copies, &typed.errors) {
                break contracts.types(&copies, &typed.expressions);
            }
        };
        loop {
            let (copies, checking) = contracts.checking_copies(program, &types, first_counter);
            if copies.is_empty() {
                return Ok(checking);
            }
            let errors = self
                .compiler
                .compile_woven(&Job { class_path, files, texts: copies.texts() }, &jars.woven)?
                .errors;
            if errors.is_empty() {
                jars.is_woven = true;
                return Ok(checking);
            } else if !contracts.blame_copy(program, &copies, &errors) {
                bail!("cannot compile the checks: {}", errors[0].message);
            }
        }
    }
}
