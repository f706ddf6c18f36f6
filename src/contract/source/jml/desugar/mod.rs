//! Cuts the parsed clauses into the model's conjuncts, and adds the rules that JML implies without
//! any text, such as that a reference is not null. The syntax of each conjunct waits in [`Untyped`].

mod body;
mod class;
mod labels;
mod method;
mod nullness;
mod support;

use super::attach::Attached;
use super::comments::Layers;
use super::syntax::{Expr, ExprKind, Local};
use super::type_names::TypeNames;
use super::{Draft, Options, Untyped};
use crate::contract::model::{
    Body, Clause, ClauseIds, Conjunct, ConjunctId, Conjuncts, Contracts, Declaration, Modifier,
    Origin, Problem, Role, Scope,
};
use crate::java::{BinaryOp, FileId, Program, Span};
use crate::note::contract::{Misplaced, Unchecked};
use nullness::NullRules;
use std::collections::HashMap;
use std::mem::take;
use std::sync::Arc;

/// One generated method calls all the conjuncts of a clause, and the JVM limits a method's size.
/// In a longer conjunction, several operands count as one conjunct.
const MOST_CONJUNCTS: usize = 320;

pub fn desugar(
    program: &Program,
    layers: Vec<Layers>,
    mut attached: Attached,
    options: Options,
) -> (Contracts, Untyped) {
    let mut contracts = Contracts {
        conjuncts: Conjuncts::starting_at(options.first_conjunct),
        groups: take(&mut attached.groups),
        modifiers: model_modifiers(&attached).collect(),
        ..Contracts::default()
    };
    let (mut items, mut cases, mut code) =
        (take(&mut attached.items), take(&mut attached.cases), take(&mut attached.code));
    let (mut untyped, mut clauses) = (Untyped::default(), Clauses::default());
    let type_names = &TypeNames::of(program);
    let read = Reading { program, layers: &layers, attached: &attached, type_names, options };
    for class in 0..program.classes.len() {
        let scope = Scope { class, method: None, signature: Arc::default() };
        let file = program.classes[class].file;
        let mut maker = Maker {
            read,
            file,
            scope,
            contracts: &mut contracts,
            untyped: &mut untyped,
            clauses: &mut clauses,
        };
        class::add(&mut maker, items.remove(&class).unwrap_or_default());
        for id in program.methods_of(class) {
            let written = cases.remove(&id).unwrap_or((file, Vec::new()));
            method::add(&mut maker, id, written, code.remove(&id).unwrap_or_default());
        }
    }
    for (&id, draft) in &untyped.drafts {
        let conjunct = &mut contracts.conjuncts[id];
        conjunct.problem =
            conjunct.problem.take().or_else(|| support::first_problem(conjunct, draft));
    }
    for (file, span, problem) in read.strays() {
        contracts.strays.push((clauses.at(read, file, span, &mut contracts.clause_ids), problem));
    }
    (contracts, Untyped { layers, ..untyped })
}

fn model_modifiers(attached: &Attached) -> impl Iterator<Item = (Declaration, Modifier)> {
    attached.modifiers.iter().flat_map(|(&declaration, modifiers)| {
        let known = modifiers.iter().filter_map(|modifier| match &*modifier.word {
            "spec_public" | "spec_protected" => Some(Modifier::SpecPublic),
            "helper" => Some(Modifier::Helper),
            "skiprac" => Some(Modifier::SkipRac),
            "code_safe_math" => Some(Modifier::CodeSafeMath),
            "code_java_math" => Some(Modifier::CodeJavaMath),
            _ => None,
        });
        known.map(move |modifier| (declaration, modifier))
    })
}

/// What has been read so far.
#[derive(Clone, Copy)]
struct Reading<'a> {
    program: &'a Program,
    layers: &'a [Layers],
    attached: &'a Attached,
    type_names: &'a TypeNames<'a>,
    options: Options,
}

impl<'a> Reading<'a> {
    fn null_rules(self) -> NullRules<'a> {
        NullRules(self)
    }

    /// Whether the nearest `spec_..._math` modifier is `spec_java_math`.
    fn wraps(self, scope: &Scope) -> bool {
        let scopes = Declaration::scopes(self.program, scope.class, scope.method);
        let mut words = scopes.flat_map(|it| self.attached.modifiers_of(it)).map(|it| &*it.word);
        words.find(|it| it.starts_with("spec_") && it.ends_with("_math")) == Some("spec_java_math")
    }

    /// What belongs to no contract, and the modifiers that take something away from the checks.
    fn strays(self) -> Vec<(FileId, Span, Problem)> {
        let mut strays = self.attached.unchecked.clone();
        for (file, layers) in self.layers.iter().enumerate() {
            let stray = |&at| (file, Span::new(at, at), Problem::mistake(at, Misplaced::Marker));
            strays.extend(layers.near_misses.iter().map(stray));
        }
        for modifier in self.attached.modifiers.values().flatten() {
            let reason = match &*modifier.word {
                "code_bigint_math" => Unchecked::BigintMathInCode,
                "skiprac" => Unchecked::OnlyPreconditions,
                _ => continue,
            };
            strays.push((
                modifier.file,
                modifier.span,
                Problem::unsupported(modifier.span.start, reason),
            ));
        }
        strays
    }
}

