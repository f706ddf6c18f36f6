//! Restates a conjunct as JUnit assertions on one call, in Java that a person would write. It gives
//! None for what a test cannot see, such as a ghost field or a private method.

mod claim;
mod definedness;
mod frame;
mod member;
mod number;
mod old;
mod other;
mod quantifier;

pub use member::{declarable, field_access};

use super::ast::{Expr, ExprKind, TypeName};
use super::contract::Case;
use super::keywords::Behavior;
use super::part::{Part, PartId, Role};
use super::typing::is_case;
use super::{Contracts, Types};
use crate::input::{Names, Operand};
use crate::java::{MethodId, Program, Span, TypedExpression};
use number::{Java, PRIMARY};
use std::collections::HashMap;

/// The call that a test makes.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub types: &'a Types,
    pub method: MethodId,
    pub receiver: Option<&'a str>,
    pub arguments: &'a [Operand],
    /// The variable for its result.
    pub result: &'a str,
    /// That of the test.
    pub package: &'a str,
}

pub struct Restated {
    /// Statements that return unless the conjunct's spec case applies. None if those cannot be
    /// written.
    pub guard: Option<Vec<String>>,
    pub before: Vec<String>,
    pub ending: Ending,
    pub after: Vec<String>,
}

/// How the call must end for the assertions to apply.
pub enum Ending {
    Returns,
    Either,
    /// It must throw this class. The variable is for the exception.
    MustThrow(String, Option<String>),
    MayThrow(String, String),
}

/// When an expression is evaluated, and which state it speaks of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Time {
    Entry,
    Exit,
    ExitLookingBack,
}

struct Restater<'a> {
    contracts: &'a Contracts,
    subject: Subject<'a>,
    /// The call of a pair that is not being spoken of, and whether that is the first.
    other: Option<(Subject<'a>, bool)>,
    part: &'a Part,
    names: &'a mut Names,
    time: Time,
    wraps: bool,
    locals: HashMap<Span, Java>,
    /// The variables that hold values from before the call, by their initialisers.
    saved: HashMap<String, Java>,
    before: Vec<String>,
}

impl Contracts {
    /// The conjuncts in which a method's own and inherited spec cases say how it ends.
    pub fn promises(&self, program: &Program, id: MethodId) -> Vec<usize> {
        let is_promise =
            |part: &Part| matches!(part.role, Role::Ensures | Role::Signals(_) | Role::MustThrow);
        self.parts_of(program, id).filter(|(_, part)| is_promise(part)).map(|(at, _)| at).collect()
    }

    /// The classes that a method's spec cases name in `signals` and `signals_only`.
    pub fn signalled(&self, program: &Program, id: MethodId) -> Vec<String> {
        let named = self.parts_of(program, id).flat_map(|(_, part)| match &part.role {
            Role::Thrown(types) => types.iter().map(|ty| qualified(program, part, ty)).collect(),
            _ => Vec::new(),
        });
        named.collect()
    }

    pub fn is_pure(&self, program: &Program, id: MethodId) -> bool {
        self.parts_of(program, id).any(|(_, part)| matches!(part.role, Role::Pure))
    }

    /// Whether a field is `spec_public` or `spec_protected`.
    pub fn exposes_field(&self, class: usize, index: usize) -> bool {
        self.exposed.contains(super::attach::Declaration::Field { class, index })
    }

    /// The change is the checker's account of a broken frame condition.
    pub fn restate(
        &self,
        site: usize,
        change: &str,
        subject: Subject<'_>,
        names: &mut Names,
    ) -> Option<Restated> {
        let id = site.checked_sub(self.first_site)?;
        let part = self.parts.get(id).filter(|part| part.problem.is_none())?;
        let program = subject.program;
        if part.scope.method.is_some_and(|own| !program.lineage(subject.method).any(|id| id == own))
        {
            return None;
        }
        let own_cases = part.scope.method.and_then(|own| self.by_method.get(&own));
        let path = own_cases.and_then(|own| path_to(&own.cases, id)).unwrap_or_default();
        let mut restater = Restater::new(self, subject, part, names, Time::Exit);
        let ending = restater.ending(id, &path)?;
        let after = restater.assertions(change)?;
        let before = restater.before;
        Some(Restated {
            guard: self.guard(&path, subject, &mut names.clone()),
            before,
            ending,
            after,
        })
    }

