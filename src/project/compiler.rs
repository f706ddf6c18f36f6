//! The JVM that hosts javac and ASM. The agent's `CompilerMain` is the other side.

use super::cache::{Cache, Digest, Key};
use super::dialect::Dialect;
use super::{StepKind, class_path};
use crate::java::{Class, CompileError, FileId, SourceFile, TypedExpression};
use crate::jvm::{Jvm, Launcher, QUICK_JIT, Request, despite_kills, serial_collector};
use crate::worker::Constants;
use anyhow::{Context, Result};
use bytes::Bytes;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const MAIN_CLASS: &str = "jmlfuzz.compiler.CompilerMain";

/// The first number of each request. The agent's `CompilerCommand` is generated from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::Display)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
enum Command {
    CompileOriginal,
    TypeExpressions,
    CompileWoven,
    Instrument,
    Outline,
    CopyClasses,
    DescribeClasses,
    AssembleModules,
}

/// The optimising JIT would not pay off in this JVM's short life, and javac recurses deeply.
const JVM_OPTIONS: [&str; 2] = [QUICK_JIT, "-Xss64m"];

#[derive(Deserialize)]
pub struct Compiled {
    pub errors: Vec<CompileError>,
    #[serde(default)]
    pub classes: Vec<Class>,
    #[serde(default)]
    pub expressions: Vec<TypedExpression>,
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
    pub reason: String,
}

#[derive(Deserialize)]
pub struct InstrumentedClass {
    pub name: String,
    pub constants: Constants,
    pub step_sites: Vec<StepCounter>,
    pub uninstrumented: Vec<MethodName>,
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

/// A `module-info.java`, the packages of its module, and where its class file is to go.
pub struct DeclaredModule {
    pub text: String,
    pub packages: Vec<String>,
    pub jar: String,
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
    dialect: &'a Dialect,
    /// Whether javac takes the sources and the class path for one named module.
    pub is_one_module: bool,
    /// The part of the cache key that all requests share.
    key: Key,
    /// The digests of the class path's entries. The build's own jars are left out, since they change.
    digests: HashMap<String, Digest>,
    jvm: Option<Jvm>,
}

impl<'a> Compiler<'a> {
    pub fn new(launcher: &'a Launcher, cache: &'a Cache, dialect: &'a Dialect) -> Self {
        let mut key = cache.key("compiler", launcher.jdk());
        let lombok = dialect.lombok.iter().map(Path::new);
        for file in lombok.chain(dialect.lombok_settings.iter().map(PathBuf::as_path)) {
            cache.add_contents(&mut key, file);
        }
        Self {
            launcher,
            cache,
            dialect,
            is_one_module: false,
            key,
            digests: HashMap::new(),
            jvm: None,
        }
    }

    /// Compiles the program as it is into a jar, and lists its classes.
    pub fn compile_original(&mut self, job: &Job<'_>, jar: &str) -> Result<Compiled> {
        self.compile(Command::CompileOriginal, job, &[jar])
    }

    /// Lists the classes of a file that need not compile. The errors are those of its syntax.
    pub fn outline(&mut self, job: &Job<'_>) -> Result<Compiled> {
        self.compile(Command::Outline, job, &[])
    }

    /// Gathers the classes of jars and folders in one jar.
    pub fn copy_classes(&mut self, entries: &[String], jar: &str) -> Result<Copied> {
        let mut request = Request::new();
        request.integer(Command::CopyClasses as u32).texts(entries).text(&self.spell(jar));
        self.ask(&mut request, entries, &[jar])
    }

    /// Lists the classes in the first jar of a class path.
    pub fn describe_classes(&mut self, class_path: &[String]) -> Result<Vec<Class>> {
        // javac does not start without a source.
        let files = [SourceFile::new("/Nothing.java".into(), "")];
        let job = Job { class_path, files: &files, texts: vec![(0, "")] };
        // With this option it reads the names of parameters too.
        let mut request =
            self.request(Command::DescribeClasses, &["-parameters".to_owned()], &job)?;
        request.text(&self.spell(&class_path[0]));
        Ok(self.ask::<Compiled>(&mut request, class_path, &[])?.classes)
    }

