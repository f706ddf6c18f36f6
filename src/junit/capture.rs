//! Turns the bytes that a driver reads into the calls that it makes of the program, so that a test
//! can make those calls without the driver.

use super::trial::Trials;
use super::trial::seen::Seen;
use crate::campaign::STALL;
use crate::contract::declarable;
use crate::input::{CallTable, Input, Invocation, Names, Operand, Operands, Script, Step, literal};
use crate::java::{ClassKind, MethodId, Program};
use crate::project::Project;
use crate::worker::{Batch, Budget, Mode, Variant, Worker, Workers};
use anyhow::Result;
use serde::Deserialize;

/// What a driver did with the program's methods and fields in one run. The agent's `Tap` records
/// it.
#[derive(Default, Deserialize)]
pub struct Uses {
    uses: Vec<Use>,
}

#[derive(Deserialize)]
struct Use {
    form: Form,
    owner: String,
    name: String,
    descriptor: String,
    operands: Vec<Seen>,
    /// The number by which later uses refer to the result. None if the use threw.
    result: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Call,
    Read,
    Write,
}

/// Runs inputs through a copy of the driver that records its uses.
pub struct Capture<'a> {
    table: &'a CallTable,
    /// None if the driver cannot be tapped.
    worker: Option<Worker<'a>>,
}

impl<'a> Capture<'a> {
    /// The driver is its top-level class with the nested ones. All other classes are the program.
    pub fn start(
        project: &Project,
        workers: Workers<'a>,
        trials: &mut Trials<'_>,
        table: &'a CallTable,
    ) -> Result<Self> {
        let program = &project.program;
        let driver = program.top_level(table.callables[0].method.class);
        let names = |is_driver: bool| -> Vec<_> {
            let classes = (0..program.classes.len())
                .filter(|&class| (program.top_level(class) == driver) == is_driver);
            classes.map(|class| program.classes[class].binary_name.clone()).collect()
        };
        // Calls that rely on a harness's set-up would not work without the harness.
        let stands_alone = table.callables[0].fixture.as_ref().is_none_or(|it| it.stands_alone());
        let is_tapped = stands_alone && trials.tap(&names(true), &names(false))?;
        Ok(Self {
            table,
            worker: is_tapped.then(|| workers.start(Variant::Tapped, STALL)).transpose()?,
        })
    }

    pub fn uses(&mut self, input: &Input) -> Result<Uses> {
        let Some(worker) = &mut self.worker else { return Ok(Uses::default()) };
        worker.run(
            &Batch::of(self.table, std::slice::from_ref(input)),
            Mode::Judge,
            Budget::FULL,
            None,
        )?;
        Ok(worker
            .take_tapped_calls()?
            .map(|json| serde_json::from_str(&json))
            .transpose()?
            .unwrap_or_default())
    }
}

impl Use {
    fn method(&self, program: &Program) -> Option<MethodId> {
        let class = program.class_index(&self.owner).filter(|_| self.form == Form::Call)?;
        let mut owners = program.with_supertypes(class).map(|owner| &program.classes[owner]);
        let id = owners.find_map(|owner| {
            program.find_method(&owner.binary_name, &self.name, &self.descriptor)
        })?;
        // An enum's `values` and `valueOf` only help the driver to choose a constant.
        let is_added =
            program.classes[class].kind == ClassKind::Enum && program.method(id).span.is_none();
        (!is_added).then_some(id)
    }
}

impl Uses {
    /// The calls of the program's methods, each with its index among the uses, from the last to the
    /// first.
    pub fn calls(&self, program: &Program) -> Vec<(usize, MethodId)> {
        let numbered = self.uses.iter().enumerate().rev();
        numbered.filter_map(|(at, each)| Some((at, each.method(program)?))).collect()
    }

    /// The Java for the uses, for telling inputs apart. Empty if they cannot be written.
    pub fn text(&self, program: &Program) -> String {
        let last = self.calls(program).first().map(|&(last, _)| last);
        let script = last.and_then(|last| self.script(program, last, Operands::Mutable));
        let java = |step| match step {
            Step::Line(line) => line,
            Step::Call(call) => call.java,
        };
        script.into_iter().flat_map(|script| script.steps).map(java).collect()
    }

    /// The uses up to the call at `last`. None if one has an operand that cannot be written.
    pub fn script(&self, program: &Program, last: usize, operands: Operands) -> Option<Script> {
        let prefix = &self.uses[..=last];
        let names = Names::beside(program.classes.iter().map(|class| class.name.as_str()));
        let mut writer =
            Writer { program, names, steps: Vec::new(), variables: Vec::new(), types: Vec::new() };
        for (at, each) in prefix.iter().enumerate() {
            let is_result = |seen: &Seen| matches!(seen, Seen::Named { number } if Some(*number) == each.result);
            let is_used = prefix[at + 1..]
                .iter()
                .flat_map(|later| &later.operands)
                .any(|seen| seen.any(&is_result));
            let kept = match each.method(program) {
                Some(id) => writer.call(each, id, is_used, (at == last).then_some(operands))?,
                None => writer.other_use(each, is_used)?,
            };
            if each.result.is_some() {
                writer.variables.push(kept.0);
                writer.types.push(kept.1);
            }
        }
        Some(Script { steps: writer.steps, names: writer.names, has_loop: false })
    }
}

struct Writer<'a> {
    program: &'a Program,
    names: Names,
    steps: Vec<Step>,
    /// The variable and the type of each result so far.
    variables: Vec<String>,
    types: Vec<String>,
}

