//! Runs the binary in a folder of its own.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A program of the JDK that jmlfuzz will choose.
pub fn jdk_tool(name: &str) -> Command {
    let home = std::env::var_os("JAVA_HOME");
    Command::new(home.map_or_else(|| name.into(), |home| Path::new(&home).join("bin").join(name)))
}

pub struct Sandbox {
    folder: TempDir,
    pub cache: TempDir,
}

pub struct Run {
    pub status: i32,
    /// The standard output, then the standard error.
    pub text: String,
    /// Null if there is none.
    pub summary: Value,
}

impl Sandbox {
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap(), cache: TempDir::new().unwrap() }
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::empty();
        sandbox.write(name, content);
        sandbox
    }

    pub fn copy_of(folder: &Path) -> Self {
        let sandbox = Self::empty();
        for file in files_under(folder) {
            sandbox.write(file.strip_prefix(folder).unwrap(), fs::read(&file).unwrap());
        }
        sandbox
    }

    /// A copy of a case, in whose Java files `{case}` has become the folder of that copy.
    pub fn of_case(case: &Path) -> Self {
        let sandbox = Self::copy_of(case);
        let folder = sandbox.folder.path();
        for file in files_under(folder) {
            let is_java = file.extension().is_some_and(|ending| ending == "java");
            // Some cases are in other encodings on purpose, and those name no folder.
            if is_java && let Ok(text) = fs::read_to_string(&file) {
                fs::write(file, text.replace("{case}", folder.to_str().unwrap())).unwrap();
            }
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jmlfuzz"));
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.env("XDG_CACHE_HOME", self.cache.path());
        command
    }

    pub fn finish(&self, command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let text = without_progress(&text);
        assert!(!text.contains("panicked"), "{text}");
        Run { status: output.status.code().unwrap(), text, summary: self.summary() }
    }

    pub fn jmlfuzz(&self, arguments: &[&str]) -> Run {
        self.finish(&mut self.command(arguments))
    }

    /// Runs jmlfuzz where it finds the JDK, and otherwise only the programs in `bin`.
    pub fn with_own_path(&self, arguments: &[&str]) -> Run {
        let javac =
            fs::canonicalize(which::which(jdk_tool("javac").get_program()).unwrap()).unwrap();
        let mut command = self.command(arguments);
        command.env("PATH", self.path("bin")).env("JAVA_HOME", javac.ancestors().nth(2).unwrap());
        self.finish(&mut command)
    }

    pub fn javac(&self, arguments: &[&str]) {
        self.finish(jdk_tool("javac").args(arguments).current_dir(&self.folder)).expect(0, &[]);
    }

    /// A repeatable run over everything in the folder.
    pub fn fuzz(&self, runs: u32, arguments: &[&str]) -> Run {
        let runs = runs.to_string();
        let fixed = ["run", ".", "-j", "1", "--seed", "1", "--timeout", "3s", "--runs", &runs];
        self.jmlfuzz(&[&fixed, arguments].concat())
    }

    pub fn summary(&self) -> Value {
        let bytes = fs::read(self.path("fuzzer-out/summary.json"));
        bytes.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
    }

    /// The contents of the saved inputs in all folders of one name, such as `queue`.
    pub fn saved(&self, folder: &str) -> Vec<Vec<u8>> {
        let files = files_under(&self.path("fuzzer-out")).into_iter();
        let saved = files.filter(|file| file.parent().unwrap().ends_with(folder));
        saved.map(|file| fs::read(file).unwrap()).collect()
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

impl Run {
    pub fn list(&self, name: &str) -> &[Value] {
        self.summary[name].as_array().unwrap_or_else(|| panic!("no {name}:\n{}", self.text))
    }

    /// The Java of each finding, with its statements on one line, in the order of the sources.
    pub fn java(&self) -> Vec<String> {
        let mut findings: Vec<_> = self.list("findings").iter().collect();
        findings.sort_by_key(|it| (it["file"].as_str(), it["line"].as_u64(), statements(it)));
        findings.into_iter().map(statements).collect()
    }

    #[track_caller]
    pub fn expect(&self, status: i32, words: &[&str]) -> &Self {
        assert_eq!(self.status, status, "{}", self.text);
        for word in words {
            assert!(self.text.contains(word), "no {word:?} in:\n{}", self.text);
        }
        self
    }
}

/// The Java of a finding, on one line.
pub fn statements(finding: &Value) -> String {
    let lines = finding["java"].as_array().unwrap().iter();
    lines.map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Drops the lines about steps that take long, since those depend on the machine's speed.
pub fn without_progress(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with("progress: ")).collect()
}