    fn guard(
        &self,
        path: &[&Case],
        subject: Subject<'_>,
        names: &mut Names,
    ) -> Option<Vec<String>> {
        let cases: Vec<_> = self.cases_of(subject.program, subject.method).collect();
        if matches!(cases[..], [only] if only.nested.is_empty()) {
            // The call is valid, so this one applies.
            return Some(Vec::new());
        }
        let mut lines = Vec::new();
        let entry = path.iter().flat_map(|case| &case.entry).map(|&id| &self.parts[id]);
        for part in entry.filter(|part| matches!(part.role, Role::Requires)) {
            let mut restater = Restater::new(self, subject, part, names, Time::Entry);
            let holds = restater.value(part.expr.as_ref().filter(|_| part.problem.is_none())?)?;
            lines.extend(restater.before);
            lines.push(format!("if (!({})) return;", holds.text));
        }
        Some(lines)
    }
}

/// The spec case that holds a part, after those around it.
fn path_to(cases: &[Case], id: PartId) -> Option<Vec<&Case>> {
    cases.iter().find_map(|case| {
        let conjuncts = case.ensures.iter().chain(case.signals.iter().map(|(_, all)| all));
        let is_own = conjuncts.chain([&case.assignable]).any(|parts| parts.contains(&id));
        let inner = if is_own { Vec::new() } else { path_to(&case.nested, id)? };
        Some([vec![case], inner].concat())
    })
}

/// A class as it is written in a contract, by the name that it has in any file.
fn qualified(program: &Program, part: &Part, ty: &TypeName) -> String {
    let (written, file) = (ty.nearest_java(), program.classes[part.scope.class].file);
    let root = written.split(['.', '<', '[']).next().unwrap_or(written);
    let mut near = program.classes_in(file).map(|class| program.classes[class].name.as_str());
    let imports = program.files[file].text.lines().filter_map(|line| {
        line.trim().strip_prefix("import ")?.split(';').next()?.split_whitespace().last()
    });
    let is_meant = |name: &&str| name.rsplit('.').next() == Some(root);
    let found = near.find(is_meant).or_else(|| imports.into_iter().find(is_meant));
    format!("{}{}", found.unwrap_or(root), &written[root.len()..])
}

impl<'a> Restater<'a> {
    fn new(
        contracts: &'a Contracts,
        subject: Subject<'a>,
        part: &'a Part,
        names: &'a mut Names,
        time: Time,
    ) -> Self {
        let wraps = contracts.wraps(subject.program, part.scope.class, part.scope.method);
        let (locals, saved, before) = Default::default();
        Self { contracts, subject, other: None, part, names, time, wraps, locals, saved, before }
    }

    fn ending(&mut self, id: PartId, path: &[&Case]) -> Option<Ending> {
        let only_class = |test: PartId| match &self.contracts.parts[test].role {
            Role::Thrown(types) if types.len() == 1 => {
                Some(qualified(self.subject.program, self.part, &types[0]))
            }
            _ => None,
        };
        Some(match &self.part.role {
            Role::Ensures | Role::NonNullResult { .. } | Role::Initially => Ending::Returns,
            Role::MustThrow => {
                let only = path.iter().flat_map(|case| &case.signals_only).next();
                let class = only.and_then(|&test| only_class(test));
                Ending::MustThrow(class.unwrap_or("java.lang.Throwable".to_owned()), None)
            }
            Role::Signals(variable) => {
                let (test, _) = path.last()?.signals.iter().find(|(_, all)| all.contains(&id))?;
                let class = only_class(*test)?;
                let is_used = |local: &&std::sync::Arc<super::ast::Local>| {
                    self.part.descendants().any(|expr| expr.as_local() == Some(local))
                };
                let used = variable.as_ref().filter(is_used);
                let name = self.names.fresh("thrown");
                self.locals.extend(used.map(|local| (local.span, Java::new(&name, PRIMARY))));
                if path[0].behavior == Some(Behavior::Exceptional) {
                    Ending::MustThrow(class, used.map(|_| name))
                } else {
                    Ending::MayThrow(class, name)
                }
            }
            _ => Ending::Either,
        })
    }

