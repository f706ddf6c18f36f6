//! A passing test before its values are known. It is first written as a *probe*, which reports each
//! value, and then with assertions on the values that are the same in every run.

use super::assertion::{Declared, assertion};
use super::observers::{Observers, Reading};
use crate::contract::declarable;
use crate::input::{Invocation, Names, Script, Step};
use crate::java::{MethodId, simple_name};
use crate::junit::naming::{camel_case, of_value};
use crate::junit::trial::TRIAL;
use crate::junit::trial::seen::Seen;
use anyhow::Result;

/// Tells whether a chain of observers, such as `getOwner().getName()`, may be called after the last
/// call.
pub type Approval<'a> = &'a mut dyn FnMut(Holder, &[MethodId]) -> Result<bool>;

/// What a chain of observers starts from.
#[derive(Clone, Copy)]
pub enum Holder {
    /// An operand of the last call. The receiver, if there is one, is the first.
    Operand(usize),
    Result,
    Class,
}

#[derive(Default)]
pub struct Draft {
    pieces: Vec<Piece>,
    /// How many pieces report a value.
    slots: usize,
    /// The variables that hold the program's objects, in the order in which the probe names them.
    variables: Vec<String>,
}

enum Piece {
    Line(String),
    /// Tells the trial of a variable, so that it can recognise the object in later values.
    Name(String),
    Value {
        java: String,
        declared: Declared,
        role: Role,
    },
}

/// Why a value is reported.
enum Role {
    Call {
        throws: bool,
        is_last: bool,
    },
    /// The result of the last call, in a variable.
    Result {
        class: String,
    },
    /// State that is only read to see what the last call changes.
    Before,
    /// State after the last call. `before` is the slot of the same reading before it.
    After {
        label: String,
        before: Option<usize>,
        even_unchanged: bool,
    },
}

/// State that the last call may change, and how to read it.
struct Watched {
    java: String,
    declared: Declared,
    label: String,
    /// Whether it can be read in any state, since its observers have no precondition.
    is_total: bool,
    even_unchanged: bool,
}

pub struct Finished {
    pub body: Vec<String>,
    /// The last part of the test's name, such as `returnsTrue`.
    pub outcome: String,
    /// How many values the test leaves unasserted, since they differed between runs.
    pub unsteady: usize,
}

impl Draft {
    pub fn new(script: &Script, observers: Observers<'_>, approves: Approval<'_>) -> Result<Self> {
        let (mut draft, mut names) = (Self::default(), script.names.clone());
        for (index, step) in script.steps.iter().enumerate() {
            match step {
                Step::Line(line) => draft.pieces.push(Piece::Line(line.clone())),
                Step::Call(call) if index + 1 == script.steps.len() => {
                    draft.last_call(call, observers, approves, &mut names)?;
                }
                Step::Call(call @ Invocation { variable: Some(variable), .. }) => {
                    draft.keep(call, variable, observers);
                }
                Step::Call(call) => draft.call(call, observers, false),
            }
        }
        Ok(draft)
    }

    fn value(&mut self, java: &str, declared: Declared, role: Role) -> usize {
        self.pieces.push(Piece::Value { java: java.to_owned(), declared, role });
        self.slots += 1;
        self.slots - 1
    }

    fn call(&mut self, call: &Invocation, observers: Observers<'_>, is_last: bool) {
        let declared = Declared::of(&observers.project.program.method(call.method).result);
        self.value(&call.java, declared, Role::Call { throws: call.thrown.is_some(), is_last });
    }

    fn declare(&mut self, call: &Invocation, variable: &str, observers: Observers<'_>) {
        let ty = result_type(call, observers);
        self.pieces.push(Piece::Line(format!("{ty} {variable} = {};", call.java)));
    }

    fn keep(&mut self, call: &Invocation, variable: &str, observers: Observers<'_>) {
        self.declare(call, variable, observers);
        self.pieces.push(Piece::Name(variable.to_owned()));
        self.variables.push(variable.to_owned());
    }

