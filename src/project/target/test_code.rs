//! The fuzz tests and the other test code among the program's classes, and what each test needs
//! around its calls.

use crate::input::{Fixture, Hook};
use crate::java::frameworks::{self, HARNESS_METHODS, INITIALIZE, PROVIDER, TEAR_DOWN};
use crate::java::{Annotation, Annotations, ClassKind, MethodId, Program};
use crate::note::plan::Obstacle;
use crate::project::Options;
use crate::project::read::modules::Modules;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The names of JUnit 5, and then those of JUnit 4.
const BEFORE_ALL: [&str; 2] = ["org.junit.jupiter.api.BeforeAll", "org.junit.BeforeClass"];
const BEFORE_EACH: [&str; 2] = ["org.junit.jupiter.api.BeforeEach", "org.junit.Before"];
const AFTER_EACH: [&str; 2] = ["org.junit.jupiter.api.AfterEach", "org.junit.After"];
const AFTER_ALL: [&str; 2] = ["org.junit.jupiter.api.AfterAll", "org.junit.AfterClass"];
const DISABLED: [&str; 2] = ["org.junit.jupiter.api.Disabled", "org.junit.Ignore"];

/// With these, JUnit runs other code before a test, as to fill its fields. Without that the test would
/// fail through no fault of the program's.
const EXTENSIONS: [&str; 7] = [
    "org.junit.ClassRule",
    "org.junit.Rule",
    "org.junit.jupiter.api.extension.ExtendWith",
    "org.junit.jupiter.api.extension.Extensions",
    "org.junit.jupiter.api.extension.RegisterExtension",
    "org.junit.jupiter.api.io.TempDir",
    "org.junit.runner.RunWith",
];

pub struct TestCode<'a> {
    program: &'a Program,
    pub annotations: &'a Annotations,
    modules: &'a Modules,
    /// Whether the workers run in the project's folder.
    is_at_home: bool,
    /// The methods that some framework calls, fuzz tests included.
    called: BTreeSet<MethodId>,
    /// The top-level classes around those.
    pub classes: BTreeSet<usize>,
}

impl<'a> TestCode<'a> {
    pub fn find(
        (program, annotations): (&'a Program, &'a Annotations),
        modules: &'a Modules,
        options: &Options,
    ) -> Self {
        let is_at_home = options.layout.driver.is_some();
        let is_called =
            |&id: &MethodId| frameworks::is_called_by_framework(program, annotations, id);
        let called: BTreeSet<_> = program.methods().filter(is_called).collect();
        let classes = called.iter().map(|id| program.top_level(id.class)).collect();
        Self { program, annotations, modules, is_at_home, called, classes }
    }

    /// Whether a class has tests, or lies among a project's test sources.
    pub fn holds(&self, class: usize) -> bool {
        self.classes.contains(&self.program.top_level(class))
            || self.modules.tests.holds(&self.program.file_of(class).path)
    }

    pub fn is_called_by_framework(&self, id: MethodId) -> bool {
        self.called.contains(&id)
    }

    pub fn is_fuzz_test(&self, id: MethodId) -> bool {
        self.called.contains(&id) && frameworks::is_fuzz_test(self.program, self.annotations, id)
    }

    /// Whether a method is there for other callers, though its class has a `fuzzerTestOneInput`.
    pub fn is_public_beside_harness(&self, id: MethodId) -> bool {
        let (program, method) = (self.program, self.program.method(id));
        method.modifiers.has("public")
            && method.parameters.iter().all(|it| it.erased != PROVIDER)
            && !self.modules.tests.holds(&program.file_of(id.class).path)
            && !self.has_junit_methods(program.top_level(id.class))
            && !self.has_junit_methods(id.class)
    }

    /// Whether the calls of a target need a fixture: it is a fuzz test, or stands beside tests.
    pub fn needs_fixture(&self, id: MethodId) -> bool {
        self.is_fuzz_test(id)
            || (!self.called.is_empty()
                && !self.program.method(id).is_constructor()
                && self.has_junit_methods(id.class))
    }

    fn has_junit_methods(&self, class: usize) -> bool {
        let is_of_harness = |id| HARNESS_METHODS.contains(&&*self.program.method(id).name);
        self.family(class).any(|id| self.called.contains(&id) && !is_of_harness(id))
    }

    pub fn fixture(&self, id: MethodId) -> Result<Arc<Fixture>, Obstacle> {
        let (program, is_static) = (self.program, self.program.method(id).is_static());
        let annotation = frameworks::fuzz_test_annotation(program, self.annotations, id);
        let is_harness = self.is_fuzz_test(id) && annotation.is_none();
        let mut fixture = Fixture {
            class: program.classes[id.class].name.clone(),
            is_fuzz_test: self.is_fuzz_test(id),
            constructor: if is_static { None } else { Some(self.constructor(id.class)?) },
            is_per_input: annotation
                .is_some_and(|it| it.word("lifecycle") == Some("PER_EXECUTION")),
            before_all: Vec::from_iter(self.hook_of_harness(id.class, INITIALIZE)),
            before_each: Vec::new(),
            after_each: Vec::new(),
            after_all: Vec::from_iter(self.hook_of_harness(id.class, TEAR_DOWN)),
            folder: (!self.is_at_home).then(|| self.folder_of(id.class)),
        };
        let parameters = &program.method(id).parameters;
        if parameters.len() > 1 && parameters.iter().any(|it| it.erased == PROVIDER) {
            return Err(Obstacle::ProviderAmongOthers);
        } else if !is_harness {
            self.refuse_what_needs_junit(id)?;
            self.add_hooks_of_junit(id.class, &mut fixture)?;
        }
        Ok(Arc::new(fixture))
    }

