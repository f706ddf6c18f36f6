//! The JVM that hosts javac and ASM. The agent's `CompilerMain` is the other side.

use super::guards::Guards;
use super::javac_options::JavacOptions;
use super::messages::{
    AssembleModules, CompilerCommand, CopyClasses, DeclaredModule, DescribeLibraries, Instrument,
    InstrumentationPlan, JavacRequest, ReadClasses, SourceText,
};
use super::mutants::MutantSite;
use crate::java::{Annotations, Class, CompileError, FileId, SourceFile, TypedExpression};
use crate::jvm::{Jvm, Launcher, QUICK_JIT, Request, despite_kills, serial_collector};
use crate::note::build::NotInstrumented;
use crate::progress;
use crate::project::cache::{Cache, Digest, Key};
use crate::project::target::reach::CallGraph;
use crate::project::{StepKind, read::class_path};
use crate::worker::Constants;
use anyhow::{Context, Result};
use bytes::Bytes;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const MAIN_CLASS: &str = "jmlfuzz.compiler.CompilerMain";

/// The optimising JIT would not pay off in this JVM's short life, and javac recurses deeply.
const JVM_OPTIONS: [&str; 2] = [QUICK_JIT, "-Xss64m"];

/// An empty file, since javac does not start without a source.
const NO_SOURCE: &str = "/Nothing.java";

/// With this option javac reads the names of parameters from class files too.
const NAMES: &str = "-parameters";

#[derive(Deserialize)]
pub struct Compiled {
    pub errors: Vec<CompileError>,
    #[serde(default)]
    pub classes: Vec<Class>,
    #[serde(default)]
    pub expressions: Vec<TypedExpression>,
}

#[derive(Deserialize)]
pub struct Javadocs {
    /// How many classes the sources declare.
    pub classes: usize,
    pub methods: Vec<Javadoc>,
}

#[derive(Deserialize)]
pub struct Javadoc {
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Copied {
    /// How many classes were copied. The other fields list those that were not.
    pub classes: usize,
    pub of_jdk: Vec<String>,
    pub too_new: Vec<TooNew>,
    pub unreadable: Vec<Unreadable>,
}

#[derive(Deserialize)]
pub struct TooNew {
    pub class: String,
    /// The version of Java that it needs.
    pub release: u32,
}

#[derive(Deserialize)]
pub struct Unreadable {
    pub entry: String,
    /// None if the whole jar or folder cannot be read.
    pub class: Option<String>,
    pub reason: String,
}

#[derive(Deserialize)]
pub struct Instrumented {
    pub counters: usize,
    pub classes: Vec<InstrumentedClass>,
    pub left_alone: Vec<LeftAlone>,
}

#[derive(Deserialize)]
pub struct LeftAlone {
    pub name: String,
    pub reason: NotInstrumented,
}

#[derive(Deserialize)]
pub struct InstrumentedClass {
    pub name: String,
    pub constants: Constants,
    pub step_sites: Vec<StepCounter>,
    pub uninstrumented: Vec<MethodName>,
    pub mutants: Vec<MutantSite>,
}

#[derive(Deserialize)]
pub struct StepCounter {
    pub counter: usize,
    pub kind: StepKind,
    pub line: usize,
}

#[derive(Deserialize)]
pub struct MethodName {
    pub name: String,
    pub descriptor: String,
}

#[derive(Deserialize)]
pub struct AssembledModules {
    /// Those of the program's jars and class folders that are to run as modules.
    pub precompiled: Vec<String>,
    #[serde(default)]
    pub libraries: Vec<String>,
    /// Why the JVM refuses the modules.
    pub failure: Option<String>,
}

/// Texts to compile, each in the place of a source file.
pub struct Job<'a> {
    pub class_path: &'a [String],
    pub files: &'a [SourceFile],
    pub texts: Vec<(FileId, &'a str)>,
}

/// The JVM is started only when the cache lacks a reply.
pub struct Compiler<'a> {
    launcher: &'a Launcher,
    cache: &'a Cache,
    javac_options: &'a JavacOptions,
    /// Whether javac takes the sources and the class path for one named module.
    pub is_one_module: bool,
    /// The part of the cache key that all requests share.
    key: Key,
    /// The digests of the class path's entries. The build's own jars are left out, since they change.
    digests: HashMap<String, Digest>,
    jvm: Option<Jvm>,
}

