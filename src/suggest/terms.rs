//! The expressions over a method's parameters and visible state that a clause may speak of.

use crate::contract::Contracts;
use crate::java::{Method, MethodId, Primitive, Program, Shape, Type};
use crate::observe::{Measure, Reading};

/// Parameters come first, so only the state of a large class is cut off.
const MOST_TERMS: usize = 64;

pub struct Term {
    pub reading: Reading,
    /// With a range, it speaks of one element.
    pub java: String,
    pub sort: Sort,
    /// The variable and the range of the quantifier around it, as in `int i; 0 <= i && i < a.length`.
    pub range: Option<String>,
    /// The earlier terms that must be at least 1 for this one to have a value.
    pub guards: Vec<usize>,
    /// How far-fetched it is.
    pub cost: u32,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Sort {
    Number(Primitive),
    Boolean,
    /// Whether it is not null.
    Presence,
    /// The constants of an enum, as Java, in their order.
    Constant(Vec<String>),
}

/// A value that terms are made of.
#[derive(Clone)]
struct Source {
    operand: Option<usize>,
    members: Vec<String>,
    java: String,
    guards: Vec<usize>,
    cost: u32,
}

struct Collector<'a> {
    program: &'a Program,
    contracts: &'a Contracts,
    method: MethodId,
    /// The name of a quantifier's variable.
    index: String,
    terms: Vec<Term>,
}

/// `operands` is their number, with the receiver or the outer object.
pub fn of(program: &Program, contracts: &Contracts, id: MethodId, operands: usize) -> Vec<Term> {
    let method = program.method(id);
    let is_free = |name: &String| {
        method.parameters.iter().chain(&program.classes[id.class].fields).all(|it| it.name != *name)
    };
    let mut names = ["i", "j", "k"]
        .map(str::to_owned)
        .into_iter()
        .chain((0..).map(|number| format!("i{number}")));
    let index = names.find(is_free).unwrap_or_default();
    let mut all = Collector { program, contracts, method: id, index, terms: Vec::new() };
    let source = |operand, java: &str| Source {
        operand,
        members: Vec::new(),
        java: java.to_owned(),
        guards: Vec::new(),
        cost: 0,
    };
    let mut objects = Vec::new();
    for (operand, parameter) in (operands - method.parameters.len()..).zip(&method.parameters) {
        let present = all.add_value(source(Some(operand), &parameter.name), &parameter.ty);
        objects.extend(
            program
                .class_of(&parameter.ty.generic)
                .filter(|&it| !program.is_library(it))
                .map(|class| (present, class)),
        );
    }
    if !method.is_static() && !method.is_constructor() {
        all.add_members(&source(Some(0), ""), id.class);
    }
    all.add_members(&source(None, ""), id.class);
    for (object, class) in objects {
        all.add_members(&object, class);
    }
    all.terms.truncate(MOST_TERMS);
    all.terms
}

impl Source {
    fn then(&self, member: &str, java: String) -> Self {
        let members = [&self.members[..], &[member.to_owned()]].concat();
        Self { members, java, cost: self.cost + 1, ..self.clone() }
    }
}