    pub fn assemble_modules(
        &mut self,
        class_path: &[String],
        declared: &[DeclaredModule],
        precompiled: &[String],
    ) -> Result<AssembledModules> {
        let mut request = Request::new();
        request
            .integer(Command::AssembleModules as u32)
            .texts(&self.spell_all(class_path))
            .count(declared.len());
        for module in declared {
            request.text(&module.text).texts(&module.packages).text(&self.spell(&module.jar));
        }
        let jars: Vec<_> = declared.iter().map(|module| module.jar.as_str()).collect();
        self.ask(request.texts(precompiled), &[class_path, precompiled].concat(), &jars)
    }

    pub fn release(&self) -> u32 {
        self.launcher.jdk().release()
    }

    pub fn type_expressions(&mut self, job: &Job<'_>) -> Result<Compiled> {
        self.compile(Command::TypeExpressions, job, &[])
    }

    pub fn compile_woven(&mut self, job: &Job<'_>, jar: &str) -> Result<Compiled> {
        self.compile(Command::CompileWoven, job, &[jar])
    }

    /// A class in a later jar replaces that in an earlier one.
    pub fn instrument(
        &mut self,
        (jars, libraries): (&[String], &[String]),
        (checked_jar, invokers_jar): (&str, &str),
        write_plan: impl FnOnce(&mut Request),
    ) -> Result<Instrumented> {
        let mut request = Request::new();
        request.integer(Command::Instrument as u32).texts(&self.spell_all(jars));
        write_plan(
            request.text(&self.spell(checked_jar)).text(&self.spell(invokers_jar)).texts(libraries),
        );
        self.ask(&mut request, &[jars, libraries].concat(), &[checked_jar, invokers_jar])
    }

    fn compile<T: DeserializeOwned>(
        &mut self,
        command: Command,
        job: &Job<'_>,
        written: &[&str],
    ) -> Result<T> {
        let options = match command {
            Command::CompileOriginal => self.dialect.options_for_originals(),
            _ => self.dialect.options_for_copies(),
        };
        let mut request = self.request(command, &options, job)?;
        for jar in written {
            request.text(&self.spell(jar));
        }
        self.ask(&mut request, job.class_path, written)
    }

    fn request(&self, command: Command, options: &[String], job: &Job<'_>) -> Result<Request> {
        let mut request = Request::new();
        request
            .integer(command as u32)
            .texts(options)
            .flag(self.is_one_module)
            .texts(self.dialect.lombok.as_slice());
        request.texts(&self.spell_all(job.class_path)).count(job.texts.len());
        for &(file, text) in &job.texts {
            let path = std::path::absolute(job.files[file].path.with_extension("java"))?;
            request.count(file).text(&path.to_string_lossy()).text(text);
        }
        Ok(request)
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
        request: &mut Request,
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
            let json = Bytes::from(despite_kills(|| self.ask_jvm(request))?);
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
    let (cache, dialect) = (Cache::default(), Dialect::default());
    let jar = launcher.folder().join("empty.jar");
    let mut compiler = Compiler::new(launcher, &cache, &dialect);
    let errors = compiler.compile_woven(&job, &jar.to_string_lossy())?.errors;
    errors
        .first()
        .map_or(Ok(()), |error| Err(anyhow::anyhow!("javac does not work: {}", error.message)))
}

#[cfg(test)]
mod tests {
    use super::Command;
    use strum::IntoEnumIterator;

    #[test]
    fn the_agent_knows_the_commands_by_the_same_numbers() {
        let constants: Vec<_> = Command::iter().map(|command| format!("    {command}")).collect();
        let java = format!(
            "/** What a request to the compiler asks for. Its first number is the ordinal. */\n\
             public enum CompilerCommand {{\n{}\n}}\n",
            constants.join(",\n")
        );
        crate::generated::expect_current("CompilerCommand", "src/project/compiler.rs", &java);
    }
}
