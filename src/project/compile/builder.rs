//! The steps of building one program.

use super::compiler::{Compiler, Instrumented, Job};
use super::guards::Guards;
use super::instrument;
use super::messages::InvokerPlan;
use super::rejection::compile_failure;
use super::versions::Versions;
use crate::contract::backend::checker::{self, Generated};
use crate::contract::source::annotations;
use crate::contract::source::jml::{self, Untyped};
use crate::contract::{self, Checking, ConjunctId, Contracts, Copies};
use crate::error::setup_error;
use crate::java::MethodId;
use crate::java::{Annotations, Program, SourceFile};
use crate::jvm::{Launcher, jdk_refusal};
use crate::note::{BuildNote, Note};
use crate::project::cache::Cache;
use crate::project::read::inputs::BuildInputs;
use crate::project::read::modules::Modules;
use crate::project::read::named_modules::NamedModules;
use crate::project::read::sources::Sources;
use crate::project::read::specification;
use crate::project::target::targets::Targets;
use crate::project::target::test_code::TestCode;
use crate::project::target::{changes, driver};
use crate::project::{
    Options, Stubs, plan, read::class_files, read::class_path, read::jml_annotations,
    read::sources, target::pattern,
};
use crate::worker::ModulePath;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) struct Builder<'a> {
    pub compiler: Compiler<'a>,
    launcher: &'a Launcher,
    pub options: &'a Options,
    pub modules: &'a Modules,
    /// The class path for javac.
    libraries: Vec<String>,
    pub notes: Vec<Note>,
}

/// The paths of the jars that a build makes.
pub(super) struct Jars {
    /// The program as javac compiles it.
    pub plain: String,
    /// The classes that have checkers. This jar exists only if `is_woven`.
    woven: String,
    is_woven: bool,
    /// The classes that check annotations. This jar exists only if `has_companions`.
    companions: String,
    has_companions: bool,
    /// All classes, with checkers and coverage probes.
    pub checked: String,
    /// The generated classes through which workers call the targets.
    pub invokers: String,
}

impl<'a> Builder<'a> {
    pub fn new(
        launcher: &'a Launcher,
        cache: &'a Cache,
        options: &'a Options,
        inputs: &'a BuildInputs,
    ) -> Result<Self> {
        let BuildInputs { sources, libraries, javac_options, modules } = inputs;
        options.layout.sources.iter().try_for_each(|path| launcher.jdk().refuse_own(path))?;
        let mut compiler = Compiler::new(launcher, cache, javac_options);
        let annotations = jml_annotations::supply(&mut compiler, &sources.java, launcher.folder())?;
        let libraries = libraries.iter().cloned().chain(annotations).collect();
        Ok(Self { compiler, launcher, options, modules, libraries, notes: modules.notes() })
    }

