//! Changes the arguments of a call until its precondition may hold: each false comparison moves one
//! of its sides.

use super::Rules;
use super::evaluate::{Context, Datum, Evaluated, Evaluator, Stop};
use super::rules::Remedy;
use crate::formula::{Fold, Operator, Quantified, Relation, Term};
use crate::input::generate::{Generator, SHORT, bind};
use crate::input::model::scalar::{from_float, neighbour};
use crate::input::model::{Call, Input, Kind, Schema, Value};
use crate::random::Draw;

/// How often a spec case's conjuncts are gone through, since mending a later one may break an
/// earlier one.
const PASSES: usize = 3;

/// How many instances of quantifiers the repair of one input may evaluate.
const FUEL: usize = 4096;

/// One valid call in this many is repaired all the same, toward a spec case that may be rarer.
const OTHER_CASE_ODDS: usize = 8;

/// One plan in this many ignores the guards in the code. What a method does as it refuses its
/// arguments is to be checked too.
const UNGUARDED_ODDS: usize = 8;

#[derive(Default)]
pub struct Repairer {
    context: Context,
    /// The work of all repairs so far, in instances of quantifiers.
    pub turns_evaluated: usize,
}

impl Repairer {
    /// Repairs each call of an input toward one of its spec cases.
    pub fn repair(&mut self, generator: &mut Generator<'_>, input: &mut Input) {
        self.repair_changed(generator, input, &[]);
    }

    /// Like [`Self::repair`], but leaves alone the calls of a sequence that its parent has too, at the
    /// start or at the end.
    pub fn repair_changed(
        &mut self,
        generator: &mut Generator<'_>,
        input: &mut Input,
        parent: &[Call],
    ) {
        let (table, context) = (generator.table, &mut self.context);
        context.fuel = FUEL;
        let mut changed = &mut input.calls[..];
        if table.is_chained {
            let is_same =
                |(a, b): &(&Call, &Call)| (a.callable, &a.operands) == (b.callable, &b.operands);
            let first = changed.iter().zip(parent).take_while(is_same).count();
            let from_end = changed[first..].iter().rev().zip(parent.iter().rev());
            let end = changed.len() - from_end.take_while(is_same).count();
            changed = &mut changed[first..end];
        }
        for call in changed {
            // The precondition has the last word, since a call outside it is not made at all.
            let guards = table.guards_of(call).filter(|_| !generator.plan.one_in(UNGUARDED_ODDS));
            for rules in [guards, table.rules_of(call)].into_iter().flatten() {
                let (operands, cases) =
                    (&table.callables[call.callable].operands, rules.precondition.cases.len());
                if cases > 1
                    && !generator.plan.one_in(OTHER_CASE_ODDS)
                    && rules.may_admit(operands, call, context)
                {
                    continue;
                }
                let (first, case) = (rules.first_argument(call), generator.plan.below(cases));
                let (schemas, arguments) = (&operands[first..], &mut call.operands[first..]);
                Repair { generator, schemas, arguments, context, pass: 0, has_changed: false }
                    .case(rules, case);
            }
        }
        self.turns_evaluated += FUEL - context.fuel;
        if generator.needs_binding {
            bind(generator, input);
        }
    }

    /// Repairs loose arguments, for rules that have one spec case. New objects are left unbound.
    pub fn repair_arguments(
        &mut self,
        generator: &mut Generator<'_>,
        rules: &Rules,
        schemas: &[Schema],
        arguments: &mut [Value],
    ) {
        let context = &mut self.context;
        context.fuel = FUEL;
        Repair { generator, schemas, arguments, context, pass: 0, has_changed: false }
            .case(rules, 0);
        self.turns_evaluated += FUEL - context.fuel;
    }
}

/// The repair of one call's arguments for one spec case.
struct Repair<'r, 'g> {
    generator: &'r mut Generator<'g>,
    schemas: &'r [Schema],
    arguments: &'r mut [Value],
    context: &'r mut Context,
    pass: usize,
    has_changed: bool,
}

/// The argument, or the element of one, that a term names.
enum Lvalue<'p> {
    Value(&'p Schema, &'p mut Value),
    /// An element of an array or a string with that schema.
    Scalar(&'p Schema, &'p mut i64),
}

