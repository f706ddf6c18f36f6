//! Formulas as SMT-LIB. Whatever cannot be translated becomes a condition that Z3 may choose, so a
//! model may be wrong, but a proof that there is none is not.

use super::arguments::{Arguments, Question, Symbol};
use super::numbers::Integer;
use super::script::{FALSE, Script, TRUE, Truth};
use crate::formula::{Fold, Operator, Quantified, Relation, Term};
use crate::input::Schema;
use crate::java::Primitive;
use std::collections::HashMap;

/// What must hold for a term to have the value that it was given.
#[derive(Clone)]
pub struct Provisos {
    /// No index is out of bounds, no divisor zero, and nothing null that is used.
    pub is_defined: Truth,
    /// No index, quantifier or loop goes further than was unrolled.
    pub is_within_reach: Truth,
}

const NO_PROVISO: Provisos = Provisos { is_defined: TRUE, is_within_reach: TRUE };

pub struct Translator<'s> {
    pub script: Script,
    pub arguments: Arguments<'s>,
    schemas: &'s [Schema],
    /// How many elements, instances and turns are unrolled, where their number is not known.
    pub(super) reach: usize,
    pub(super) provisos: Provisos,
    pub(super) locals: Vec<Option<Symbol<'s>>>,
    bound: HashMap<usize, Integer>,
}

impl<'s> Translator<'s> {
    pub fn new(schemas: &'s [Schema], reach: usize) -> Self {
        Self {
            script: Script::default(),
            arguments: Arguments::default(),
            schemas,
            reach,
            provisos: NO_PROVISO,
            locals: Vec::new(),
            bound: HashMap::new(),
        }
    }

    /// Whether a conjunct holds, and whether that answer is exact.
    pub fn conjunct(&mut self, term: &Term) -> (Truth, Truth) {
        let (holds, provisos) = self.apart(|own| own.condition(term));
        (self.script.and(&provisos.is_defined, &holds), provisos.is_within_reach)
    }

    /// Translates something, and gives its provisos without adding them to the current ones.
    fn apart<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> (T, Provisos) {
        let outer = std::mem::replace(&mut self.provisos, NO_PROVISO);
        (translate(self), std::mem::replace(&mut self.provisos, outer))
    }

    /// Translates something that is only evaluated under a condition.
    pub(super) fn when<T>(
        &mut self,
        is_reached: &Truth,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (result, provisos) = self.apart(translate);
        let is_defined = self.script.implies(is_reached, &provisos.is_defined);
        self.need(&is_defined);
        let is_within_reach = self.script.implies(is_reached, &provisos.is_within_reach);
        self.bound_by(&is_within_reach);
        result
    }

    fn need(&mut self, is_defined: &Truth) {
        self.provisos.is_defined = self.script.and(&self.provisos.is_defined, is_defined);
    }

    pub(super) fn bound_by(&mut self, is_within_reach: &Truth) {
        self.provisos.is_within_reach =
            self.script.and(&self.provisos.is_within_reach, is_within_reach);
    }

    pub(super) fn condition(&mut self, term: &Term) -> Truth {
        let before = self.provisos.clone();
        if let Some(Symbol::Truth(holds)) = self.scalar(term) {
            return holds;
        }
        self.provisos = before;
        self.script.any_truth()
    }

    fn integer(&mut self, term: &Term) -> Option<Integer> {
        if let Symbol::Integer(value) = self.scalar(term)? { Some(value) } else { None }
    }