    fn assertions(&mut self, change: &str) -> Option<Vec<String>> {
        let part = self.part;
        let not_null = |java: &str| Some(vec![format!("assertNotNull({java});")]);
        match part.role {
            Role::MustThrow => Some(Vec::new()),
            Role::NonNullResult { level: 0 } => not_null(self.subject.result),
            Role::NonNullField { index, level: 0 } => {
                not_null(&self.field_of(part.scope.class, index, self.this())?.text)
            }
            Role::Assignable | Role::Pure => self.unchanged(change),
            Role::Ensures
            | Role::Signals(_)
            | Role::Invariant
            | Role::Constraint
            | Role::Initially => self.claims(part.expr.as_ref()?),
            _ => None,
        }
    }

    fn typed(&self, span: Span) -> Option<&'a TypedExpression> {
        self.subject.types.get(self.part.scope.file, span)
    }

    fn value(&mut self, expr: &'a Expr) -> Option<Java> {
        if matches!(self.other, Some((_, false))) && self.part.is_in_other(expr.span) {
            return self.in_second_call(expr);
        } else if self.time == Time::ExitLookingBack && !old::varies(expr) {
            return self.at_entry(expr, 0);
        }
        let ty = &self.typed(expr.span)?.ty;
        match &expr.kind {
            ExprKind::Integer(value, primitive) => Some(Java::integer(*value, *primitive)),
            ExprKind::Literal(text) => Some(Java::typed(text, PRIMARY, ty)),
            ExprKind::Result => Some(Java::typed(self.subject.result, PRIMARY, ty)),
            ExprKind::Name(name) => self.name(expr, None, name),
            ExprKind::Field(object, name) => self.name(expr, Some(object), name),
            ExprKind::Local(local) => self.local(local),
            ExprKind::Old(operand) => self.old(operand),
            ExprKind::Other(operand) => self.value(operand),
            ExprKind::Index(array, index) => self.element(expr, array, index, 0),
            ExprKind::Call { receiver, name, arguments } => {
                self.call(expr, receiver.as_deref(), name, arguments)
            }
            ExprKind::Unary(op, operand) => self.unary(expr, *op, operand, ty),
            ExprKind::Binary(op, left, right) => self.binary(expr, *op, left, right, ty),
            ExprKind::Conditional(test, then, otherwise) => {
                self.conditional(test, [then, otherwise], ty)
            }
            ExprKind::Cast(target, operand) if target.is_bigint() => self.value(operand),
            ExprKind::Cast(_, operand) => Some(self.value(operand)?.cast(ty)),
            ExprKind::InstanceOf(operand, class) => {
                let class = qualified(self.subject.program, self.part, class);
                let object = self.value(operand)?.within(PRIMARY);
                Some(Java::new(&format!("{object} instanceof {class}"), number::ORDER))
            }
            ExprKind::IsCase(selector, labels) => {
                let selector = self.value(selector)?.text;
                Some(Java::new(&format!("switch ({selector}{}", is_case(labels)), number::UNARY))
            }
            ExprKind::New(class, arguments) if class.around_lengths(1).is_none() => {
                let arguments = self.arguments(expr, arguments)?;
                Some(Java::new(&format!("new {}({arguments})", declarable(ty)), PRIMARY))
            }
            ExprKind::Quantified(quantified) => self.quantified(quantified, ty),
            ExprKind::Let(local, value, body) => {
                let value = self.value(value)?;
                self.locals.insert(local.span, value);
                self.value(body)
            }
            ExprKind::Arithmetic { wraps, operand } => {
                let outer = std::mem::replace(&mut self.wraps, *wraps);
                let value = self.value(operand);
                self.wraps = outer;
                value
            }
            ExprKind::Unmodified(locations) => self.unmodified(locations),
            _ => None,
        }
    }
}