impl Repair<'_, '_> {
    fn case(&mut self, rules: &Rules, case: usize) {
        self.context.bound.resize(rules.precondition.bound_variables, 0);
        let remedies = &rules.remedies[case];
        for pass in 0..PASSES {
            (self.pass, self.has_changed) = (pass, false);
            for remedy in remedies {
                match remedy {
                    Remedy::Arrange(arrangement) => {
                        let index = arrangement.parameter;
                        self.has_changed |=
                            arrangement.impose(&self.schemas[index], &mut self.arguments[index]);
                    }
                    Remedy::Enforce(_, Some(quick)) if quick.is_met(self.arguments) => {}
                    // What cannot be evaluated is left to the checker.
                    Remedy::Enforce(term, _) => self.enforce(term, true).unwrap_or_default(),
                }
            }
            if !self.has_changed || remedies.len() == 1 {
                break;
            }
        }
    }

    fn evaluator(&mut self) -> Evaluator<'_, '_> {
        Evaluator::new(self.schemas, self.arguments, self.context)
    }

    /// Whether a condition is known not to have the wanted value.
    fn fails(&mut self, term: &Term, wanted: bool) -> bool {
        self.evaluator()
            .boolean(term)
            .map_or_else(|stop| stop == Stop::Undefined, |own| own != wanted)
    }

    /// Changes the arguments so that a condition gets the wanted value.
    fn enforce(&mut self, term: &Term, wanted: bool) -> Evaluated<()> {
        match term {
            Term::Compare(relation, left, right) => {
                if self.evaluator().compare_quickly(*relation, left, right) == Some(wanted) {
                    return Ok(());
                }
                self.relate(if wanted { *relation } else { relation.negated() }, left, right)
            }
            Term::Not(operand) => self.enforce(operand, !wanted),
            Term::All(operands) | Term::Any(operands) if matches!(term, Term::All(_)) == wanted => {
                operands.iter().try_for_each(|operand| self.enforce(operand, wanted))
            }
            Term::Quantified(all) if (all.fold == Fold::All) == wanted => {
                for value in self.evaluator().instances(all)? {
                    if self.enter(all, value)? {
                        self.enforce(&all.body, wanted)?;
                    }
                }
                Ok(())
            }
            _ if !self.fails(term, wanted) => Ok(()),
            // One operand is enough. The last is favoured, since it is the conclusion of an
            // implication.
            Term::All(operands) | Term::Any(operands) => {
                let last = operands.last().filter(|_| self.generator.rng.bool());
                let chosen = last.or_else(|| self.generator.rng.pick(operands));
                self.enforce(chosen.ok_or(Stop::Unknown)?, wanted)
            }
            Term::Quantified(any) => {
                self.enter_any(any)?;
                self.enforce(&any.body, wanted)
            }
            Term::Choose(test, then, otherwise) => {
                let chosen = if self.evaluator().boolean(test)? { then } else { otherwise };
                self.enforce(chosen, wanted)
            }
            Term::IsNull(object) => self.set_null(object, wanted),
            _ => self.store(term, |_| Some(wanted.into())),
        }
    }

    /// Sets a quantifier's variable. Tells whether the value passes the quantifier's guard.
    fn enter(&mut self, quantified: &Quantified, value: i64) -> Evaluated<bool> {
        self.context.burn()?;
        self.context.bound[quantified.variable] = value;
        let is_unguarded = matches!(&quantified.guard, Term::All(guards) if guards.is_empty());
        if is_unguarded { Ok(true) } else { self.evaluator().boolean(&quantified.guard) }
    }

    /// Sets a quantifier's variable to a random value, which must pass its guard.
    fn enter_any(&mut self, quantified: &Quantified) -> Evaluated<()> {
        let instances = Some(self.evaluator().instances(quantified)?).filter(|all| !all.is_empty());
        let value = self.generator.rng.i64(instances.ok_or(Stop::Unknown)?);
        self.enter(quantified, value)?.then_some(()).ok_or(Stop::Unknown)
    }

