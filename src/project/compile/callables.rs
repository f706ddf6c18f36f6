//! What the agent is told about the methods that inputs can call.

use super::messages::InvokerPlan;
use crate::contract::Contracts;
use crate::input::{Callable, Form};
use crate::java::Program;
use crate::jvm::Names;
use crate::project::{Options, Targets};
use crate::worker::CallableSetup;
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
    let setup = |callable: &Arc<Callable>| {
        let owner = program.classes[callable.method.class].binary_name.clone();
        let documented = program
            .lineage(callable.method)
            .flat_map(|id| program.method(id).documented_exceptions());
        // A contract's precondition may keep out the very calls for which the JDK's Javadoc allows
        // an exception.
        let inherited = program.method(callable.method).inherited_exceptions();
        let inherited = inherited.filter(|_| !contracts.has_cases(program, callable.method));
        let is_driver = callable.form.driver().is_some();
        let declared = program
            .method(callable.method)
            .throws
            .iter()
            .cloned()
            .chain(documented)
            .chain(inherited.map(str::to_owned))
            .filter(|_| !is_driver);
        CallableSetup {
            signature: callable.signature,
            is_target: callable.is_target,
            is_driver,
            allows_failed_assertions,
            invoker: format!("{owner}{}Invoker{}", Names::GENERATED, callable.index),
            owner,
            allowed_exceptions: declared
                .chain(options.allowed_exceptions.iter().cloned())
                .collect(),
        }
    };
    targets.callables.iter().map(setup).collect()
}

/// The invokers that the agent is to generate: one for each callable.
pub fn invokers(
    program: &Program,
    callables: &[Arc<Callable>],
    setups: &[CallableSetup],
) -> Vec<InvokerPlan> {
    let invoker = |(callable, setup): (&Arc<Callable>, &CallableSetup)| InvokerPlan {
        class_name: setup.invoker.clone(),
        owner: setup.owner.clone(),
        method: program.method(callable.method).name.clone(),
        descriptor: program.method(callable.method).descriptor.clone(),
        has_receiver: callable.form == Form::Instance,
    };
    callables.iter().zip(setups).map(invoker).collect()
}
