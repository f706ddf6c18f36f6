//! Which methods reach which: the callers that `--changed` adds, and the helpers of a target.
//!
//! A call may lead to any override of the method that it names. Calls by reflection are not seen.

use crate::java::{MethodId, Program};
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The agent's `Calls` writes this as JSON. A method is its class, its name and its descriptor, with
/// spaces between them.
#[derive(Deserialize)]
pub struct CallGraph {
    methods: Vec<Code>,
}

#[derive(Deserialize)]
struct Code {
    caller: String,
    callees: Vec<String>,
    /// A hash of its code, without the numbers of its lines.
    digest: i32,
}

impl CallGraph {
    /// Some methods, with the private methods and the lambdas that they call, directly or not.
    pub fn with_helpers(
        &self,
        program: &Program,
        methods: impl Iterator<Item = MethodId>,
    ) -> HashSet<String> {
        let callees: HashMap<_, _> =
            self.methods.iter().map(|it| (&it.caller, &it.callees)).collect();
        let others = program.methods().filter(|&id| !program.method(id).is_private());
        let others: HashSet<_> = others.map(|id| spell(program, id)).collect();
        let (mut waiting, mut reached) =
            (methods.map(|id| spell(program, id)).collect::<Vec<_>>(), HashSet::new());
        while let Some(name) = waiting.pop() {
            if reached.insert(name.clone()) {
                let called = callees.get(&name).into_iter().copied().flatten();
                waiting.extend(
                    called
                        .filter(|it| !others.contains(*it) && !it.contains(" <clinit> "))
                        .cloned(),
                );
            }
        }
        reached
    }

    /// The methods whose code is not that of an older version, and those with all that reach them.
    pub fn changed_since(&self, old: &Self, program: &Program) -> [BTreeSet<MethodId>; 2] {
        let [new_code, old_code] = [self, old].map(|graph| {
            graph.methods.iter().map(|it| (&it.caller, it.digest)).collect::<HashSet<_>>()
        });
        let changed = new_code.symmetric_difference(&old_code).map(|&(name, _)| name.clone());
        let changed: HashSet<_> = changed.collect();
        let declared = program.methods().filter(|&id| changed.contains(&spell(program, id)));
        [declared.collect(), self.callers_of(program, changed.into_iter().collect())]
    }

    /// Some methods, those that inherit their contracts, and all that reach any of them.
    pub fn reaching(&self, program: &Program, changed: &BTreeSet<MethodId>) -> BTreeSet<MethodId> {
        let inherits = |&id: &MethodId| program.lineage(id).any(|it| changed.contains(&it));
        let mut waiting: Vec<_> =
            program.methods().filter(inherits).map(|id| spell(program, id)).collect();
        let is_whole = |&class: &usize| program.methods_of(class).all(|id| changed.contains(&id));
        let rewritten = changed.iter().map(|id| id.class).collect::<BTreeSet<_>>();
        let rewritten = rewritten.into_iter().filter(is_whole);
        waiting.extend(
            rewritten.map(|it| format!("{} <clinit> ()V", program.classes[it].binary_name)),
        );
        self.callers_of(program, waiting)
    }

    /// The methods with some names, and all that call them, directly or not.
    fn callers_of(&self, program: &Program, mut waiting: Vec<String>) -> BTreeSet<MethodId> {
        let mut callers: HashMap<&str, Vec<&str>> = HashMap::new();
        for Code { caller, callees, .. } in &self.methods {
            for callee in callees {
                callers.entry(callee).or_default().push(caller);
            }
        }
        let by_name: HashMap<_, _> = program.methods().map(|id| (spell(program, id), id)).collect();
        let mut reached = HashSet::new();
        while let Some(name) = waiting.pop() {
            if reached.insert(name.clone()) {
                let aliases = by_name.get(&name).map(|&id| aliases(program, &self.methods, id));
                for way_in in aliases.into_iter().flatten().chain([name]) {
                    let callers = callers.get(&*way_in).into_iter().flatten();
                    waiting.extend(callers.map(|&caller| caller.to_owned()));
                }
            }
        }
        reached.iter().filter_map(|name| by_name.get(name).copied()).collect()
    }
}

fn spell(program: &Program, id: MethodId) -> String {
    let method = program.method(id);
    format!("{} {} {}", program.classes[id.class].binary_name, method.name, method.descriptor)
}

/// The other names under which a call may reach a method.
fn aliases(program: &Program, all: &[Code], id: MethodId) -> Vec<String> {
    let (method, own) = (program.method(id), &program.classes[id.class].binary_name);
    let mut aliases = Vec::new();
    // The class file of a constructor may have more parameters than its source.
    let constructors = || {
        let start = format!("{own} <init> ");
        all.iter().map(|it| &it.caller).filter(move |name| name.starts_with(&start)).cloned()
    };
    if method.is_constructor() {
        return constructors().collect();
    }
    let declared = method.overrides.iter().map(|it| (&it.class, &it.descriptor));
    for (class, descriptor) in declared.chain([(own, &method.descriptor)]) {
        if program.class_index(class).is_none() {
            // A library may call it on any object that the program has built.
            aliases.extend(constructors());
            continue;
        }
        let heirs = program.classes.iter().filter(|it| it.supertypes.contains(class));
        let names = heirs.map(|it| &it.binary_name).chain([class]);
        aliases.extend(names.map(|name| format!("{name} {} {descriptor}", method.name)));
    }
    aliases
}
