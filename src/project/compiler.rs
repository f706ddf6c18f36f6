//! The JVM that hosts javac and ASM. The agent's `CompilerMain` is the other side.

use super::StepKind;
use crate::java::{Class, CompileError, FileId, SourceFile, TypedExpression};
use crate::jvm::{Jvm, Launcher, Request, serial_collector};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

const MAIN_CLASS: &str = "jmlfuzz.compiler.CompilerMain";
const COMPILE_ORIGINAL: u32 = 0;
const TYPE_EXPRESSIONS: u32 = 1;
const COMPILE_WOVEN: u32 = 2;
const INSTRUMENT: u32 = 3;
const OUTLINE: u32 = 4;

/// The optimising JIT would not pay off in this JVM's short life, and javac recurses deeply.
const JVM_OPTIONS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-Xss64m"];

#[derive(Deserialize)]
pub struct Compiled {
    pub errors: Vec<CompileError>,
    #[serde(default)]
    pub classes: Vec<Class>,
    #[serde(default)]
    pub expressions: Vec<TypedExpression>,
}

#[derive(Deserialize)]
pub struct Instrumented {
    pub counters: usize,
    pub classes: Vec<InstrumentedClass>,
}

#[derive(Deserialize)]
pub struct InstrumentedClass {
    pub name: String,
    pub constants: Constants,
    pub step_sites: Vec<StepCounter>,
    pub uninstrumented: Vec<MethodName>,
}

#[derive(Deserialize)]
pub struct Constants {
    pub integers: Vec<i64>,
    pub float_bits: Vec<i64>,
    pub strings: Vec<Vec<u16>>,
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

/// Texts to compile, each in the place of a source file.
pub struct Job<'a> {
    pub class_path: &'a [String],
    pub files: &'a [SourceFile],
    pub texts: Vec<(FileId, &'a str)>,
}

pub struct Compiler(Jvm);

impl Compiler {
    pub fn start(launcher: &Launcher) -> Result<Self> {
        let options: Vec<_> =
            JVM_OPTIONS.into_iter().chain(serial_collector(&[])).map(str::to_owned).collect();
        launcher.start(MAIN_CLASS, &options).map(Self)
    }

    /// Compiles the program as it is into a jar, and lists its classes.
    pub fn compile_original(&mut self, job: &Job<'_>, jar: &str) -> Result<Compiled> {
        self.ask(job.request(COMPILE_ORIGINAL).text(jar))
    }

    /// Lists the classes of a file that need not compile. The errors are those of its syntax.
    pub fn outline(&mut self, job: &Job<'_>) -> Result<Compiled> {
        self.ask(&mut job.request(OUTLINE))
    }

    pub fn type_expressions(&mut self, job: &Job<'_>) -> Result<Compiled> {
        self.ask(&mut job.request(TYPE_EXPRESSIONS))
    }

    /// If there is no error, the classes replace their originals for instrumenting.
    pub fn compile_woven(&mut self, job: &Job<'_>) -> Result<Compiled> {
        self.ask(&mut job.request(COMPILE_WOVEN))
    }

    pub fn instrument(
        &mut self,
        checked_jar: &str,
        invokers_jar: &str,
        write_plan: impl FnOnce(&mut Request),
    ) -> Result<Instrumented> {
        let mut request = Request::new();
        write_plan(request.integer(INSTRUMENT).text(checked_jar).text(invokers_jar));
        self.ask(&mut request)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &mut Request) -> Result<T> {
        let json = self.0.ask(request)?.text()?;
        let mut reader = serde_json::Deserializer::from_str(&json);
        // An array type nests as deeply as it has dimensions, up to 255.
        reader.disable_recursion_limit();
        T::deserialize(&mut reader).context("cannot read the compiler's reply")
    }
}

impl Job<'_> {
    fn request(&self, command: u32) -> Request {
        let mut request = Request::new();
        request.integer(command).texts(self.class_path).count(self.texts.len());
        for &(file, text) in &self.texts {
            let name = self.files[file].path.with_extension("java");
            request
                .count(file)
                .text(&name.file_name().unwrap_or_default().to_string_lossy())
                .text(text);
        }
        request
    }
}

/// Has the agent compile an empty class.
pub fn check_compiler(launcher: &Launcher) -> Result<()> {
    let files = [SourceFile::new("Empty.java".into(), "class Empty {}")];
    let job = Job { class_path: &[], files: &files, texts: vec![(0, &files[0].text)] };
    let errors = Compiler::start(launcher)?.compile_woven(&job)?.errors;
    errors
        .first()
        .map_or(Ok(()), |error| Err(anyhow::anyhow!("javac does not work: {}", error.message)))
}
