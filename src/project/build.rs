//! The build: compile, read the JML, learn its types, compile the checks, instrument.

use super::compiler::{Compiler, InstrumentedClass, Job};
use super::targets::Targets;
use super::{Options, Project, StepSite, pattern, sources};
use crate::error::setup_error;
use crate::java::{CompileError, Program, SourceFile};
use crate::jml::{Checking, Contracts, Types};
use crate::jvm::{Jdk, Launcher, Request};
use crate::note::{Note, NoteKind};
use crate::value::{Callable, Dictionary, Form, Menu};
use crate::worker::{CallableSetup, Image};
use anyhow::{Result, bail};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_ERRORS_SHOWN: usize = 10;

impl Project {
    pub fn build(options: &Options) -> Result<Self> {
        let found = sources::find(&options.paths)?;
        let libraries = sources::class_path(&options.class_path)?;
        let launcher = Launcher::new(Jdk::find()?)?;
        let jar = |name: &str| launcher.folder().join(name).to_string_lossy().into_owned();
        let (plain_jar, checked_jar, invokers_jar) =
            (jar("plain.jar"), jar("checked.jar"), jar("invokers.jar"));
        let mut builder =
            Builder { compiler: Compiler::start(&launcher)?, options, notes: Vec::new() };

        let program = builder.compile(&found.java, &libraries, &plain_jar)?;
        let mut contracts = Contracts::read(&program);
        builder.note_specification_files(&program, &mut contracts, &found.jml);
        let mut targets = Targets::select(&program, &contracts, options)?;
        let own = [plain_jar.clone(), launcher.agent_jar().to_string_lossy().into_owned()];
        let checking =
            builder.compile_checks(&program, &mut contracts, &[&own[..], &libraries].concat())?;

        let callables = callable_setups(&program, &targets, options);
        let write_plan =
            |plan: &mut Request| write_plan(plan, &program, &checking, &targets, &callables);
        let instrumented = builder.compiler.instrument(&checked_jar, &invokers_jar, write_plan)?;
        add_constants(&program, &contracts, &instrumented.classes, &mut targets);

        let mut notes = builder.notes;
        notes.extend(contracts.notes(&program));
        notes.extend(uninstrumented_notes(&program, &instrumented.classes));
        notes.extend(targets.notes(&program));
        let image = Image {
            launcher,
            jvm_args: options.jvm_args.clone(),
            counters: instrumented.counters,
            sites: contracts.site_count(),
            max_input_bytes: Menu::max_bytes_for(options.max_len),
            source_classes: instrumented.classes.iter().map(|class| class.name.clone()).collect(),
            checked_jar,
            plain_jar,
            class_path: [vec![invokers_jar], libraries].concat(),
            callables,
        };
        let step_sites = step_sites(&program, &instrumented.classes);
        Ok(Self { program, contracts, targets, image, notes, checking, step_sites })
    }
}

struct Builder<'a> {
    compiler: Compiler,
    options: &'a Options,
    notes: Vec<Note>,
}

impl Builder<'_> {
    /// A pattern such as `Helper*` may mean a file or only the targets in it. The file is left out
    /// unless the others need it.
    fn compile(&mut self, paths: &[PathBuf], libraries: &[String], jar: &str) -> Result<Program> {
        let all: Vec<_> = self.options.excludes.iter().collect();
        let certain: Vec<_> =
            all.iter().copied().filter(|pattern| pattern::names_files(pattern)).collect();
        let kept = |patterns: &[&String]| {
            paths.iter().filter(|path| !sources::is_excluded(path, patterns)).collect::<Vec<_>>()
        };
        let (fewest, most) = (kept(&all), kept(&certain));
        self.compile_files(&fewest, libraries, jar).or_else(|error| {
            if most == fewest {
                Err(error)
            } else {
                self.compile_files(&most, libraries, jar).map_err(|_| error)
            }
        })
    }

    fn compile_files(
        &mut self,
        paths: &[&PathBuf],
        class_path: &[String],
        jar: &str,
    ) -> Result<Program> {
        if paths.is_empty() {
            return Err(setup_error("--exclude leaves no source file", "narrow the pattern"));
        }
        self.notes.clear();
        let files = paths
            .iter()
            .map(|path| sources::read(path, self.options, &mut self.notes))
            .collect::<Result<Vec<_>>>()?;
        let texts = files.iter().map(|file| file.text.as_str()).enumerate().collect();
        let compiled =
            self.compiler.compile_original(&Job { class_path, files: &files, texts }, jar)?;
        if compiled.errors.is_empty() {
            Ok(Program::new(files, compiled.classes))
        } else {
            Err(compile_failure(&files, &compiled.errors))
        }
    }

    fn note_specification_files(
        &mut self,
        program: &Program,
        contracts: &mut Contracts,
        paths: &[PathBuf],
    ) {
        let excludes: Vec<_> = self.options.excludes.iter().collect();
        for path in paths.iter().filter(|path| !sources::is_excluded(path, &excludes)) {
            let files = program.files.iter().enumerate();
            for (file, _) in files.filter(|(_, file)| file.path.file_stem() == path.file_stem()) {
                contracts.doubt(file);
            }
            let location = SourceFile::new(path.clone(), "").at_line(None);
            self.notes.push(Note::new(
                NoteKind::Unchecked,
                Some(location),
                "specifications in .jml files are not supported",
            ));
        }
    }

    /// Each round leaves out what javac refused in the one before, until the rest compiles.
    fn compile_checks(
        &mut self,
        program: &Program,
        contracts: &mut Contracts,
        class_path: &[String],
    ) -> Result<Checking> {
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
                if contracts.blame_typing(&copies, first)
                    || contracts.blame_checking(&copies, first)
                {
                    continue;
                }
            }
            contracts.blame_typing(&copies, &typed.errors);
            break copies.types(typed.expressions);
        };
        loop {
            let (copies, checking) = contracts.checking_copies(program, &types);
            if copies.is_empty() {
                return Ok(checking);
            }
            let errors = self
                .compiler
                .compile_woven(&Job { class_path, files, texts: copies.texts() })?
                .errors;
            if errors.is_empty() {
                return Ok(checking);
            } else if !contracts.blame_checking(&copies, &errors) {
                bail!("cannot compile the checks: {}", errors[0].message);
            }
        }
    }
}