/// The written clauses by their place. The parser gives the pieces of one clause apart, as it does
/// the variables of `old int a = 1, b = 2;`, and the `pure` of a class is met once for each method.
#[derive(Default)]
struct Clauses(HashMap<(FileId, Span), Clause>);

impl Clauses {
    fn at(&mut self, read: Reading<'_>, file: FileId, span: Span, ids: &mut ClauseIds) -> Clause {
        let new = || {
            let text = read.layers[file].quote(span).into();
            Clause { id: ids.fresh(), origin: Origin::Jml, file, span, place: None, text }
        };
        self.0.entry((file, span)).or_insert_with(new).clone()
    }
}

/// Adds conjuncts to the contracts, for the clauses of one file and one scope at a time.
struct Maker<'a> {
    read: Reading<'a>,
    file: FileId,
    scope: Scope,
    contracts: &'a mut Contracts,
    untyped: &'a mut Untyped,
    clauses: &'a mut Clauses,
}

impl Maker<'_> {
    fn next_id(&self) -> ConjunctId {
        self.contracts.conjuncts.next_id()
    }

    /// The conjuncts that have been added since [`Self::next_id`] was `first`.
    fn added_since(&self, first: ConjunctId) -> Vec<ConjunctId> {
        (first..self.next_id()).collect()
    }

    fn clause(&mut self, span: Span) -> Clause {
        self.clauses.at(self.read, self.file, span, &mut self.contracts.clause_ids)
    }

    fn add(&mut self, role: Role, clause: Span, body: Body) -> &mut Conjunct {
        let clause = self.clause(clause);
        self.contracts.conjuncts.add(clause, self.scope.clone(), role, body)
    }

    /// A conjunct for JML's rule against null, at the name of what it speaks of.
    fn non_null(&mut self, role: Role, name: Span) -> ConjunctId {
        let text =
            self.read.layers[self.file].code.get(name.start..name.end).unwrap_or_default().into();
        let id = self.contracts.clause_ids.fresh();
        let clause = Clause {
            id,
            origin: Origin::NonNullRule,
            file: self.file,
            span: name,
            place: None,
            text,
        };
        self.contracts.conjuncts.add(clause, self.scope.clone(), role, Body::Implied).id
    }

    fn unchecked(&mut self, role: Role, clause: Span, problem: Problem) -> ConjunctId {
        let conjunct = self.add(role, clause, Body::Unparsed);
        conjunct.problem = Some(problem);
        conjunct.id
    }

    /// One conjunct for a whole expression.
    fn single(&mut self, role: Role, clause: Span, expr: Expr) -> ConjunctId {
        let id = self.add(role, clause, Body::Pending).id;
        self.contracts.conjuncts[id].text = self.read.layers[self.file].quote(expr.span).into();
        let wraps = self.read.wraps(&self.scope);
        self.untyped.drafts.insert(id, Draft { expr, variable: None, wraps });
        id
    }

    /// The locations are None for `\everything`.
    fn frame(&mut self, role: Role, clause: Span, locations: Option<Expr>) -> ConjunctId {
        match locations {
            Some(locations) => self.single(role, clause, locations),
            None => self.add(role, clause, Body::Everything).id,
        }
    }

    /// One conjunct for each operand of the outermost `&&`.
    fn split(&mut self, role: &Role, clause: Span, expr: &Expr) -> Vec<ConjunctId> {
        let mut operands = expr.conjuncts();
        if operands.len() > MOST_CONJUNCTS {
            operands = vec![expr];
            while operands.len() <= MOST_CONJUNCTS / 2 {
                operands = operands.into_iter().flat_map(halves).collect();
            }
        }
        operands.into_iter().map(|it| self.single(role.clone(), clause, it.clone())).collect()
    }

    /// Gives conjuncts the variable that their clause declares.
    fn declare(&mut self, ids: &[ConjunctId], variable: Option<&Arc<Local>>) {
        for id in ids {
            self.untyped.drafts.entry(*id).and_modify(|draft| draft.variable = variable.cloned());
        }
    }

    fn refuse(&mut self, ids: impl IntoIterator<Item = ConjunctId>, reason: &Unchecked) {
        for id in ids {
            self.contracts.conjuncts[id].refuse(reason.clone());
        }
    }
}

/// The two sides of a conjunction; any other expression alone.
fn halves(expr: &Expr) -> Vec<&Expr> {
    if let ExprKind::Binary(BinaryOp::And, ..) = expr.kind { expr.children() } else { vec![expr] }
}