    /// The folder in which the build tool would run the tests of a class.
    pub fn folder_of(&self, class: usize) -> PathBuf {
        let module = self.modules.folder_of(&self.program.file_of(class).path);
        std::path::absolute(module.unwrap_or(Path::new("."))).unwrap_or_default()
    }

    /// The methods of a class, and then those of its supertypes.
    fn family(&self, class: usize) -> impl Iterator<Item = MethodId> {
        self.program.with_supertypes(class).flat_map(|each| self.program.methods_of(each))
    }

    fn constructor(&self, class: usize) -> Result<MethodId, Obstacle> {
        let (program, declared) = (self.program, &self.program.classes[class]);
        let is_inner = declared.ty.generic.class().is_some_and(|it| it.outer.is_some());
        let is_plain = declared.kind == ClassKind::Class && !declared.modifiers.has("abstract");
        let constructor = program.find_method(&declared.binary_name, "<init>", "()V");
        constructor
            .filter(|&id| is_plain && !is_inner && !program.method(id).is_private())
            .ok_or(Obstacle::NoTestInstance)
    }

    /// Jazzer prefers the `fuzzerInitialize` that takes arguments.
    fn hook_of_harness(&self, class: usize, name: &str) -> Option<Hook> {
        let with_arguments =
            (name == INITIALIZE).then_some(("([Ljava/lang/String;)V", "new String[0]"));
        with_arguments.into_iter().chain([("()V", "")]).find_map(|(descriptor, arguments)| {
            let method = self.family(class).find(|&id| {
                let it = self.program.method(id);
                it.name == name && it.descriptor == descriptor && it.is_static() && !it.is_private()
            })?;
            Some(Hook { method, call: format!("{name}({arguments})") })
        })
    }

    fn add_hooks_of_junit(&self, class: usize, fixture: &mut Fixture) -> Result<(), Obstacle> {
        let is_static = |hook: &Hook| self.program.method(hook.method).is_static();
        // With one object for all its tests, a class may set itself up by instance methods.
        let (before_all, mut before): (Vec<_>, Vec<_>) =
            self.hooks(class, BEFORE_ALL, true)?.into_iter().partition(is_static);
        let (after_all, after): (Vec<_>, Vec<_>) =
            self.hooks(class, AFTER_ALL, false)?.into_iter().partition(is_static);
        fixture.before_all.extend(before_all);
        fixture.after_all.extend(after_all);
        if fixture.constructor.is_some() {
            before.extend(self.hooks(class, BEFORE_EACH, true)?);
            fixture.before_each = before;
            fixture.after_each = [self.hooks(class, AFTER_EACH, false)?, after].concat();
        }
        Ok(())
    }

    /// A superclass is set up before its subclass, and torn down after it.
    fn hooks(&self, class: usize, names: [&str; 2], sets_up: bool) -> Result<Vec<Hook>, Obstacle> {
        let program = self.program;
        let mut seen = BTreeSet::new();
        let mut found: Vec<_> = self.family(class).collect();
        found.sort_by_key(|id| std::cmp::Reverse(program.classes[id.class].supertypes.len()));
        found.retain(|&id| {
            let method = program.method(id);
            let is_hook = |it: &Annotation| names.contains(&&*it.name);
            seen.insert((&method.name, &method.descriptor))
                && frameworks::on_method(program, self.annotations, id).any(is_hook)
        });
        if sets_up {
            found.sort_by_key(|id| program.classes[id.class].supertypes.len());
        }
        let hook = |method: MethodId| match &program.method(method).parameters[..] {
            [] => Ok(Hook { method, call: format!("{}()", program.method(method).name) }),
            _ => Err(Obstacle::NeedsJunit(format!(
                "the arguments of {}",
                program.method(method).name
            ))),
        };
        found.into_iter().map(hook).collect()
    }

    fn refuse_what_needs_junit(&self, id: MethodId) -> Result<(), Obstacle> {
        let (program, all) = (self.program, self.annotations);
        let mut written = vec![all.of_method(program, id, None)];
        for class in program.with_supertypes(id.class) {
            let declared = &program.classes[class];
            written.push(all.of_class(&declared.binary_name));
            written.extend((0..declared.fields.len()).map(|at| all.of_field(program, class, at)));
        }
        for applied in written.into_iter().flatten() {
            for each in frameworks::composed(all, std::slice::from_ref(applied)) {
                if DISABLED.contains(&&*each.name) {
                    return Err(Obstacle::Disabled);
                } else if EXTENSIONS.contains(&&*each.name) {
                    return Err(Obstacle::NeedsJunit(format!(
                        "@{}",
                        applied.annotation.simple_name()
                    )));
                }
            }
        }
        Ok(())
    }
}
