//! Writes the checks for what implements an interface's method without overriding it: a lambda, a
//! method reference, or a method that a class inherits from one without that interface.

use super::Weaver;
use super::hooks::CaseCalls;
use crate::contract::header::{Moment, Signature, Visibility};
use crate::contract::lower::{BUILTINS, FRAME, Surroundings};
use crate::java::{ClassKind, MethodId};
use std::collections::{BTreeMap, HashMap};

pub fn adoptions(
    Surroundings { program, contracts, .. }: Surroundings<'_>,
) -> HashMap<MethodId, BTreeMap<MethodId, Vec<usize>>> {
    let mut found: HashMap<_, BTreeMap<_, Vec<_>>> = HashMap::new();
    for heir in 0..program.classes.len() {
        for (inherited, implemented) in program.adoptions(heir) {
            if contracts.has_cases(program, implemented)
                && program.can_name(inherited.class, implemented.class)
            {
                found.entry(inherited).or_default().entry(implemented).or_default().push(heir);
            }
        }
    }
    found
}

impl Weaver<'_> {
    /// Gives Java that tells whether any of these cases binds the receiver.
    pub(super) fn add_adopted_cases(&self, calls: &mut CaseCalls, id: MethodId) -> Option<String> {
        let program = self.surroundings.program;
        let mut conditions = Vec::new();
        for (&implemented, heirs) in self.adoptions.get(&id)? {
            let names = heirs.iter().map(|&heir| &program.classes[heir].binary_name);
            let tests: Vec<_> =
                names.map(|it| format!("{BUILTINS}.isExactly(this, \"{it}\")")).collect();
            let (is_heir, interface) =
                (tests.join(" || "), &program.classes[implemented.class].name);
            let prefix = format!("if ({is_heir}) (({interface}) (java.lang.Object) this).");
            self.add_case_calls(calls, id, implemented, &prefix);
            conditions.push(is_heir);
        }
        Some(conditions.join(" || "))
    }

    /// Whether a method has a contract, and is the one that a lambda of its interface implements.
    pub(super) fn binds_lambdas(&self, id: MethodId) -> bool {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let is_own_and_abstract = |&other: &MethodId| {
            let method = program.method(other);
            !method.has_body() && !["equals", "hashCode", "toString"].contains(&&*method.name)
        };
        program.classes[id.class].kind == ClassKind::Interface
            && program.methods_of(id.class).filter(is_own_and_abstract).eq([id])
            && (contracts.has_cases(program, id) || contracts.is_pure(program, id))
    }

    /// Writes a method that makes the call between the hooks of this number. The agent's
    /// `LambdaContracts` has each lambda of the interface called through it.
    pub(super) fn write_lambda_wrapper(&mut self, id: MethodId, number: usize) {
        let program = self.surroundings.program;
        let method = program.method(id);
        let signature = Signature::of(method);
        let name = format!("lambda{number}${}", method.name);
        let header = signature.at(Moment::Entry);
        let header = header.declare(Visibility::InInterface, &method.result.text, &name, &[]);
        let hook = |moment, name: &str, leading: &[&str]| {
            signature.at(moment).call(&format!("{name}{number}"), leading)
        };
        let arguments: Vec<_> = method.parameters.iter().map(|it| it.name.as_str()).collect();
        let (declaration, assignment, end) = match &signature.result {
            Some(ty) => (format!("{ty} $result;"), "$result =", "return $result;"),
            None => Default::default(),
        };
        self.edits.members_of(program, id.class).push(&format!(
            "{header} throws java.lang.Throwable {{ {FRAME} $f = {}; {declaration} \
             try {{ {assignment} {}({}); }} catch (java.lang.Throwable $thrown) {{ {}; throw $thrown; }} \
             {}; {end} }}",
            hook(Moment::Entry, "enter", &[]),
            method.name,
            arguments.join(", "),
            hook(Moment::Throw, "threw", &["$f"]),
            hook(Moment::Return, "returned", &["$f"]),
        ));
    }
}