    fn last_call(
        &mut self,
        call: &Invocation,
        observers: Observers<'_>,
        approves: Approval<'_>,
        names: &mut Names,
    ) -> Result<()> {
        let (program, watched) = (&observers.project.program, watched(call, observers, approves)?);
        let mut read_before = |each: &Watched| {
            each.is_total.then(|| self.value(&each.java, each.declared, Role::Before))
        };
        let befores: Vec<_> = watched.iter().map(&mut read_before).collect();
        let ty = result_type(call, observers);
        let made = program.class_named(&ty).filter(|_| call.thrown.is_none());
        let variable = names.for_object(&ty);
        let readings = made.map(|class| observers.readings(class, Some(&variable)));
        let readings = approved(readings.unwrap_or_default(), Holder::Result, approves)?;
        if readings.is_empty() {
            self.call(call, observers, true);
        } else {
            self.declare(call, &variable, observers);
            let is_new = program.method(call.method).is_constructor();
            let class = if is_new { String::new() } else { simple_name(&ty) };
            self.value(&variable, Declared::Other, Role::Result { class });
        }
        for Reading { java, ty, label, .. } in readings {
            let role = Role::After { label, before: None, even_unchanged: true };
            self.value(&java, Declared::of(ty), role);
        }
        for (Watched { java, declared, label, even_unchanged, .. }, before) in
            watched.into_iter().zip(befores)
        {
            self.value(&java, declared, Role::After { label, before, even_unchanged });
        }
        Ok(())
    }

    pub fn probe(&self) -> Vec<String> {
        let line = |piece: &Piece| match piece {
            Piece::Line(line) => line.clone(),
            Piece::Name(variable) => format!("{TRIAL}.name({variable});"),
            Piece::Value { java, declared: Declared::Void, .. } => {
                format!("{TRIAL}.watch(() -> {java});")
            }
            Piece::Value { java, .. } => format!("{TRIAL}.see(() -> {java});"),
        };
        self.pieces.iter().map(line).collect()
    }

    /// Whether some runs differ in the result of a call, or in what the last call changes.
    pub fn is_any_effect_unsteady(&self, runs: &[&[Seen]]) -> bool {
        let differs = |slot: usize| runs.iter().any(|run| run[slot] != runs[0][slot]);
        let roles = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Value { role, .. } => Some(role),
            _ => None,
        });
        roles.enumerate().any(|(slot, role)| match role {
            Role::Call { .. } => differs(slot),
            Role::After { before: Some(before), .. } => differs(slot) && !differs(*before),
            _ => false,
        })
    }

    /// Makes the test from what each run of the probe saw. None if a call does not always end as it
    /// did when it was checked.
    pub fn finish(&self, runs: &[&[Seen]]) -> Option<Finished> {
        let steady = |slot: usize| {
            Some(&runs[0][slot]).filter(|&first| runs.iter().all(|run| run[slot] == *first))
        };
        let mut finished = Finished { body: Vec::new(), outcome: String::new(), unsteady: 0 };
        let (mut slots, mut said, mut change) = (0..self.slots, Vec::<&str>::new(), None);
        for piece in &self.pieces {
            let (java, declared, role) = match piece {
                Piece::Value { java, declared, role } => (java, *declared, role),
                Piece::Line(line) => {
                    finished.body.push(line.clone());
                    continue;
                }
                Piece::Name(_) => continue,
            };
            let slot = slots.next()?;
            let (seen, has_thrown) =
                (steady(slot), |run: &&[Seen]| matches!(run[slot], Seen::Thrown { .. }));
            let line = seen.and_then(|seen| assertion(java, declared, seen, &self.variables));
            let is_there =
                declared != Declared::Primitive && runs.iter().all(|run| run[slot] != Seen::Null);
            finished.unsteady += usize::from(seen.is_none() && !matches!(role, Role::Before));
            match role {
                Role::Call { throws, is_last } => {
                    if runs.iter().any(|run| has_thrown(run) != *throws)
                        || (*throws && seen.is_none())
                    {
                        return None;
                    }
                    let least = if is_there && *is_last {
                        format!("assertNotNull({java});")
                    } else {
                        format!("{java};")
                    };
                    // That a builder returns itself is not worth asserting before the last call.
                    let receiver = java.split('.').next().unwrap_or_default();
                    let returns_itself = matches!(seen, Some(Seen::Named { number })
                        if self.variables.get(*number).is_some_and(|name| name == receiver));
                    finished
                        .body
                        .push(line.filter(|_| *is_last || !returns_itself).unwrap_or(least));
                    if *is_last {
                        finished.outcome = outcome(declared, seen).unwrap_or_default();
                    }
                }
                Role::Result { class } => {
                    finished.body.extend(line);
                    let named = (!class.is_empty()).then(|| format!("returns{class}"));
                    finished.outcome =
                        outcome(declared, seen).or(named).unwrap_or("setsState".to_owned());
                }
                Role::After { label, before, even_unchanged } => {
                    let is_changed = before.is_some_and(|before| runs[0][before] != runs[0][slot]);
                    let is_part = |whole: &&str| {
                        java.strip_prefix(whole).is_some_and(|rest| rest.starts_with('.'))
                    };
                    let is_told = said.iter().any(is_part);
                    if let Some(line) = line.filter(|_| {
                        (is_changed || *even_unchanged) && !is_told && !runs.iter().any(has_thrown)
                    }) {
                        finished.body.push(line);
                        said.push(java);
                        if is_changed && change.is_none() {
                            change = seen.map(|seen| changed(label, seen));
                        }
                    }
                }
                Role::Before => {}
            }
        }
        if finished.outcome.is_empty() {
            let plain = if said.is_empty() { "returns" } else { "keepsState" };
            finished.outcome = change.unwrap_or(plain.to_owned());
        }
        Some(finished)
    }
}

