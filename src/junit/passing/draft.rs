//! A passing test before its values are known. It is first written as a *probe*, which reports each
//! value that the test might assert. [`super::finish`] then chooses the assertions.

use super::expression::Expression;
use super::observers::{Observers, Reading, Standing, Trust};
use crate::contract::declarable;
use crate::input::{Invocation, Script, Step};
use crate::java::{MethodId, Program, Shape};
use crate::junit::lineage::sources_of;
use crate::junit::trial::TRIAL;
use crate::junit::variables;
use anyhow::Result;

/// The methods by which a trial looks into any object.
const LOOKING: [&str; 2] = ["iterator", "toString"];

/// Knows which observers may be called after the last call.
pub trait Approval {
    /// For a chain of observers, such as `getOwner().getName()`.
    fn approves(&mut self, holder: Holder, reading: &Reading<'_>) -> Result<bool>;

    /// Whether a method may be called in any state, and is not known to break its contract.
    fn needs_no_check(&self, method: MethodId) -> bool;
}

/// What a chain of observers starts from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// An operand of the last call. The receiver, if there is one, is the first.
    Operand(usize),
    Result,
    /// An object that the receiver came from, as an iterator comes from its collection.
    Source,
    Class,
}

pub struct Draft {
    pub probe: Vec<String>,
    /// The variables that hold the program's objects, in the order in which the probe names them.
    pub variables: Vec<String>,
    pub set_up: Vec<Earlier>,
    pub last: Last,
    /// The statements after the last call.
    pub closing: Vec<String>,
}

pub enum Earlier {
    Line(String),
    Call { reported: Reported, throws: bool },
}

/// An expression, and the index of its value in the probe's report.
pub struct Reported {
    pub actual: Expression,
    pub slot: usize,
}

pub struct Last {
    pub call: Invocation,
    pub is_constructor: bool,
    /// The statement that keeps the result in a variable, if the result has parts.
    pub declaration: Option<String>,
    /// The call, or else that variable.
    pub result: Reported,
    /// The call, even if there is a variable.
    pub unnamed: Reported,
    /// The simple name of the result's class, if that is one of the program's.
    pub class: Option<String>,
    pub parts: Vec<Part>,
    pub parts_show_all: bool,
    pub states: Vec<State>,
}

/// A reading after the last call.
pub struct Part {
    pub reported: Reported,
    pub label: String,
    pub standing: Standing,
    /// The slot of the same reading before the call. None if its observers have a precondition.
    pub before: Option<usize>,
}

/// An object, or a class, that the last call may change.
pub struct State {
    pub holder: Holder,
    /// Whether the call looks as if it is there to change this.
    pub is_at_stake: bool,
    /// The object itself, for its content and its text.
    pub whole: Option<Part>,
    pub parts: Vec<Part>,
}

/// The method of the agent's `Trial` that reports a value.
#[derive(Clone, Copy)]
enum Look {
    Surface,
    Part,
    Result,
    State,
}

/// A state before its readings have slots.
struct Watched<'a> {
    holder: Holder,
    is_at_stake: bool,
    object: Option<(&'a str, String)>,
    readings: Vec<Reading<'a>>,
}

struct Writer<'a, 'p> {
    observers: Observers<'a>,
    approval: &'p mut dyn Approval,
    probe: Vec<String>,
    slots: usize,
}

