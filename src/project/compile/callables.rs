//! What the agent is told about the methods that inputs can call.

use super::messages::{InvokerPlan, StubMethodPlan, StubPlan};
use crate::contract::Contracts;
use crate::input::{Answer, Callable, Driver, Fixture, Form, Hook, Stub, StubMethod};
use crate::java::{ClassKind, Generic, MethodId, Program};
use crate::jvm::Names;
use crate::project::{Options, Targets, plan};
use crate::worker::{CallableSetup, FixtureSetup, HookSetup};
use std::sync::Arc;

pub fn setups(
    program: &Program,
    contracts: &Contracts,
    targets: &Targets,
    options: &Options,
) -> Vec<CallableSetup> {
    let allows_failed_assertions = options.allowed_exceptions.iter().any(|name| {
        let name = name.strip_prefix("java.lang.").unwrap_or(name);
        matches!(name, "AssertionError" | "Error" | "Throwable")
    });
    let has_invariants = contracts.has_object_invariants();
    let setup = |callable: &Arc<Callable>| {
        let class = class_of(program, callable);
        let owner = program.classes[class].binary_name.clone();
        let is_driver = callable.drives();
        let called = callable.called().filter(|_| !is_driver);
        let declared =
            called.into_iter().flat_map(|id| declared_exceptions(program, contracts, id));
        let is_unchecked = callable.written_call().is_none_or(|id| {
            program.is_library(id.class)
                && callable.form == Form::Instance
                && !callable.needs_own_receiver
        });
        let forces_state = callable.form == Form::ForcedAssignment;
        // No class may join a package of the JDK, or of a signed jar.
        let beside = if program.is_library(class) { "" } else { &owner };
        CallableSetup {
            signature: callable.signature,
            is_target: callable.is_target,
            is_driver,
            allows_failed_assertions,
            may_exit: callable.form == Form::Static && program.method(callable.method).is_main(),
            may_refuse: !is_driver
                && callable.called().is_none_or(|id| !contracts.has_cases(program, id)),
            law: callable.law,
            is_stub: callable.form == Form::Stub,
            takes_strategy: callable.called().is_some_and(|id| takes_strategy(program, id)),
            may_break_invariants: has_invariants && is_unchecked && !forces_state,
            forces_state,
            takes_objects: callable.form != Form::Constructor
                || callable.operands.iter().any(|it| !it.is_primitive()),
            invoker: format!("{beside}{}Invoker{}", Names::GENERATED, callable.index),
            owner,
            allowed_exceptions: declared
                .chain(options.allowed_exceptions.iter().cloned())
                .collect(),
            fixture: callable.fixture.as_ref().map(|fixture| fixture_setup(program, fixture)),
            is_compared: !is_driver && callable.fixture.is_none(),
            readings: Vec::new(),
        }
    };
    targets.callables.iter().map(setup).collect()
}

fn fixture_setup(program: &Program, fixture: &Fixture) -> FixtureSetup {
    let setup = |id: MethodId| HookSetup {
        owner: program.classes[id.class].binary_name.clone(),
        name: program.method(id).name.clone(),
        descriptor: program.method(id).descriptor.clone(),
        is_static: program.method(id).is_static(),
    };
    let setups = |hooks: &[Hook]| hooks.iter().map(|hook| setup(hook.method)).collect();
    FixtureSetup {
        constructor: fixture.constructor.map(setup),
        is_per_input: fixture.is_per_input,
        before_all: setups(&fixture.before_all),
        before_each: setups(&fixture.before_each),
        after_each: setups(&fixture.after_each),
        after_all: setups(&fixture.after_all),
        folder: fixture.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned()),
    }
}

/// Whether a method is passed a comparator or a function.
fn takes_strategy(program: &Program, id: MethodId) -> bool {
    let is_strategy = |ty: &Generic| {
        let is_function = |class| plan::is_function(&program.classes[class]);
        program.view_as(ty, "java.util.Comparator").is_some()
            || program
                .ancestry(ty)
                .iter()
                .filter_map(|it| program.own_or_library_class(it))
                .any(is_function)
    };
    program.method(id).parameters.iter().any(|parameter| parameter.ty.generic.any(&is_strategy))
}