impl Collector<'_> {
    fn add(
        &mut self,
        source: &Source,
        measure: Measure,
        java: String,
        sort: Sort,
        range: Option<&String>,
    ) -> usize {
        let Source { operand, members, guards, cost, .. } = source.clone();
        let cost = cost + 2 * u32::from(range.is_some());
        self.terms.push(Term {
            reading: Reading { operand, members, measure },
            java,
            sort,
            range: range.cloned(),
            guards,
            cost,
        });
        self.terms.len() - 1
    }

    /// Gives the source with the guard that it is not null.
    fn add_value(&mut self, mut source: Source, ty: &Type) -> Source {
        let java = source.java.clone();
        if !matches!(ty.shape, Shape::Primitive { .. }) {
            let present = self.add(&source, Measure::Presence, java.clone(), Sort::Presence, None);
            source.guards.push(present);
        }
        let is_a = |name| self.program.view_as(&ty.generic, name).is_some();
        let (length, element) = match &ty.shape {
            Shape::Array { element } => {
                (".length", Some((format!("{java}[{}]", self.index), element.shape.clone())))
            }
            Shape::String => (
                ".length()",
                Some((
                    format!("{java}.charAt({})", self.index),
                    Shape::Primitive { primitive: Primitive::Char },
                )),
            ),
            Shape::Object if is_a("java.util.List") => {
                (".size()", Some((format!("{java}.get({})", self.index), Shape::Object)))
            }
            Shape::Object if is_a("java.util.Collection") || is_a("java.util.Map") => {
                (".size()", None)
            }
            shape => {
                if let Some(sort) = sort_of(shape, &ty.text) {
                    self.add(&source, Measure::Value, java, sort, None);
                }
                return source;
            }
        };
        let length = format!("{java}{length}");
        let range = format!("int {0}; 0 <= {0} && {0} < {length}", self.index);
        let counted =
            self.add(&source, Measure::Length, length, Sort::Number(Primitive::Int), None);
        if let Some((element, shape)) = element {
            self.add_elements(source.clone(), (element, &shape), &range, counted);
        }
        source
    }

    fn add_elements(
        &mut self,
        mut all: Source,
        (element, shape): (String, &Shape),
        range: &String,
        length: usize,
    ) {
        if !matches!(shape, Shape::Primitive { .. }) {
            let present = self.add(
                &all,
                Measure::LeastPresence,
                element.clone(),
                Sort::Presence,
                Some(range),
            );
            all.guards.push(present);
        }
        let (measures, suffix, primitive) = match shape {
            Shape::Array { .. } => {
                (&[Measure::LeastLength, Measure::GreatestLength][..], ".length", Primitive::Int)
            }
            Shape::String => {
                (&[Measure::LeastLength, Measure::GreatestLength][..], ".length()", Primitive::Int)
            }
            Shape::Primitive { primitive } | Shape::Boxed { primitive }
                if *primitive != Primitive::Boolean =>
            {
                (
                    &[Measure::LeastValue, Measure::GreatestValue, Measure::LeastMagnitude][..],
                    "",
                    *primitive,
                )
            }
            _ => return,
        };
        for &measure in measures {
            self.add(
                &all,
                measure,
                format!("{element}{suffix}"),
                Sort::Number(primitive),
                Some(range),
            );
        }
        if !suffix.is_empty() {
            let mut first = all.then("[0]", format!("{}[0]", all.java));
            first.guards.push(length);
            self.add(
                &first,
                Measure::Length,
                format!("{}{suffix}", first.java),
                Sort::Number(Primitive::Int),
                None,
            );
        }
    }

    /// The fields that a client of the contract can see, and the methods that only tell of the state.
    fn add_members(&mut self, object: &Source, class: usize) {
        let (program, is_static) = (self.program, object.operand.is_none());
        let is_parameter =
            |name: &str| program.method(self.method).parameters.iter().any(|it| it.name == name);
        let own = if is_static { program.classes[class].simple_name() } else { "this" };
        let mut members = Vec::new();
        for owner in program.with_supertypes(class).take(if is_static { 1 } else { usize::MAX }) {
            for (index, field) in program.classes[owner].fields.iter().enumerate() {
                let has = |word| field.modifiers.has(word);
                let is_constant = is_static
                    && has("final")
                    && matches!(
                        field.ty.shape,
                        Shape::Primitive { .. } | Shape::String | Shape::Enum { .. }
                    );
                if has("static") == is_static
                    && !is_constant
                    && (!has("private") || self.contracts.exposes_field(owner, index))
                {
                    members.push((field.name.clone(), &field.ty));
                }
            }
            for id in program.methods_of(owner).filter(|&id| id != self.method && self.is_query(id))
            {
                let method = program.method(id);
                members.extend(
                    (method.is_static() == is_static)
                        .then(|| (format!("{}()", method.name), &method.result)),
                );
            }
        }
        let named = members.into_iter().map(|(member, ty)| {
            let java = match &*object.java {
                "" if is_parameter(&member) => format!("{own}.{member}"),
                "" => member.clone(),
                whose => format!("{whose}.{member}"),
            };
            let source = object.then(&member, java);
            (Source { cost: source.cost + u32::from(member.ends_with(')')), ..source }, ty)
        });
        for (source, ty) in named.collect::<Vec<_>>() {
            self.add_value(source, ty);
        }
    }

    /// Whether a clause may call a method: it is pure, or a getter that only returns an expression.
    fn is_query(&self, id: MethodId) -> bool {
        let (program, method) = (self.program, self.program.method(id));
        let Method { parameters, result, body, .. } = method;
        let text = body.map_or("", |it| it.of(&program.file_of(id.class).text));
        let mut code = text.trim_start_matches('{').trim_start().to_owned();
        for harmless in ["==", "!=", "<=", ">=", ".size()", ".length()", ".isEmpty()"] {
            code = code.replace(harmless, "");
        }
        let is_getter = code.starts_with("return")
            && !["(", "=", "++", "--", "[", "/", "%"].iter().any(|it| code.contains(it));
        let is_pure =
            self.contracts.is_pure(program, id) && self.contracts.accepts_every_call(program, id);
        parameters.is_empty()
            && !method.is_private()
            && !method.is_constructor()
            && result.shape != Shape::Void
            && (is_getter || is_pure)
    }
}

fn sort_of(shape: &Shape, type_name: &str) -> Option<Sort> {
    match shape {
        Shape::Primitive { primitive: Primitive::Boolean }
        | Shape::Boxed { primitive: Primitive::Boolean } => Some(Sort::Boolean),
        Shape::Primitive { primitive } | Shape::Boxed { primitive } => {
            Some(Sort::Number(*primitive))
        }
        Shape::Enum { constants } => {
            Some(Sort::Constant(constants.iter().map(|it| format!("{type_name}.{it}")).collect()))
        }
        _ => None,
    }
}