    /// Makes a comparison true, by moving one of its sides.
    fn relate(&mut self, relation: Relation, left: &Term, right: &Term) -> Evaluated<()> {
        let evaluator = &mut Evaluator::new(self.schemas, self.arguments, self.context);
        let mut operands = match (evaluator.datum(left)?, evaluator.datum(right)?) {
            (Datum::Integer(a), Datum::Integer(b)) if !relation.holds(&a, &b) => {
                Operands::Integers(a, b)
            }
            (Datum::Float(a, _), Datum::Float(b, _)) if !relation.holds(&a, &b) => {
                Operands::Floats(a, b)
            }
            (Datum::Boolean(a), Datum::Boolean(b)) if !relation.holds(&a, &b) => {
                return self.enforce(right, !b);
            }
            _ => return Ok(()),
        };
        // Conjuncts mostly go from left to right, so an earlier one has settled the left side.
        let moves_left = match stiffness(left).cmp(&stiffness(right)) {
            std::cmp::Ordering::Equal => self.pass > 0,
            order => order.is_lt(),
        };
        let mut sides = [(right, relation.mirrored()), (left, relation)];
        if moves_left {
            sides.reverse();
        } else {
            operands = operands.swapped();
        }
        self.shift(sides[0], operands).or_else(|_| self.shift(sides[1], operands.swapped()))
    }

    /// Moves a term, whose value is the first operand, into a relation with the second.
    fn shift(&mut self, (term, relation): (&Term, Relation), operands: Operands) -> Evaluated<()> {
        let is_upward =
            matches!(relation, Relation::Greater | Relation::AtLeast | Relation::NotEqual);
        let is_strict = !relation.holds(&0, &0);
        match operands {
            Operands::Integers(own, other) => {
                let sign = if is_upward { 1 } else { -1 };
                let limit = other.saturating_add(sign * i128::from(is_strict));
                // The value is mirrored at the limit, so that varied values stay varied: for `x <
                // 10`, 13 becomes 6 and not 9. It does not cross zero, where the other limit of a
                // range mostly is.
                let mut excess = own.abs_diff(limit).saturating_sub(1) as u64;
                if limit.signum() == -sign {
                    excess %= (limit.unsigned_abs() as u64).saturating_add(1);
                }
                let is_exact = relation == Relation::Equal || self.pass == PASSES - 1;
                let mirrored =
                    limit.saturating_add(sign * i128::from(if is_exact { 0 } else { excess }));
                self.assign(term, own, mirrored).or_else(|_| self.assign(term, own, limit))
            }
            Operands::Floats(own, other) => {
                let mirrored = Some(2.0 * other - own)
                    .filter(|new| self.pass == 0 && relation.holds(new, &other));
                self.store(term, |schema| {
                    let ty = schema.primitive().filter(|ty| ty.is_floating())?;
                    let limit = if is_strict { neighbour(other, ty, is_upward) } else { other };
                    Some(from_float(mirrored.unwrap_or(limit), ty))
                })
            }
        }
    }

    /// Changes an integer term from `own` to `new`, by undoing its arithmetic.
    fn assign(&mut self, term: &Term, own: i128, new: i128) -> Evaluated<()> {
        let step = new.checked_sub(own).ok_or(Stop::Unknown)?;
        match term {
            Term::Length(array) => self.resize(array, new),
            Term::Cast(_, operand) => self.step(operand, step),
            Term::Apply(operator, left, right) => {
                let moves_left = stiffness(left) <= stiffness(right);
                let (moved, other) = if moves_left { (left, right) } else { (right, left) };
                match operator {
                    Operator::Subtract if !moves_left => self.step(moved, -step),
                    Operator::Add | Operator::Subtract => self.step(moved, step),
                    Operator::Remainder if moves_left => self.step(moved, step),
                    Operator::Multiply => {
                        let factor = self.evaluator().integer(other)?;
                        self.step(moved, step.checked_div(factor).ok_or(Stop::Unknown)?)
                    }
                    _ => Err(Stop::Unknown),
                }
            }
            Term::Quantified(sum) if sum.fold == Fold::With(Operator::Add, 0) => {
                self.enter_any(sum)?;
                self.step(&sum.body, step)
            }
            _ => self.store(term, |schema| {
                let (least, most) = match &schema.kind {
                    Kind::Enum(constants) => (0, constants.len() as i64 - 1),
                    _ => schema.primitive()?.range()?,
                };
                i64::try_from(new).ok().filter(|new| (least..=most).contains(new))
            }),
        }
    }