impl<'a> Compiler<'a> {
    pub fn new(launcher: &'a Launcher, cache: &'a Cache, javac_options: &'a JavacOptions) -> Self {
        let mut key = cache.key("compiler", launcher.jdk());
        let lombok = javac_options.lombok.iter().map(Path::new);
        for file in lombok.chain(javac_options.lombok_settings.iter().map(PathBuf::as_path)) {
            cache.add_contents(&mut key, file);
        }
        Self {
            launcher,
            cache,
            javac_options,
            is_one_module: false,
            key,
            digests: HashMap::new(),
            jvm: None,
        }
    }

    /// Compiles the program as it is into a jar, and lists its classes.
    pub fn compile_original(&mut self, job: &Job<'_>, jar: &str) -> Result<Compiled> {
        let _step = progress::step("Compiling");
        self.compile(CompilerCommand::CompileOriginal, job, Some(jar))
    }

    /// Lists the classes of a file that need not compile. The errors are those of its syntax.
    pub fn outline(&mut self, job: &Job<'_>) -> Result<Compiled> {
        self.compile(CompilerCommand::Outline, job, None)
    }

    /// The files need not compile.
    pub fn read_javadoc(&mut self, job: &Job<'_>) -> Result<Javadocs> {
        let _step = progress::step("Reading the Javadoc");
        self.compile(CompilerCommand::ReadJavadoc, job, None)
    }

    /// Gathers the classes of jars and folders in one jar.
    pub fn copy_classes(&mut self, entries: &[String], jar: &str) -> Result<Copied> {
        let _step = progress::step("Copying the class files");
        let copy = CopyClasses { entries: entries.to_vec(), output_jar: self.spell(jar) };
        self.ask(Request::of(&CompilerCommand::CopyClasses).with(&copy), entries, &[jar])
    }

    /// Lists the classes in the first jar of a class path.
    pub fn describe_classes(&mut self, class_path: &[String]) -> Result<Vec<Class>> {
        let _step = progress::step("Reading the class files");
        let files = [SourceFile::new(NO_SOURCE.into(), "")];
        let job = Job { class_path, files: &files, texts: vec![(0, "")] };
        Ok(self.compile::<Compiled>(CompilerCommand::DescribeClasses, &job, None)?.classes)
    }

    pub fn read_annotations(&mut self, jar: &str, class_path: &[String]) -> Result<Annotations> {
        self.read_classes(CompilerCommand::ReadAnnotations, jar, class_path)
    }

    pub fn read_calls(&mut self, jar: &str) -> Result<CallGraph> {
        self.read_classes(CompilerCommand::ReadCalls, jar, &[])
    }

    fn read_classes<T: DeserializeOwned>(
        &mut self,
        command: CompilerCommand,
        jar: &str,
        class_path: &[String],
    ) -> Result<T> {
        let read = ReadClasses { jar: self.spell(jar), class_path: self.spell_all(class_path) };
        self.ask(Request::of(&command).with(&read), &[&[jar.to_owned()], class_path].concat(), &[])
    }

    /// Lists classes of the JDK and the libraries, as the program's language level sees them.
    pub fn describe_libraries(
        &mut self,
        libraries: &[String],
        classes: Vec<String>,
        with_relatives: Vec<String>,
    ) -> Result<Vec<Class>> {
        let javac = JavacRequest {
            options: [self.javac_options.options_for_originals(), vec![NAMES.to_owned()]].concat(),
            is_one_module: false,
            processors: Vec::new(),
            class_path: self.spell_all(libraries),
            sources: vec![SourceText { file: 0, path: NO_SOURCE.to_owned(), text: String::new() }],
            output_jar: None,
        };
        let request = Request::of(&CompilerCommand::DescribeLibraries).with(&DescribeLibraries {
            javac,
            classes,
            with_relatives,
        });
        Ok(self.ask::<Compiled>(request, libraries, &[])?.classes)
    }