/// The class that declares a callable, or that a stub extends.
fn class_of(program: &Program, callable: &Callable) -> usize {
    let stubbed = callable.stub.as_ref().and_then(|stub| program.own_or_library_class(&stub.ty));
    stubbed.unwrap_or(callable.method.class)
}

/// The exceptions that a method's `throws` and its Javadoc allow.
fn declared_exceptions(program: &Program, contracts: &Contracts, id: MethodId) -> Vec<String> {
    let method = program.method(id);
    let documented = program.lineage(id).flat_map(|id| program.method(id).documented_exceptions());
    // A contract's precondition may keep out the very calls for which the JDK's Javadoc allows an
    // exception.
    let of_jdk = method.exceptions_of_jdk(&program.classes[id.class]).into_iter();
    let of_jdk = of_jdk.filter(|_| !contracts.has_cases(program, id));
    method.throws.iter().cloned().chain(documented).chain(of_jdk.map(str::to_owned)).collect()
}

/// The invokers that the agent is to generate: one for each callable.
pub fn invokers(
    program: &Program,
    callables: &[Arc<Callable>],
    setups: &[CallableSetup],
) -> Vec<InvokerPlan> {
    let invoker = |(callable, setup): (&Arc<Callable>, &CallableSetup)| {
        let (class, method) =
            (&program.classes[callable.method.class], program.method(callable.method));
        let is_on_test_instance =
            callable.fixture.as_ref().is_some_and(|it| it.constructor.is_some());
        let takes_provider = callable.form.driver() == Some(Driver::Provider);
        let call = InvokerPlan {
            class_name: setup.invoker.clone(),
            owner: setup.owner.clone(),
            member: method.name.clone(),
            descriptor: method.descriptor.clone(),
            has_receiver: callable.form.works_on_object() || is_on_test_instance,
            is_on_test_instance,
            takes_bytes: callable.form.driver().is_some(),
            provider: takes_provider.then(|| format!("{}Provider", setup.invoker)),
            is_in_interface: class.kind == ClassKind::Interface,
            is_assignment: callable.form.is_assignment(),
            forces_state: setup.forces_state,
            needs_own_receiver: callable.needs_own_receiver,
            has_laws: callable.law.is_some(),
            stub: None,
        };
        let field = class.fields.iter().find(|field| field.name == callable.name);
        match (&callable.stub, field.filter(|_| call.is_assignment)) {
            (Some(stub), _) => of_stub(program, callable, stub, call),
            (_, Some(field)) => {
                let descriptor = format!("({})V", field.ty.generic.descriptor());
                InvokerPlan { member: field.name.clone(), descriptor, ..call }
            }
            _ => call,
        }
    };
    callables.iter().zip(setups).map(invoker).collect()
}

/// Turns the plan for a call into one for the constructor of a stub's class.
fn of_stub(program: &Program, callable: &Callable, stub: &Stub, call: InvokerPlan) -> InvokerPlan {
    const OBJECT: &str = "Ljava/lang/Object;";
    let method = |method: &StubMethod| StubMethodPlan {
        owner: program.classes[method.id.class].binary_name.clone(),
        name: method.name.clone(),
        descriptors: method.descriptors.clone(),
        answer: method.answer,
        argument: method.argument,
        operands: method.answer.operands(),
    };
    let operands = |answer: Answer| {
        [OBJECT, "[Ljava/lang/Object;", OBJECT].into_iter().take(answer.operands())
    };
    let answers: String = stub.methods.iter().flat_map(|method| operands(method.answer)).collect();
    let super_descriptor = callable.called().map_or("()V", |id| &program.method(id).descriptor);
    let plan = StubPlan {
        supertype: call.owner.clone(),
        signature: format!(
            "{}{}",
            if stub.is_interface { OBJECT } else { "" },
            stub.ty.signature()
        ),
        is_interface: stub.is_interface,
        super_descriptor: super_descriptor.to_owned(),
        methods: stub.methods.iter().map(method).collect(),
    };
    InvokerPlan {
        owner: format!("{}Stub", call.class_name),
        member: "<init>".to_owned(),
        descriptor: format!("({answers}{}", &super_descriptor[1..]),
        is_in_interface: false,
        stub: Some(plan),
        ..call
    }
}