impl Draft {
    /// None for a script without a call.
    pub fn new(
        script: &Script,
        observers: Observers<'_>,
        approval: &mut dyn Approval,
    ) -> Result<Option<Self>> {
        let program = &observers.project.program;
        let is_call = |step: &Step| matches!(step, Step::Call(_));
        let end = script.steps.iter().rposition(is_call).unwrap_or_default();
        let Some(Step::Call(call)) = script.steps.get(end) else { return Ok(None) };
        let mut writer = Writer { observers, approval, probe: Vec::new(), slots: 0 };
        let (mut set_up, mut variables) = (Vec::new(), Vec::new());
        for step in &script.steps[..end] {
            set_up.push(match step {
                Step::Line(line) => Earlier::Line(writer.line(line.clone())),
                Step::Call(call @ Invocation { variable: Some(variable), .. }) => {
                    let line = writer.line(declaration(program, call, variable));
                    writer.line(format!("{TRIAL}.name({variable});"));
                    variables.push(variable.clone());
                    Earlier::Line(line)
                }
                Step::Call(call) => {
                    let ty = result_type(program, call);
                    let reported = writer.report(Look::Surface, &call.java, &ty);
                    Earlier::Call { reported, throws: call.thrown.is_some() }
                }
            });
            if is_call(step) {
                writer.line(format!("{TRIAL}.pause();"));
            }
        }
        let last = writer.last(script, call)?;
        let lines = script.steps[end + 1..].iter().filter_map(|step| match step {
            Step::Line(line) => Some(writer.line(line.clone())),
            Step::Call(_) => None,
        });
        let closing = lines.collect();
        Ok(Some(Self { probe: writer.probe, variables, set_up, last, closing }))
    }
}