    pub fn assemble_modules(
        &mut self,
        class_path: &[String],
        declared: &[DeclaredModule],
        precompiled: &[String],
    ) -> Result<AssembledModules> {
        let spelt = |it: &DeclaredModule| DeclaredModule { jar: self.spell(&it.jar), ..it.clone() };
        let request = Request::of(&CompilerCommand::AssembleModules).with(&AssembleModules {
            class_path: self.spell_all(class_path),
            declared: declared.iter().map(spelt).collect(),
            precompiled: precompiled.to_vec(),
        });
        let jars: Vec<_> = declared.iter().map(|module| module.jar.as_str()).collect();
        self.ask(request, &[class_path, precompiled].concat(), &jars)
    }

    /// Takes over the JVM of another compiler, in which javac is warm. That one starts a new JVM if
    /// it is asked again.
    pub fn take_jvm_of(&mut self, other: &mut Compiler<'_>) {
        self.jvm = other.jvm.take().or(self.jvm.take());
    }

    pub fn release(&self) -> u32 {
        self.launcher.jdk().release()
    }

    pub fn type_expressions(&mut self, job: &Job<'_>) -> Result<Compiled> {
        let _step = progress::step("Type-checking the contracts");
        self.compile(CompilerCommand::TypeExpressions, job, None)
    }

    pub fn compile_woven(&mut self, job: &Job<'_>, jar: &str) -> Result<Compiled> {
        let _step = progress::step("Compiling the contracts");
        self.compile(CompilerCommand::CompileWoven, job, Some(jar))
    }

    /// A class in a later jar replaces that in an earlier one. The plan should have no invokers,
    /// so that the cached reply serves for any targets.
    pub fn instrument(
        &mut self,
        (jars, libraries): (&[String], &[String]),
        checked_jar: &str,
        plan: InstrumentationPlan,
    ) -> Result<Instrumented> {
        let _step = progress::step("Instrumenting");
        self.make_jar(CompilerCommand::Instrument, (jars, libraries), checked_jar, plan)
    }

    pub fn generate_invokers(
        &mut self,
        (jars, libraries): (&[String], &[String]),
        invokers_jar: &str,
        plan: InstrumentationPlan,
    ) -> Result<Guards> {
        let _step = progress::step("Generating the calls");
        self.make_jar(CompilerCommand::GenerateInvokers, (jars, libraries), invokers_jar, plan)
    }

    fn make_jar<T: DeserializeOwned>(
        &mut self,
        command: CompilerCommand,
        (jars, libraries): (&[String], &[String]),
        output_jar: &str,
        plan: InstrumentationPlan,
    ) -> Result<T> {
        let request = Request::of(&command).with(&Instrument {
            jars: self.spell_all(jars),
            libraries: libraries.to_vec(),
            output_jar: self.spell(output_jar),
            plan,
        });
        self.ask(request, &[jars, libraries].concat(), &[output_jar])
    }

