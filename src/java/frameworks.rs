//! What the conventions of Jazzer, JUnit and other test frameworks say of a method or a class.

use super::{Annotation, Annotations, Applied, MethodId, Program};

pub const JAZZER: &str = "com.code_intelligence.jazzer.";
pub const PROVIDER: &str = "com.code_intelligence.jazzer.api.FuzzedDataProvider";
pub const TEST_ONE_INPUT: &str = "fuzzerTestOneInput";
pub const INITIALIZE: &str = "fuzzerInitialize";
pub const TEAR_DOWN: &str = "fuzzerTearDown";
pub const HARNESS_METHODS: [&str; 3] = [TEST_ONE_INPUT, INITIALIZE, TEAR_DOWN];
const FUZZ_TEST: &str = "com.code_intelligence.jazzer.junit.FuzzTest";

/// A framework calls the methods that have an annotation from one of these packages.
const PACKAGES: [&str; 6] = [
    "com.code_intelligence.jazzer.junit.",
    "com.pholser.junit.",
    "edu.berkeley.cs.jqf.",
    "net.jqwik.",
    "org.junit.",
    "org.testng.",
];

/// The annotations that are written, and those that stand on the types of these.
pub fn composed<'a>(
    all: &'a Annotations,
    written: &'a [Applied],
) -> impl Iterator<Item = &'a Annotation> {
    // Jazzer's own annotation is made of JUnit's, and jmlfuzz does their work.
    let own = written.iter().filter(|it| it.annotation.name != FUZZ_TEST);
    let inner = own.flat_map(|it| all.of_class(&it.annotation.name));
    written.iter().chain(inner).map(|it| &it.annotation)
}

pub fn on_method<'a>(
    program: &Program,
    all: &'a Annotations,
    id: MethodId,
) -> impl Iterator<Item = &'a Annotation> + use<'a> {
    composed(all, all.of_method(program, id, None))
}

pub fn fuzz_test_annotation<'a>(
    program: &Program,
    all: &'a Annotations,
    id: MethodId,
) -> Option<&'a Annotation> {
    on_method(program, all, id).find(|it| it.name == FUZZ_TEST)
}

pub fn is_fuzz_test(program: &Program, all: &Annotations, id: MethodId) -> bool {
    let method = program.method(id);
    let is_harness = method.name == TEST_ONE_INPUT && method.is_static();
    !method.is_private()
        && !method.parameters.is_empty()
        && (is_harness || fuzz_test_annotation(program, all, id).is_some())
}

/// Whether a method is a test, or sets one up or tears it down.
pub fn is_called_by_framework(program: &Program, all: &Annotations, id: MethodId) -> bool {
    let (method, class) = (program.method(id), &program.classes[id.class]);
    let is_of_framework = |it: &Annotation| PACKAGES.iter().any(|each| it.name.starts_with(each));
    (method.is_static() && HARNESS_METHODS.contains(&&*method.name))
        || class.supertypes.iter().any(|name| name == "junit.framework.TestCase")
        || on_method(program, all, id).any(is_of_framework)
}