impl Writer<'_> {
    /// Adds a call of the program. Gives the variable for its result, and that variable's type.
    fn call(
        &mut self,
        used: &Use,
        id: MethodId,
        is_used: bool,
        named: Option<Operands>,
    ) -> Option<(String, String)> {
        let (program, method) = (self.program, self.program.method(id));
        let class = &program.classes[program.class_index(&used.owner)?];
        let (outer, given) =
            used.operands.split_at(used.operands.len().checked_sub(method.parameters.len())?);
        let receiver = match outer.first() {
            Some(seen) => Some(self.receiver(seen, &class.name)?),
            None => None,
        };
        let is_overloaded = program
            .with_supertypes(id.class)
            .flat_map(|owner| program.methods_of(owner))
            .any(|other| {
                other != id
                    && program.method(other).name == method.name
                    && program.method(other).parameters.len() == given.len()
            });
        let mut arguments = Vec::new();
        for (seen, parameter) in given.iter().zip(&method.parameters) {
            let mut operand = self.operand(seen)?;
            let ty = if parameter.ty.generic.has_variables() {
                parameter.erased.replace('$', ".")
            } else {
                parameter.ty.text.clone()
            };
            let is_mutable = seen.size().is_some();
            if named.is_some_and(|named| {
                is_mutable || (named == Operands::All && operand.mutable_type.is_none())
            }) {
                let variable = self.names.fresh(&parameter.name);
                let value = if seen.is_array() {
                    seen.spelling(&self.variables).initialiser(seen, &ty)?
                } else {
                    operand.java
                };
                self.steps.push(Step::Line(format!("{ty} {variable} = {value};")));
                (operand.java, operand.mutable_type) = (variable, is_mutable.then_some(ty));
            } else if is_overloaded && *seen == Seen::Null {
                operand.java = format!("({ty}) null");
            } else if is_overloaded
                && parameter.ty.is_reference()
                && !parameter.ty.text.ends_with("String")
            {
                operand.java = format!("({ty}) ({})", operand.java);
            }
            arguments.push(operand);
        }
        let holder = receiver.as_ref().map_or(&class.name, |receiver| &receiver.java);
        let callee = match (method.is_constructor(), &receiver) {
            (true, None) => format!("new {holder}"),
            (true, Some(_)) => format!("{holder}.new {}", class.simple_name()),
            (false, _) => format!("{holder}.{}", method.name),
        };
        let passed: Vec<_> = arguments.iter().map(|operand| operand.java.as_str()).collect();
        let ty =
            if method.is_constructor() { class.name.clone() } else { declarable(&method.result) };
        let variable = is_used.then(|| self.names.for_object(&ty));
        self.steps.push(Step::Call(Invocation {
            method: id,
            java: format!("{callee}({})", passed.join(", ")),
            result_type: Some(ty.clone()),
            variable: variable.clone(),
            thrown: used.result.is_none().then(|| "java.lang.Exception".into()),
            receiver,
            arguments,
        }));
        Some((variable.unwrap_or_default(), ty))
    }

    /// Adds the use of a field, or the call of a method that the program inherits from a library.
    fn other_use(&mut self, used: &Use, is_used: bool) -> Option<(String, String)> {
        let owner = self.program.class_index(&used.owner)?;
        let (class, name) = (&self.program.classes[owner], &used.name);
        let values: Vec<_> = used
            .operands
            .iter()
            .map(|seen| seen.to_java(&self.variables))
            .collect::<Option<_>>()?;
        let holder =
            |fewer: usize| values.first().filter(|_| values.len() > fewer).unwrap_or(&class.name);
        let line = match used.form {
            Form::Write => format!("{}.{name} = {};", holder(1), values.last()?),
            Form::Read if is_used => {
                let mut fields = self
                    .program
                    .with_supertypes(owner)
                    .flat_map(|each| &self.program.classes[each].fields);
                let ty = declarable(&fields.find(|field| field.name == *name)?.ty);
                let variable = self.names.fresh(&name.to_lowercase());
                self.steps.push(Step::Line(format!("{ty} {variable} = {}.{name};", holder(0))));
                return Some((variable, ty));
            }
            Form::Call if class.kind != ClassKind::Enum => {
                let (receiver, arguments) =
                    values.split_first().filter(|_| !is_used && used.result.is_some())?;
                format!("{receiver}.{name}({});", arguments.join(", "))
            }
            Form::Read | Form::Call => return Some(Default::default()),
        };
        self.steps.push(Step::Line(line));
        Some(Default::default())
    }

    /// A receiver whose variable is an `Object` needs the cast that the driver, or an unchecked
    /// conversion, made.
    fn receiver(&self, seen: &Seen, class: &str) -> Option<Operand> {
        let operand = self.operand(seen)?;
        let is_vague = operand.mutable_type.as_deref() == Some("java.lang.Object");
        Some(if is_vague {
            Operand { java: format!("(({class}) {})", operand.java), ..operand }
        } else {
            operand
        })
    }

    fn operand(&self, seen: &Seen) -> Option<Operand> {
        let java = seen.to_java(&self.variables)?;
        Some(match seen {
            Seen::Named { number } => Operand {
                java,
                mutable_type: self.types.get(*number).cloned(),
                ..Operand::default()
            },
            Seen::List { .. } => Operand {
                java: format!("new java.util.ArrayList<>({java})"),
                length: seen.size(),
                ..Operand::default()
            },
            Seen::Scalar { primitive, bits } => Operand {
                java,
                literal: Some(literal(*bits, *primitive)),
                integer: primitive.range().map(|_| *bits),
                ..Operand::default()
            },
            Seen::Null | Seen::Text { .. } | Seen::Constant { .. } => {
                Operand { literal: Some(java.clone()), java, ..Operand::default() }
            }
            _ => Operand { java, length: seen.size(), ..Operand::default() },
        })
    }
}