impl<'a> Writer<'a, '_> {
    fn line(&mut self, line: String) -> String {
        self.probe.push(line.clone());
        line
    }

    /// A lambda would be shorter than `try`, but is slow to compile and to link.
    fn report(&mut self, look: Look, java: &str, ty: &str) -> Reported {
        let actual = Expression::new(&self.observers.project.program, java, ty);
        let method = match look {
            _ if actual.is_primitive() || !self.may_look_into(ty) => "saw",
            Look::Surface => "saw",
            Look::Part => "sawPart",
            Look::Result => "sawResult",
            Look::State => "sawState",
        };
        let statements = if actual.is_void() {
            format!("{java}; {TRIAL}.saw(null);")
        } else {
            format!("{TRIAL}.{method}({java});")
        };
        self.probe.push(format!(
            "try {{ {statements} }} catch (java.lang.Throwable $) {{ {TRIAL}.threw($); }}"
        ));
        self.slots += 1;
        Reported { actual, slot: self.slots - 1 }
    }

    fn may_look_into(&self, ty: &str) -> bool {
        let program = &self.observers.project.program;
        let class = program.class_named(ty).into_iter();
        let mut methods =
            class.flat_map(|it| program.with_supertypes(it)).flat_map(|it| program.methods_of(it));
        self.observers.trust != Trust::OnlyPure
            && methods.all(|id| {
                !LOOKING.contains(&&*program.method(id).name) || self.approval.needs_no_check(id)
            })
    }

    fn last(&mut self, script: &'a Script, call: &'a Invocation) -> Result<Last> {
        let (observers, program) = (self.observers, &self.observers.project.program);
        let watched = self.watched(script, call)?;
        let befores: Vec<_> = watched.iter().map(|each| self.befores(each)).collect();
        let ty = result_type(program, call);
        let class = program.class_named(&ty).filter(|_| call.thrown.is_none());
        let variable = variables::for_result(script, &ty);
        let readings = self.approved(class, Some(&variable), Holder::Result)?;
        let declaration =
            (!readings.is_empty()).then(|| self.line(declaration(program, call, &variable)));
        let java = if declaration.is_some() { &variable } else { &call.java };
        let result = self.report(Look::Result, java, &ty);
        let parts_show_all = class.is_some_and(|class| observers.show_all_of(class, &readings));
        let parts = readings.into_iter().map(|reading| self.part(reading, None)).collect();
        let states = watched.into_iter().zip(befores).map(|(it, before)| self.state(it, before));
        Ok(Last {
            states: states.collect(),
            call: call.clone(),
            is_constructor: program.method(call.method).is_constructor(),
            class: class.map(|class| program.classes[class].simple_name().to_owned()),
            unnamed: Reported {
                actual: Expression::new(program, &call.java, &ty),
                slot: result.slot,
            },
            declaration,
            result,
            parts,
            parts_show_all,
        })
    }

    /// The slots of the whole object, and of each reading.
    fn befores(&mut self, watched: &Watched<'_>) -> (Option<usize>, Vec<Option<usize>>) {
        let (program, contracts) =
            (&self.observers.project.program, &self.observers.project.contracts);
        let whole = watched.object.as_ref().map(|(java, ty)| self.report(Look::State, java, ty));
        let parts = watched.readings.iter().map(|Reading { java, ty, calls, .. }| {
            let is_total =
                calls.iter().all(|&id| contracts.precondition_conjuncts(program, id).is_empty());
            is_total.then(|| self.report(Look::Part, java, &ty.text).slot)
        });
        (whole.map(|whole| whole.slot), parts.collect())
    }

    fn state(
        &mut self,
        Watched { holder, is_at_stake, object, readings }: Watched<'_>,
        (before, befores): (Option<usize>, Vec<Option<usize>>),
    ) -> State {
        let whole = object.map(|(java, ty)| Part {
            reported: self.report(Look::State, java, &ty),
            label: java.to_owned(),
            standing: Standing::Field,
            before,
        });
        let parts = readings.into_iter().zip(befores).map(|(it, before)| self.part(it, before));
        State { holder, is_at_stake, whole, parts: parts.collect() }
    }

    fn part(&mut self, reading: Reading<'_>, before: Option<usize>) -> Part {
        let Reading { java, ty, label, standing, .. } = reading;
        Part { reported: self.report(Look::Part, &java, &ty.text), label, standing, before }
    }

    fn watched(&mut self, script: &'a Script, call: &'a Invocation) -> Result<Vec<Watched<'a>>> {
        let program = &self.observers.project.program;
        let method = program.method(call.method);
        let is_void = !method.is_constructor() && method.result.shape == Shape::Void;
        let is_action = !self.observers.is_observer(call.method);
        let mut objects = Vec::new();
        for (index, operand) in call.receiver.iter().chain(&call.arguments).enumerate() {
            let is_receiver = index == 0 && call.receiver.is_some();
            let is_at_stake = if is_receiver { is_action } else { is_void };
            let ty = operand.mutable_type.clone();
            objects.extend(ty.map(|ty| (Holder::Operand(index), is_at_stake, &*operand.java, ty)));
        }
        let receiver = call.receiver.iter().filter(|_| is_action);
        for source in receiver.flat_map(|receiver| sources_of(script, &receiver.java).skip(1)) {
            let java = source.variable.as_deref().unwrap_or_default();
            objects.push((Holder::Source, false, java, result_type(program, source)));
        }
        let mut watched = Vec::<Watched<'_>>::new();
        for (holder, is_at_stake, java, ty) in objects {
            if !watched.iter().any(|other| other.object.as_ref().is_some_and(|it| it.0 == java)) {
                let readings = self.approved(program.class_named(&ty), Some(java), holder)?;
                watched.push(Watched { holder, is_at_stake, object: Some((java, ty)), readings });
            }
        }
        if method.is_static() && is_action {
            let holder = Holder::Class;
            let readings = self.approved(Some(call.method.class), None, holder)?;
            watched.push(Watched { holder, is_at_stake: false, object: None, readings });
        }
        Ok(watched)
    }

    fn approved(
        &mut self,
        class: Option<usize>,
        object: Option<&str>,
        holder: Holder,
    ) -> Result<Vec<Reading<'a>>> {
        let (observers, mut kept) = (self.observers, Vec::new());
        for reading in class.into_iter().flat_map(|class| observers.readings(class, object)) {
            if self.approval.approves(holder, &reading)? {
                kept.push(reading);
            }
        }
        Ok(kept)
    }
}

pub fn declaration(program: &Program, call: &Invocation, variable: &str) -> String {
    format!("{} {variable} = {};", result_type(program, call), call.java)
}

pub fn result_type(program: &Program, call: &Invocation) -> String {
    let method = program.method(call.method);
    let declared = if method.is_constructor() {
        &program.classes[call.method.class].ty
    } else {
        &method.result
    };
    let exact = call.result_type.clone().filter(|_| declared.is_reference());
    exact.unwrap_or_else(|| declarable(declared))
}
