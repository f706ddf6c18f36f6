//! What the JVM that hosts javac and ASM can be asked. The agent's `CompilerMain` is the other side.

use crate::jvm::{message, shared_enum};

shared_enum! {
    /// The first field of each request to the compiler.
    pub enum CompilerCommand {
        /// Compile the sources as they are, and list their classes. A `JavacRequest` follows.
        CompileOriginal,
        /// Give the type of each expression in the generated methods. A `JavacRequest` follows.
        TypeExpressions,
        /// Compile the copy that has the checkers. A `JavacRequest` follows.
        CompileWoven,
        /// List the classes of sources that need not compile. A `JavacRequest` follows.
        Outline,
        /// List the classes in the first jar of the class path. A `JavacRequest` follows.
        DescribeClasses,
        /// List the Javadoc of the methods in sources that need not compile. A `JavacRequest` follows.
        ReadJavadoc,
        CopyClasses,
        AssembleModules,
        /// Add probes and checks to classes. An `Instrument` follows.
        Instrument,
        /// Generate the invokers of the plan. An `Instrument` follows.
        GenerateInvokers,
    }
}

message! {
    /// One run of javac.
    pub struct JavacRequest {
        options: Vec<String>,
        /// Whether javac takes the sources and the class path for one named module.
        is_one_module: bool,
        /// The jars of the annotation processors that are to run.
        processors: Vec<String>,
        class_path: Vec<String>,
        sources: Vec<SourceText>,
        /// Where the classes go, for a command that compiles.
        output_jar: Option<String>,
    }
}

message! {
    /// A text to compile in the place of a source file.
    pub struct SourceText {
        /// The reply names the file by this number.
        file: usize,
        path: String,
        text: String,
    }
}

message! {
    /// Gathers the classes of jars and class folders in one jar.
    pub struct CopyClasses {
        entries: Vec<String>,
        output_jar: String,
    }
}

message! {
    /// Compiles the declarations of the program's modules, and sees whether the JVM accepts them.
    pub struct AssembleModules {
        class_path: Vec<String>,
        declared: Vec<DeclaredModule>,
        /// The program's jars and class folders, which may be modules already.
        precompiled: Vec<String>,
    }
}

message! {
    /// A `module-info.java`, and the packages of its module.
    #[derive(Clone)]
    pub struct DeclaredModule {
        text: String,
        packages: Vec<String>,
        /// This will hold only the compiled declaration.
        jar: String,
    }
}

message! {
    /// Makes a jar from the classes of a program.
    pub struct Instrument {
        /// A class in a later jar replaces the same class in an earlier one.
        jars: Vec<String>,
        /// What the verifier needs in order to load the classes.
        libraries: Vec<String>,
        output_jar: String,
        plan: InstrumentationPlan,
    }
}

message! {
    /// What the contracts and the targets need of the instrumenter.
    pub struct InstrumentationPlan {
        /// The counters below this one are taken by the checkers.
        first_counter: u32,
        checked_methods: Vec<CheckedMethod>,
        /// Whether some contract has a frame condition or asks what is fresh.
        logs_writes: bool,
        overflow: Vec<OverflowClass>,
        invokers: Vec<InvokerPlan>,
    }
}

message! {
    /// A method that must call its checkers.
    pub struct CheckedMethod {
        class_name: String,
        name: String,
        descriptor: String,
        /// The names of its checkers end with this.
        number: usize,
    }
}

message! {
    /// A class in which integer overflow may be a finding.
    pub struct OverflowClass {
        class_name: String,
        by_default: bool,
        /// The methods for which the default is reversed. Going by lines takes in their lambdas,
        /// which javac compiles to separate methods.
        exceptions: Vec<LineRange>,
    }
}

message! {
    /// Lines of a source file, with both ends.
    pub struct LineRange {
        first: usize,
        last: usize,
    }
}

message! {
    /// A class to generate, which calls one method or constructor without reflection.
    pub struct InvokerPlan {
        class_name: String,
        owner: String,
        method: String,
        descriptor: String,
        has_receiver: bool,
    }
}
