//! Notes on the sources and their build.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum BuildNote {
    #[display("no contract is checked, so the inputs need not be valid: --checker is none")]
    NoChecker,
    /// For a `.jml` file, with javac's message.
    #[display("the file is not read: {_0}")]
    UnreadJmlFile(String),
    #[display("the file is not UTF-8 and was read as {_0}; if that is wrong, use --encoding")]
    GuessedEncoding(&'static str),

    // Build tools and modules.
    #[display("this module's sources in other languages than Java hold no targets")]
    OtherLanguages,
    #[display(
        "the modules use {versions} versions of {library}, and all run with {used}; \
         give a module's folder alone to run it with its own"
    )]
    VersionClash { library: String, versions: usize, used: String },
    #[display(
        "fuzz tests, generators and fakes are not taken from {files} of the test files, since this \
         one does not compile: {error}"
    )]
    TestsNotCompiled { files: usize, error: String },
    #[display(
        "fuzz tests, generators and fakes may be missing, since the build tool cannot get a \
         dependency of the tests ({_0}); once it can, clean the project"
    )]
    TestsUnresolved(String),
    #[display(
        "the code that needs {_0} cannot run, since the build tool cannot get it; once it can, \
         clean the project"
    )]
    LibraryUnresolved(String),
    /// With the reason that the JVM gives.
    #[display(
        "the program runs on the class path, without the services that its modules declare: {_0}"
    )]
    ModulesRefused(String),

    // Jazzer's fuzz tests.
    #[display(
        "Jazzer's security sanitizers, such as that for SQL injection, do not run: a fuzz test \
         fails only by a throwable, a hang, an exit or a broken contract"
    )]
    NoSanitizers,
    #[display(
        "{unread} of this test's {all} seed files are not run: they are too long, or a parameter is \
         no primitive, box, String or byte[]"
    )]
    UnreadSeeds { unread: usize, all: usize },
    #[display("the arguments from @{_0} are not run, since only JUnit can get them")]
    SeedsInJava(String),
    #[display("this test's dictionary {_0} is in no folder of the class path")]
    NoDictionary(String),
    #[display("{name}:{line}: {fault}")]
    FaultyDictionary { name: String, line: usize, fault: &'static str },

    // Programs that are given as class files.
    #[display("class files hold no JML, so only what plain Java states is checked")]
    NoJml,
    #[display(
        "class files hold neither JML nor Javadoc, so only what plain Java states is checked, and \
         a documented exception is a finding too; put NAME-sources.jar beside NAME.jar, or use \
         --allow-exception"
    )]
    NoJmlOrJavadoc,
    #[display("it is left out: it is compiled for Java {needed}, and the JDK is {release}")]
    ClassTooNew { needed: u32, release: u32 },
    #[display("it is left out: a JVM takes that package from its JDK")]
    ClassOfJdk,
    #[display("{class}.class: {reason}")]
    UnreadableClass { class: String, reason: String },

    // Instrumentation.
    #[display("{class} runs without probes and checks: {reason}")]
    UninstrumentedClass { class: String, reason: NotInstrumented },
    #[display("{_0} is too large for probes and checks, and runs without")]
    MethodTooLarge(String),

    // OpenJML as the checker.
    #[display("OpenJML cannot run a quantifier, and takes it for false: {clause}")]
    OpenJmlQuantifier { clause: String },
    #[display("OpenJML cannot run this ({reason}): {clause}")]
    OpenJmlClause { reason: String, clause: String },
    #[display(
        "OpenJML's code for this fails with a VerifyError; if it is a quantifier, write the lower bound first"
    )]
    OpenJmlUnverifiable,
}

/// Why a class of the program is left as it is. The agent's `Instrumenter` sends these as JSON.
#[derive(Clone, Debug, Display, serde::Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub enum NotInstrumented {
    #[display("it is compiled for a newer Java than jmlfuzz knows")]
    TooNew,
    #[display("its code cannot be rewritten ({exception})")]
    Unwritable { exception: String },
    #[display("the JVM's verifier refuses it with them, which is jmlfuzz's fault")]
    Unverifiable,
}

impl BuildNote {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::NoChecker
            | Self::UnreadJmlFile(_)
            | Self::GuessedEncoding(_)
            | Self::OtherLanguages
            | Self::VersionClash { .. }
            | Self::TestsNotCompiled { .. }
            | Self::TestsUnresolved(_)
            | Self::LibraryUnresolved(_)
            | Self::ModulesRefused(_)
            | Self::NoSanitizers
            | Self::UnreadSeeds { .. }
            | Self::SeedsInJava(_)
            | Self::NoDictionary(_)
            | Self::FaultyDictionary { .. }
            | Self::NoJml
            | Self::NoJmlOrJavadoc
            | Self::OpenJmlQuantifier { .. }
            | Self::OpenJmlClause { .. }
            | Self::OpenJmlUnverifiable => NoteKind::Unchecked,
            Self::ClassTooNew { .. }
            | Self::ClassOfJdk
            | Self::UninstrumentedClass { .. }
            | Self::MethodTooLarge(_) => NoteKind::Uninstrumented,
            Self::UnreadableClass { .. } => NoteKind::Skipped,
        }
    }

    /// The message without the clause that it quotes. None if it quotes none.
    pub fn heading(&self) -> Option<String> {
        match self {
            Self::OpenJmlQuantifier { .. } => {
                Some("OpenJML cannot run a quantifier, and takes it for false".to_owned())
            }
            Self::OpenJmlClause { reason, .. } => {
                Some(format!("OpenJML cannot run this ({reason})"))
            }
            Self::UnreadJmlFile(_) => Some("the file is not read".to_owned()),
            _ => None,
        }
    }
}