fn compile_failure(files: &[SourceFile], errors: &[CompileError]) -> anyhow::Error {
    let describe = |error: &CompileError| {
        let Some(file) = error.file.map(|file| &files[file]) else { return error.message.clone() };
        let (first, details) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        let text = format!(
            "{}: error: {first}\n{}\n{details}",
            file.at_offset(error.offset),
            file.excerpt(error.offset)
        );
        text.trim_end().to_owned()
    };
    let mut lines: Vec<_> = errors.iter().take(MOST_ERRORS_SHOWN).map(describe).collect();
    if errors.len() > MOST_ERRORS_SHOWN {
        lines.push(format!("and {} more errors", errors.len() - MOST_ERRORS_SHOWN));
    }
    let any = |code: &str| errors.iter().any(|error| error.code.starts_with(code));
    let help = if any("compiler.err.duplicate.class") {
        "two files declare the same class: give only one of their folders, or --exclude the other"
    } else if any("compiler.err.doesnt.exist") || any("compiler.err.cant.resolve") {
        "correct the sources; if they use other files or libraries, give those too, or use --classpath"
    } else {
        "correct the sources, or --exclude the file"
    };
    setup_error(format!("the sources do not compile\n{}", lines.join("\n")), help)
}

fn callable_setups(program: &Program, targets: &Targets, options: &Options) -> Vec<CallableSetup> {
    let setup = |callable: &Arc<Callable>| {
        let owner = program.classes[callable.method.class].binary_name.clone();
        let documented = program
            .lineage(callable.method)
            .flat_map(|id| program.method(id).documented_exceptions());
        let declared = program
            .method(callable.method)
            .throws
            .iter()
            .chain(&options.allowed_exceptions)
            .cloned();
        CallableSetup {
            signature: callable.signature,
            is_target: callable.is_target,
            invoker: format!("{owner}$jml$Invoker{}", callable.index),
            owner,
            allowed_exceptions: declared.chain(documented).collect(),
        }
    };
    targets.callables.iter().map(setup).collect()
}

fn write_plan(
    plan: &mut Request,
    program: &Program,
    checking: &Checking,
    targets: &Targets,
    setups: &[CallableSetup],
) {
    plan.integer(checking.counters).count(checking.methods.len());
    for (number, &id) in checking.methods.iter().enumerate() {
        let method = program.method(id);
        plan.text(&program.classes[id.class].binary_name)
            .text(&method.name)
            .text(&method.descriptor)
            .count(number);
    }
    plan.count(setups.len());
    for (callable, setup) in targets.callables.iter().zip(setups) {
        let method = program.method(callable.method);
        plan.text(&setup.invoker).text(&setup.owner).text(&method.name).text(&method.descriptor);
        plan.flag(callable.form == Form::Instance);
    }
}

/// Each unit gets the constants of its callables' files and contracts.
fn add_constants(
    program: &Program,
    contracts: &Contracts,
    classes: &[InstrumentedClass],
    targets: &mut Targets,
) {
    let mut by_file = vec![Dictionary::default(); program.files.len()];
    for class in classes {
        if let Some(index) = program.class_index(&class.name) {
            let floats = class
                .constants
                .float_bits
                .iter()
                .map(|&bits| f64::from_bits(bits as u64))
                .collect();
            let (integers, strings) =
                (class.constants.integers.clone(), class.constants.strings.clone());
            by_file[program.classes[index].file].merge(&Dictionary { integers, floats, strings });
        }
    }
    for unit in &mut targets.units {
        let mut own = Dictionary::default();
        for callable in &unit.menu.callables {
            let (integers, floats, strings) = contracts.constants(program, callable.method);
            own.merge(&Dictionary { integers, floats, strings });
        }
        own.merge(&by_file[program.classes[unit.class].file]);
        unit.dictionary = own;
    }
}

fn step_sites(program: &Program, classes: &[InstrumentedClass]) -> HashMap<usize, StepSite> {
    let mut sites = HashMap::new();
    for class in classes {
        if let Some(file) = program.class_index(&class.name).map(|index| program.file_of(index)) {
            sites.extend(class.step_sites.iter().map(|site| {
                (
                    site.counter,
                    StepSite {
                        kind: site.kind,
                        location: file.at_line(Some(site.line).filter(|&line| line > 0)),
                    },
                )
            }));
        }
    }
    sites
}

fn uninstrumented_notes<'a>(
    program: &'a Program,
    classes: &'a [InstrumentedClass],
) -> impl Iterator<Item = Note> + 'a {
    let methods = classes
        .iter()
        .flat_map(|class| class.uninstrumented.iter().map(move |method| (&class.name, method)));
    methods.map(|(class, method)| {
        let (name, location) = match program.find_method(class, &method.name, &method.descriptor) {
            Some(id) => (program.display_name(id), Some(program.location_of(id))),
            None => (
                format!("{class}#{}", method.name),
                program.class_index(class).map(|class| program.file_of(class).at_line(None)),
            ),
        };
        let message = format!("{name} is too large for probes and checks, and runs without");
        Note::new(NoteKind::Uninstrumented, location, message)
    })
}