    fn compile<T: DeserializeOwned>(
        &mut self,
        command: CompilerCommand,
        job: &Job<'_>,
        output_jar: Option<&str>,
    ) -> Result<T> {
        let options = match command {
            CompilerCommand::CompileOriginal => self.javac_options.options_for_originals(),
            CompilerCommand::DescribeClasses => vec![NAMES.to_owned()],
            _ => self.javac_options.options_for_copies(),
        };
        let source = |&(file, text): &(FileId, &str)| {
            let path = job.files[file].path.with_extension("java");
            let path = match command {
                // These are paths inside a jar. With the working folder in them, the reply would be
                // cached for that folder alone.
                CompilerCommand::ReadJavadoc => Path::new("/").join(path),
                _ => std::path::absolute(path)?,
            };
            Ok(SourceText { file, path: path.to_string_lossy().into(), text: text.to_owned() })
        };
        let request = Request::of(&command).with(&JavacRequest {
            options,
            is_one_module: self.is_one_module,
            processors: self.javac_options.lombok.iter().cloned().collect(),
            class_path: self.spell_all(job.class_path),
            sources: job.texts.iter().map(source).collect::<Result<_>>()?,
            output_jar: output_jar.map(|jar| self.spell(jar)),
        });
        self.ask(request, job.class_path, output_jar.as_slice())
    }

    /// The build's own files are named from the JVM's working folder. So a request is the same in
    /// every run, and can be cached.
    fn spell(&self, path: &str) -> String {
        let own = Path::new(path).strip_prefix(self.launcher.folder());
        own.map_or_else(|_| path.to_owned(), |name| format!("../{}", name.display()))
    }

    fn spell_all(&self, paths: &[String]) -> Vec<String> {
        paths.iter().map(|path| self.spell(path)).collect()
    }

    /// `read` and `written` must name all the files that the request makes the JVM read and write.
    fn ask<T: DeserializeOwned>(
        &mut self,
        mut request: Request,
        read: &[String],
        written: &[&str],
    ) -> Result<T> {
        let mut key = self.key.clone();
        key.add(request.framed());
        for entry in read {
            key.add(self.digest_of(entry));
        }
        let cached = self.cache.get(&key);
        tracing::debug!(is_cached = cached.is_some(), jars = written.len(), "asking the compiler");
        let json = if let Some([json, jars @ ..]) = cached.as_deref() {
            written.iter().zip(jars).try_for_each(|(path, jar)| fs::write(path, jar))?;
            json.clone()
        } else {
            let json = Bytes::from(despite_kills(|| self.ask_jvm(&mut request))?);
            let jars = written.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
            let parts = std::iter::once(&json[..]).chain(jars.iter().map(Vec::as_slice));
            self.cache.put(&key, &parts.collect::<Vec<_>>());
            json
        };
        let mut reader = serde_json::Deserializer::from_slice(&json);
        // An array type nests as deeply as it has dimensions, up to 255.
        reader.disable_recursion_limit();
        T::deserialize(&mut reader).context("cannot read the compiler's reply")
    }

    fn digest_of(&mut self, entry: &str) -> Digest {
        let digest = || class_path::digest(Path::new(entry), self.cache);
        if Path::new(entry).starts_with(self.launcher.folder()) {
            return digest();
        }
        *self.digests.entry(entry.to_owned()).or_insert_with(digest)
    }

    fn ask_jvm(&mut self, request: &mut Request) -> Result<String> {
        let options = JVM_OPTIONS.into_iter().chain(serial_collector(&[])).map(str::to_owned);
        let start = || self.launcher.start(MAIN_CLASS, &options.collect::<Vec<_>>());
        let mut jvm = self.jvm.take().map_or_else(start, Ok)?;
        let reply = jvm.ask(request)?.text();
        self.jvm = Some(jvm);
        reply
    }
}

/// Has the agent compile an empty class.
pub fn check_compiler(launcher: &Launcher) -> Result<()> {
    let files = [SourceFile::new("Empty.java".into(), "class Empty {}")];
    let job = Job { class_path: &[], files: &files, texts: vec![(0, &files[0].text)] };
    let (cache, javac_options) = (Cache::default(), JavacOptions::default());
    let jar = launcher.folder().join("empty.jar");
    let mut compiler = Compiler::new(launcher, &cache, &javac_options);
    let errors = compiler.compile_woven(&job, &jar.to_string_lossy())?.errors;
    errors
        .first()
        .map_or(Ok(()), |error| Err(anyhow::anyhow!("javac does not work: {}", error.message)))
}