    /// A number or a condition. If the term names a place, this reads the value there.
    pub(super) fn scalar(&mut self, term: &Term) -> Option<Symbol<'s>> {
        match self.symbol(term)? {
            place @ (Symbol::Place(..) | Symbol::Either(_)) => self.read(&place, Question::Scalar),
            scalar => Some(scalar),
        }
    }

    /// Asks something of a place that must not be null.
    fn read(&mut self, place: &Symbol<'s>, question: Question) -> Option<Symbol<'s>> {
        if let Symbol::Truth(is_null) = self.ask(place, Question::IsNull)? {
            let is_there = self.script.not(&is_null);
            self.need(&is_there);
        }
        self.ask(place, question)
    }

    fn ask(&mut self, place: &Symbol<'s>, question: Question) -> Option<Symbol<'s>> {
        self.script.count_a_turn();
        match place {
            _ if self.script.is_too_long() => None,
            Symbol::Place(name, schema) => {
                self.arguments.ask(&mut self.script, name, schema, question)
            }
            Symbol::Either(choice) => {
                let (then, otherwise) =
                    (self.ask(&choice.1, question)?, self.ask(&choice.2, question)?);
                self.choose(&choice.0, then, otherwise)
            }
            _ => None,
        }
    }

    pub(super) fn choose(
        &mut self,
        test: &Truth,
        then: Symbol<'s>,
        otherwise: Symbol<'s>,
    ) -> Option<Symbol<'s>> {
        Some(match (test, &then, &otherwise) {
            (Truth::Known(holds), ..) => {
                if *holds {
                    then
                } else {
                    otherwise
                }
            }
            (_, Symbol::Truth(a), Symbol::Truth(b)) => {
                Symbol::Truth(self.script.either(test, a, b))
            }
            (_, Symbol::Integer(a), Symbol::Integer(b)) => {
                Symbol::Integer(self.script.choose(test, a, b))
            }
            (_, Symbol::Float(a), Symbol::Float(b)) => {
                Symbol::Float(self.script.choose_float(test, a, b))
            }
            (_, Symbol::Place(a, _), Symbol::Place(b, _)) if a == b => then,
            (_, Symbol::Place(..) | Symbol::Either(_), Symbol::Place(..) | Symbol::Either(_)) => {
                Symbol::Either((test.clone(), then, otherwise).into())
            }
            _ => return None,
        })
    }

    pub(super) fn symbol(&mut self, term: &Term) -> Option<Symbol<'s>> {
        Some(match term {
            Term::Integer(value) => Symbol::Integer(Integer::Known(*value)),
            Term::Float(value, ty) => Symbol::Float(self.script.float_constant(*value, *ty)),
            Term::Boolean(value) => Symbol::Truth(Truth::Known(*value)),
            Term::Parameter(index) => {
                let (place, schema) =
                    (Arguments::parameter(*index, &self.schemas[*index]), &self.schemas[*index]);
                return if schema.is_primitive() {
                    self.ask(&place, Question::Scalar)
                } else {
                    Some(place)
                };
            }
            Term::Bound(variable) => Symbol::Integer(self.bound.get(variable)?.clone()),
            Term::Local(index) => self.locals[*index].clone()?,
            Term::IsNull(object) => {
                let place = self.symbol(object)?;
                self.ask(&place, Question::IsNull)?
            }
            Term::Length(array) => {
                let place = self.symbol(array)?;
                self.read(&place, Question::Length)?
            }
            Term::Element(array, index) => self.element(array, index)?,
            Term::Not(operand) => {
                let holds = self.condition(operand);
                Symbol::Truth(self.script.not(&holds))
            }
            Term::All(operands) => Symbol::Truth(self.none_is(false, operands)),
            Term::Any(operands) => {
                let none = self.none_is(true, operands);
                Symbol::Truth(self.script.not(&none))
            }
            Term::Compare(relation, left, right) => {
                Symbol::Truth(self.compare(*relation, left, right)?)
            }
            Term::Apply(operator, left, right) => self.apply(*operator, left, right)?,
            Term::Cast(target, operand) => self.cast(*target, operand)?,
            Term::Choose(test, then, otherwise) => {
                let holds = self.condition(test);
                let fails = self.script.not(&holds);
                let then = self.when(&holds, |own| own.scalar(then))?;
                let otherwise = self.when(&fails, |own| own.scalar(otherwise))?;
                self.choose(&holds, then, otherwise)?
            }
            Term::Quantified(quantified) => self.quantified(quantified)?,
            Term::Call(function, arguments) => self.call(function, arguments)?,
            Term::Unknown => return None,
        })
    }

    /// Whether no operand has the deciding value. Each is evaluated only if none before it had.
    fn none_is(&mut self, deciding: bool, operands: &[Term]) -> Truth {
        operands.iter().fold(TRUE, |so_far, operand| {
            let holds = self.when(&so_far, |own| own.condition(operand));
            let goes_on = if deciding { self.script.not(&holds) } else { holds };
            self.script.and(&so_far, &goes_on)
        })
    }

    fn element(&mut self, array: &Term, index: &Term) -> Option<Symbol<'s>> {
        let (array, index) = (self.symbol(array)?, self.integer(index)?);
        let Symbol::Integer(length) = self.read(&array, Question::Length)? else { return None };
        let is_after_start = self.script.compare(Relation::AtLeast, &index, &Integer::Known(0));
        let is_before_end = self.script.compare(Relation::Less, &index, &length);
        let is_inside = self.script.and(&is_after_start, &is_before_end);
        self.need(&is_inside);
        if let Integer::Known(at) = index {
            return self.ask(&array, Question::Element(usize::try_from(at).unwrap_or(0)));
        }
        let is_near =
            self.script.compare(Relation::Less, &index, &Integer::Known(self.reach as i128));
        let is_within_reach = self.script.implies(&is_inside, &is_near);
        self.bound_by(&is_within_reach);
        let first = self.ask(&array, Question::Element(0))?;
        (1..self.reach).try_fold(first, |earlier, at| {
            let is_here = self.script.compare(Relation::Equal, &index, &Integer::Known(at as i128));
            let here = self.ask(&array, Question::Element(at))?;
            self.choose(&is_here, here, earlier)
        })
    }

    fn compare(&mut self, relation: Relation, left: &Term, right: &Term) -> Option<Truth> {
        Some(match (self.scalar(left)?, self.scalar(right)?) {
            (Symbol::Integer(a), Symbol::Integer(b)) => self.script.compare(relation, &a, &b),
            (Symbol::Float(a), Symbol::Float(b)) => self.script.compare_floats(relation, &a, &b),
            (Symbol::Truth(a), Symbol::Truth(b)) => {
                let not_b = self.script.not(&b);
                let (then, otherwise) =
                    if relation == Relation::Equal { (b, not_b) } else { (not_b, b) };
                self.script.either(&a, &then, &otherwise)
            }
            _ => return None,
        })
    }

    fn apply(&mut self, operator: Operator, left: &Term, right: &Term) -> Option<Symbol<'s>> {
        match (self.scalar(left)?, self.scalar(right)?) {
            (Symbol::Integer(a), Symbol::Integer(b)) => {
                if matches!(operator, Operator::Divide | Operator::Remainder) {
                    let is_defined =
                        self.script.compare(Relation::NotEqual, &b, &Integer::Known(0));
                    self.need(&is_defined);
                }
                self.script.apply(operator, &a, &b).map(Symbol::Integer)
            }
            (Symbol::Float(a), Symbol::Float(b)) => {
                self.script.apply_to_floats(operator, &a, &b).map(Symbol::Float)
            }
            _ => None,
        }
    }

    fn cast(&mut self, target: Primitive, operand: &Term) -> Option<Symbol<'s>> {
        Some(match (self.scalar(operand)?, target.is_floating()) {
            (Symbol::Integer(value), false) => Symbol::Integer(self.script.wrap(&value, target)),
            (Symbol::Integer(value), true) => {
                Symbol::Float(self.script.float_of_integer(&value, target))
            }
            (Symbol::Float(value), false) => {
                Symbol::Integer(self.script.integer_of_float(&value, target))
            }
            (Symbol::Float(value), true) => Symbol::Float(self.script.round(&value.0, target)),
            _ => return None,
        })
    }

    /// The values of a quantifier's variable, each with whether it lies between the ends. None if an
    /// end is unknown.
    fn instances(&mut self, quantified: &Quantified) -> Option<Vec<(Integer, Truth)>> {
        let (ends, provisos) =
            self.apart(|own| own.integer(&quantified.first).zip(own.integer(&quantified.last)));
        let (first, last) = ends?;
        // The checker may make do with some of the limits, so an undefined one decides nothing.
        let is_exact = self.script.and(&provisos.is_defined, &provisos.is_within_reach);
        self.bound_by(&is_exact);
        let reach = self.reach as i128;
        let count = match (&first, &last) {
            (Integer::Known(first), Integer::Known(last)) if last - first < 16 * reach => {
                last - first + 1
            }
            _ => reach,
        };
        let mut instance = |offset| {
            let value = self.script.apply(Operator::Add, &first, &Integer::Known(offset))?;
            Some((value.clone(), self.script.compare(Relation::AtMost, &value, &last)))
        };
        let (instances, (_, has_more)) =
            ((0..count).map(&mut instance).collect(), instance(count.max(0))?);
        let has_no_more = self.script.not(&has_more);
        self.bound_by(&has_no_more);
        instances
    }

    fn quantified(&mut self, quantified: &Quantified) -> Option<Symbol<'s>> {
        let (mut total, mut is_decided, mut are_all_defined) = (Vec::new(), FALSE, TRUE);
        for (value, is_inside) in self.instances(quantified)? {
            self.script.count_a_turn();
            self.bound.insert(quantified.variable, value);
            let (instance, provisos) = self.apart(|own| {
                let passes = own.when(&is_inside, |own| own.condition(&quantified.guard));
                let counts = own.script.and(&is_inside, &passes);
                let body = own.when(&counts, |own| match quantified.fold {
                    Fold::With(..) => own.scalar(&quantified.body),
                    _ => Some(Symbol::Truth(own.condition(&quantified.body))),
                });
                body.filter(|_| !own.script.is_too_long()).map(|body| (counts, body))
            });
            self.bound_by(&provisos.is_within_reach);
            are_all_defined = self.script.and(&are_all_defined, &provisos.is_defined);
            match (instance?, quantified.fold) {
                ((counts, Symbol::Integer(next)), Fold::With(_, start)) => {
                    total.push(self.script.choose(&counts, &next, &Integer::Known(start)));
                }
                ((counts, Symbol::Truth(holds)), fold) => {
                    let decides = if fold == Fold::Any { holds } else { self.script.not(&holds) };
                    let counts = self.script.and(&counts, &provisos.is_defined);
                    let decides = self.script.and(&counts, &decides);
                    is_decided = self.script.or(&is_decided, &decides);
                }
                _ => return None,
            }
        }
        // An undefined instance does no harm where another decides the whole.
        let is_defined = self.script.or(&is_decided, &are_all_defined);
        self.need(&is_defined);
        match quantified.fold {
            Fold::Any => Some(Symbol::Truth(is_decided)),
            Fold::All => Some(Symbol::Truth(self.script.not(&is_decided))),
            Fold::With(operator, start) => self.fold(operator, start, &total).map(Symbol::Integer),
        }
    }

    /// Combines the terms in a balanced tree, since each level of a sum takes one more bit.
    fn fold(&mut self, operator: Operator, start: i128, terms: &[Integer]) -> Option<Integer> {
        match terms {
            [] => Some(Integer::Known(start)),
            [only] => Some(only.clone()),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) =
                    (self.fold(operator, start, left)?, self.fold(operator, start, right)?);
                self.script.apply(operator, &left, &right)
            }
        }
    }
}