pub fn result_type(call: &Invocation, observers: Observers<'_>) -> String {
    let (program, id) = (&observers.project.program, call.method);
    let method = program.method(id);
    let declared =
        if method.is_constructor() { &program.classes[id.class].ty } else { &method.result };
    call.result_type.clone().unwrap_or_else(|| declarable(declared))
}

fn watched(
    call: &Invocation,
    observers: Observers<'_>,
    approves: Approval<'_>,
) -> Result<Vec<Watched>> {
    let (program, contracts) = (&observers.project.program, &observers.project.contracts);
    let method = program.method(call.method);
    let is_void = !method.is_constructor() && Declared::of(&method.result) == Declared::Void;
    let (mut watched, mut objects) = (Vec::new(), Vec::new());
    for (index, operand) in call.receiver.iter().chain(&call.arguments).enumerate() {
        let Some(ty) = operand.mutable_type.as_ref() else { continue };
        let is_receiver = index == 0 && call.receiver.is_some();
        let even_unchanged =
            if is_receiver { !observers.is_observer(call.method) } else { is_void };
        if let Some(class) = program.class_named(ty) {
            let readings = observers.readings(class, Some(&operand.java));
            objects.push((approved(readings, Holder::Operand(index), approves)?, even_unchanged));
        } else {
            let (java, declared) = (operand.java.clone(), Declared::of_reference(ty));
            watched.push(Watched {
                label: java.clone(),
                java,
                declared,
                is_total: true,
                even_unchanged,
            });
        }
    }
    if method.is_static() && !observers.is_observer(call.method) {
        let readings = observers.readings(call.method.class, None);
        objects.push((approved(readings, Holder::Class, approves)?, false));
    }
    for (readings, even_unchanged) in objects {
        for Reading { java, ty, label, calls } in readings {
            let is_total =
                calls.iter().all(|&id| contracts.precondition_conjuncts(program, id).is_empty());
            if !watched.iter().any(|other| other.java == java) {
                watched.push(Watched {
                    java,
                    declared: Declared::of(ty),
                    label,
                    is_total,
                    even_unchanged,
                });
            }
        }
    }
    Ok(watched)
}

fn approved<'a>(
    readings: Vec<Reading<'a>>,
    holder: Holder,
    approves: Approval<'_>,
) -> Result<Vec<Reading<'a>>> {
    let mut kept = Vec::new();
    for reading in readings {
        if approves(holder, &reading.calls)? {
            kept.push(reading);
        }
    }
    Ok(kept)
}

fn outcome(declared: Declared, seen: Option<&Seen>) -> Option<String> {
    match seen? {
        Seen::Thrown { class } => Some(format!("throws{}", simple_name(class))),
        _ if declared == Declared::Void => None,
        Seen::Opaque => None,
        Seen::Named { .. } => Some("returnsSameObject".to_owned()),
        seen => Some(format!("returns{}", of_value(seen).unwrap_or("Value".to_owned()))),
    }
}

fn changed(label: &str, seen: &Seen) -> String {
    match of_value(seen).filter(|_| !seen.is_array()) {
        Some(value) => format!("sets{}To{value}", camel_case(label)),
        None => format!("changes{}", camel_case(label)),
    }
}