    fn named_modules(&self) -> NamedModules<'a> {
        NamedModules { options: self.options, modules: self.modules }
    }

    pub fn module_path(&mut self, program: &Program, jars: &Jars) -> Result<ModulePath> {
        let class_path = [std::slice::from_ref(&jars.plain), &self.libraries[..]].concat();
        self.named_modules().module_path(program, &mut self.compiler, &class_path, &mut self.notes)
    }

    pub fn jars(&self, name: &str) -> Jars {
        let jar = |kind| {
            self.launcher.folder().join(format!("{name}-{kind}.jar")).to_string_lossy().into_owned()
        };
        Jars {
            plain: jar("plain"),
            woven: jar("woven"),
            is_woven: false,
            companions: jar("companions"),
            has_companions: false,
            checked: jar("checked"),
            invokers: jar("invokers"),
        }
    }

    /// Makes the plain jar, and describes its classes.
    pub fn read_code(&mut self, found: &Sources, jars: &Jars) -> Result<Program> {
        if self.options.layout.is_compiled {
            let (compiler, notes) = (&mut self.compiler, &mut self.notes);
            return class_files::read(
                compiler,
                self.options,
                &self.libraries[..],
                &jars.plain,
                notes,
            );
        }
        self.compile(&found.java, &jars.plain)
    }

    /// Beside an old version, only the preconditions matter.
    pub fn note_unchecked(
        &mut self,
        program: &Program,
        contracts: &Contracts,
        targets: &Targets,
        instrumented: &Instrumented,
    ) {
        let notes =
            if self.options.old.is_some() { contract::precondition_notes } else { contract::notes };
        self.notes.extend(notes(contracts, program));
        self.notes.extend(targets.notes(program));
        self.notes.extend(instrument::uninstrumented_notes(program, instrumented));
    }

    /// Adds the classes of libraries that arguments may need, and what the program states without JML.
    pub fn complete(
        &mut self,
        (program, contracts): (&mut Program, &mut Contracts),
        libraries: &[String],
        jars: &Jars,
    ) -> Result<Annotations> {
        // The copy of a program's jars lacks the classes that hold the annotations of packages.
        let layout = &self.options.layout;
        let given = class_path::absolute(if layout.is_compiled { &layout.sources } else { &[] })?;
        let read =
            self.compiler.read_annotations(&jars.plain, &[&given, &self.libraries[..]].concat())?;
        let tests = TestCode::find((program, &read), self.modules, self.options);
        let entry_point =
            layout.driver.as_ref().map(|it| driver::entry_point((program, &tests), it));
        if entry_point.transpose()?.flatten().is_none() {
            plan::add_libraries(program, |classes, with_relatives| {
                self.compiler.describe_libraries(libraries, classes, with_relatives)
            })?;
        }
        if self.options.checks_contracts {
            annotations::read(program, &read, contracts);
            // Judging a law takes calls that the old version would not get.
            contracts.has_laws = self.options.old.is_none();
        }
        Ok(read)
    }

    pub fn choose_targets(
        &mut self,
        (program, tests): (&Program, &TestCode<'_>),
        contracts: &Contracts,
        jars: &Jars,
        versions: Option<&Versions>,
    ) -> Result<Targets> {
        let (options, mut affected) = (self.options, None);
        if let Some(revision) = &options.changed_since {
            let changed = changes::since(revision, program, &options.layout)?;
            affected = Some(self.compiler.read_calls(&jars.plain)?.reaching(program, &changed));
        }
        if let Some(versions) = versions {
            let is_compared = |id: &MethodId| {
                !tests.holds(id.class)
                    && affected.as_ref().is_none_or(|it: &BTreeSet<_>| it.contains(id))
            };
            affected = Some(versions.common.iter().copied().filter(is_compared).collect());
        }
        let mut targets =
            Targets::select((program, tests), contracts, options, self.modules, affected.as_ref())?;
        if targets.splits_a_class() {
            let methods = targets.all.iter().map(|target| target.method);
            targets.own_code =
                self.compiler.read_calls(&jars.plain)?.with_helpers(program, methods);
        }
        Ok(targets)
    }

    /// Builds the `jml` folder of a JMLKelinci project. The string is the path of its checked jar.
    pub fn build_stubs(
        &mut self,
        folder: &Path,
        first_conjunct: ConjunctId,
        first_counter: usize,
    ) -> Result<(Stubs, Instrumented, String)> {
        let (found, mut jars) = (sources::find(&[folder.to_owned()])?, self.jars("stubs"));
        let mut program = self.compile(&found.java, &jars.plain)?;
        if !program.methods().any(|id| program.method(id).name == "main") {
            let cause =
                format!("no class in {} has a main method for runrac to call", folder.display());
            return Err(setup_error(cause, "add the JMLDriver that calls the stub"));
        }
        let (mut contracts, untyped) =
            self.read_contracts(&mut program, &found.jml, &jars, first_conjunct)?;
        let checking = self.compile_checks(
            &program,
            &mut contracts,
            untyped,
            &mut jars,
            first_counter as u32,
        )?;
        if program.methods().any(|id| contracts.is_doubted(&program, id)) {
            let cause =
                format!("the preconditions in {} cannot be read or compiled", folder.display());
            return Err(setup_error(
                cause,
                "correct what `jmlfuzz list` says about that folder, or use --checker openjml",
            ));
        }
        let (instrumented, _) = self.instrument(&program, (&checking, None), &jars, Vec::new())?;
        self.notes.extend(contract::precondition_notes(&contracts, &program));
        Ok((Stubs { program, contracts }, instrumented, jars.checked))
    }

    /// Without the contracts, no code is checked for overflow.
    pub fn instrument(
        &mut self,
        program: &Program,
        (checking, contracts): (&Checking, Option<&Contracts>),
        jars: &Jars,
        invokers: Vec<InvokerPlan>,
    ) -> Result<(Instrumented, Guards)> {
        let is_watched = self.options.checks_overflow || self.options.assumes_no_overflow;
        let overflow = contracts
            .map(|it| contract::overflow_scopes(it, program, is_watched))
            .unwrap_or_default();
        let arithmetic = (&overflow[..], self.options.assumes_finite);
        let makes_mutants = self.options.makes_mutants;
        let plan =
            |invokers| instrument::plan(program, checking, arithmetic, invokers, makes_mutants);
        let mut compiled = vec![jars.plain.clone()];
        compiled.extend(jars.has_companions.then(|| jars.companions.clone()));
        compiled.extend(jars.is_woven.then(|| jars.woven.clone()));
        let classes = (&compiled[..], &self.libraries[..]);
        let guards = self.compiler.generate_invokers(classes, &jars.invokers, plan(invokers))?;
        Ok((self.compiler.instrument(classes, &jars.checked, plan(Vec::new()))?, guards))
    }

    fn read(&self, path: &Path, notes: &mut Vec<Note>) -> Result<SourceFile> {
        if let Some(text) = self.options.edited.get(path) {
            return Ok(SourceFile::new(path.to_owned(), text));
        }
        let file = sources::read(
            path,
            self.options.encoding.or_else(|| self.modules.encoding_of(path)),
            notes,
        )?;
        let given = &self.options.specifications;
        let is_replaced = !given.is_empty() && !given.iter().any(|it| path.starts_with(it));
        Ok(if is_replaced { specification::without_jml(file) } else { file })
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
        let (class_path, mut notes) = (&self.libraries[..], Vec::new());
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
        } else if let Some((rest, note)) =
            self.modules.tests.without_refused(paths, &files, &compiled.errors)
        {
            self.notes.push(note);
            self.compile_files(&rest, jar)
        } else {
            Err(compile_failure(&files, &compiled.errors, self.options.layout.managed.as_ref()))
        }
    }

    /// The paths are those of `.jml` files, which join the program's files.
    pub fn read_contracts(
        &mut self,
        program: &mut Program,
        paths: &[PathBuf],
        jars: &Jars,
        first_conjunct: ConjunctId,
    ) -> Result<(Contracts, Untyped)> {
        if self.options.layout.is_compiled {
            return Ok(jml::ignore(program));
        } else if !self.options.checks_contracts {
            self.notes.push(Note::new(BuildNote::NoChecker, None));
            return Ok(jml::ignore(program));
        }
        let excludes: Vec<_> = self.options.excludes.iter().collect();
        let class_path = &[std::slice::from_ref(&jars.plain), &self.libraries[..]].concat();
        let (mut classes, mut unread) = (Vec::new(), Vec::new());
        for path in paths.iter().filter(|path| !sources::is_excluded(path, &excludes)) {
            let mut notes = Vec::new();
            program.files.push(self.read(path, &mut notes)?);
            self.notes.append(&mut notes);
            let file = program.files.len() - 1;
            let mut outline_of = |files: &[SourceFile]| {
                self.compiler.outline(&Job {
                    class_path,
                    files,
                    texts: vec![(file, &files[file].text)],
                })
            };
            let mut outline = outline_of(&program.files)?;
            if !self.options.specifications.is_empty() && outline.errors.is_empty() {
                let text = specification::with_names_of(
                    program,
                    &program.files[file].text,
                    &outline.classes,
                );
                program.files[file] = SourceFile::new(path.clone(), &text);
                outline = outline_of(&program.files)?;
            }
            let files = &program.files;
            if let Some(error) = outline.errors.first() {
                let cause = BuildNote::UnreadJmlFile(error.message.clone());
                let note = Note::new(cause, Some(files[file].at_offset(error.offset)));
                self.notes.push(Note { mistake: Some(files[file].excerpt(error.offset)), ..note });
                unread.push(path.file_stem());
            } else {
                classes.extend(outline.classes);
            }
        }
        let is_nullable_by_default = self.options.is_nullable_by_default;
        let options = jml::Options { first_conjunct, is_nullable_by_default };
        let (mut contracts, untyped) =
            jml::read(program, &Program::new(Vec::new(), classes), options);
        let is_unread = |&file: &usize| unread.contains(&program.files[file].path.file_stem());
        contracts.doubted.extend((0..program.files.len()).filter(is_unread));
        Ok((contracts, untyped))
    }

    /// Runs javac on copies of the sources: first to type the JML, and then to compile its checkers.
    pub fn compile_checks(
        &mut self,
        program: &Program,
        contracts: &mut Contracts,
        untyped: Untyped,
        jars: &mut Jars,
        first_counter: u32,
    ) -> Result<Checking> {
        let own = [jars.plain.clone(), self.launcher.agent_jar().to_string_lossy().into_owned()];
        let (class_path, files) = (&[&own[..], &self.libraries[..]].concat(), &program.files);
        untyped.elaborate(contracts, program, |copies: &Copies| {
            let typed = self.compiler.type_expressions(&Job {
                class_path,
                files,
                texts: copies.texts(),
            })?;
            Ok((typed.expressions, typed.errors))
        })?;
        checker::compile(contracts, program, first_counter, |generated| {
            let companions = jars.has_companions.then(|| jars.companions.clone());
            let (copies, files, class_path, jar, exists) = match generated {
                Generated::Companions(copies, files) => {
                    (copies, files, class_path.clone(), &jars.companions, &mut jars.has_companions)
                }
                Generated::Woven(copies) => {
                    let class_path = class_path.iter().cloned().chain(companions).collect();
                    (copies, &files[..], class_path, &jars.woven, &mut jars.is_woven)
                }
            };
            let job = Job { class_path: &class_path, files, texts: copies.texts() };
            let errors = self.compiler.compile_woven(&job, jar)?.errors;
            *exists = errors.is_empty();
            Ok(errors)
        })
    }
}