    fn step(&mut self, term: &Term, step: i128) -> Evaluated<()> {
        let own = self.evaluator().integer(term)?;
        self.assign(term, own, own.checked_add(step).ok_or(Stop::Unknown)?)
    }

    /// Sets the scalar that a term names, if there is a value that fits its schema.
    fn store(&mut self, term: &Term, scalar: impl FnOnce(&Schema) -> Option<i64>) -> Evaluated<()> {
        self.change(term, |_, lvalue| match lvalue {
            Lvalue::Scalar(schema, own) | Lvalue::Value(schema, Value::Scalar(own)) => {
                scalar(schema).map(|new| *own = new)
            }
            Lvalue::Value(..) => None,
        })
    }

    fn resize(&mut self, array: &Term, length: i128) -> Evaluated<()> {
        self.change(array, |generator, lvalue| {
            let Lvalue::Value(schema, value) = lvalue else { return None };
            let length =
                usize::try_from(length).ok().filter(|&length| length <= generator.table.max_len)?;
            generator.resize(schema, value, length);
            Some(())
        })?;
        // Growth spends fuel, or the rows of a growing matrix could outgrow an input.
        self.context.fuel = self.context.fuel.saturating_sub(length as usize / 2);
        Ok(())
    }

    fn set_null(&mut self, object: &Term, is_null: bool) -> Evaluated<()> {
        self.change(object, |generator, lvalue| {
            let Lvalue::Value(schema, value) = lvalue else { return None };
            (schema.nullable && !schema.needs_call()).then(|| {
                *value = if is_null { Value::Null } else { generator.written_value(schema, SHORT) };
            })
        })
    }

    /// Changes the argument or the element that a term names.
    fn change(
        &mut self,
        term: &Term,
        change: impl FnOnce(&mut Generator<'_>, Lvalue<'_>) -> Option<()>,
    ) -> Evaluated<()> {
        let (mut indices, mut depth, mut root) = ([0; 4], 0, term);
        while let (Term::Element(array, index), Some(slot)) = (root, indices.get_mut(depth)) {
            *slot =
                usize::try_from(self.evaluator().integer(index)?).map_err(|_| Stop::Undefined)?;
            (root, depth) = (array, depth + 1);
        }
        let Term::Parameter(parameter) = *root else { return Err(Stop::Unknown) };
        let whole = Lvalue::Value(&self.schemas[parameter], &mut self.arguments[parameter]);
        let lvalue =
            indices[..depth].iter().rev().try_fold(whole, |lvalue, &index| lvalue.element(index));
        lvalue.and_then(|lvalue| change(self.generator, lvalue)).ok_or(Stop::Unknown)?;
        self.has_changed = true;
        Ok(())
    }
}

impl Lvalue<'_> {
    fn element(self, index: usize) -> Option<Self> {
        let Self::Value(schema, value) = self else { return None };
        match (&schema.kind, value) {
            (_, Value::Scalars(scalars)) => Some(Self::Scalar(schema, scalars.get_mut(index)?)),
            (Kind::Array(element), Value::Items(items)) => {
                Some(Self::Value(element, items.get_mut(index)?))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Operands {
    Integers(i128, i128),
    Floats(f64, f64),
}

impl Operands {
    fn swapped(self) -> Self {
        match self {
            Self::Integers(a, b) => Self::Integers(b, a),
            Self::Floats(a, b) => Self::Floats(b, a),
        }
    }
}

/// How many other conjuncts a change of a term is likely to break. An element under a quantifier
/// breaks the fewest, and a length breaks more than a parameter.
fn stiffness(term: &Term) -> u8 {
    match term {
        Term::Element(_, index) if matches!(**index, Term::Integer(_)) => 1,
        Term::Element(..) => 0,
        Term::Parameter(_) => 1,
        Term::Length(array) => stiffness(array).saturating_mul(2),
        Term::Cast(_, operand) => stiffness(operand),
        Term::Apply(_, left, right) => stiffness(left).min(stiffness(right)).saturating_add(2),
        Term::Quantified(_) => 4,
        _ => u8::MAX / 2,
    }
}
