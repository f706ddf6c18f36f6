//! What the JVM that hosts javac and ASM can be asked. The agent's `CompilerMain` is the other side.

use crate::input::Answer;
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
        /// List the annotations in a jar's classes. A `ReadClasses` follows.
        ReadAnnotations,
        /// List what each method in a jar calls. A `ReadClasses` follows.
        ReadCalls,
        DescribeLibraries,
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
    /// Lists some classes of the JDK and the class path, with all that they extend.
    pub struct DescribeLibraries {
        javac: JavacRequest,
        /// Binary names.
        classes: Vec<String>,
        /// For these, also the classes of the same package that extend them or give their objects.
        with_relatives: Vec<String>,
    }
}

message! {
    /// Reads the classes of one jar without javac.
    pub struct ReadClasses {
        jar: String,
        /// Where the classes of annotations and of packages are looked for.
        class_path: Vec<String>,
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
        assumes_finite: bool,
        makes_mutants: bool,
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
        /// Whether its checkers lie in the companion of its class.
        is_in_companion: bool,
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
    /// A class to generate, which makes one call or one assignment without reflection.
    pub struct InvokerPlan {
        class_name: String,
        owner: String,
        member: String,
        /// For an assignment, that of a method which takes the value.
        descriptor: String,
        has_receiver: bool,
        is_in_interface: bool,
        is_assignment: bool,
        /// Whether the assignment needs reflection.
        forces_state: bool,
        /// Whether the call is left out unless the receiver's class is one of the program's.
        needs_own_receiver: bool,
        /// Whether the laws need its arguments and its result.
        has_laws: bool,
        /// Whether the receiver is the object of a test's fixture.
        is_on_test_instance: bool,
        /// Whether the input is just bytes.
        takes_bytes: bool,
        /// For a test that takes a `FuzzedDataProvider`, the class of that to generate.
        provider: Option<String>,
        /// Present if the owner is a stub, and so must be generated too.
        stub: Option<StubPlan>,
    }
}

message! {
    /// The class of a stub.
    pub struct StubPlan {
        /// The binary name of what it extends or implements.
        supertype: String,
        /// Its generic signature, from which a class such as a type token reads its type arguments.
        signature: String,
        is_interface: bool,
        /// That of the superclass's constructor.
        super_descriptor: String,
        methods: Vec<StubMethodPlan>,
    }
}

message! {
    /// An abstract method that a stub implements.
    pub struct StubMethodPlan {
        /// The class that declares it.
        owner: String,
        name: String,
        /// That of the declaration comes first.
        descriptors: Vec<String>,
        answer: Answer,
        /// The parameter that is returned, or that is the key.
        argument: usize,
        /// How many arguments of the stub's constructor hold its answers.
        operands: usize,
    }
}
