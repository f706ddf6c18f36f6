//! Evaluates a formula on the arguments of a call.

use crate::formula::{
    Conjunct, Fold, Function, Operator, Quantified, Relation, Statement, Term, wrapped,
};
use crate::input::model::scalar::{from_float, to_float};
use crate::input::model::{Kind, Schema, Value};
use crate::java::Primitive;

/// The value of a term.
#[derive(Clone, Copy)]
pub enum Datum<'v> {
    Integer(i128),
    Float(f64, Primitive),
    Boolean(bool),
    /// An array, a string, an object or null.
    Reference(&'v Schema, &'v Value),
}

/// Why a term has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The checker would find the term undefined too, as for an index out of bounds.
    Undefined,
    /// The term reads something that only a run knows, or the fuel is used up.
    Unknown,
}

pub type Evaluated<T> = Result<T, Stop>;

/// The state that lasts from one evaluation to the next.
#[derive(Default)]
pub struct Context {
    /// The values of the quantifiers' variables.
    pub bound: Vec<i64>,
    /// How many more turns all loops and quantifiers may take.
    pub fuel: usize,
}

pub struct Evaluator<'v, 'c> {
    schemas: &'v [Schema],
    arguments: &'v [Value],
    context: &'c mut Context,
    locals: Vec<Datum<'v>>,
}

impl Context {
    /// Spends the fuel for one turn of a loop or a quantifier.
    pub fn burn(&mut self) -> Evaluated<()> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::Unknown)?;
        Ok(())
    }
}

impl<'v, 'c> Evaluator<'v, 'c> {
    pub fn new(schemas: &'v [Schema], arguments: &'v [Value], context: &'c mut Context) -> Self {
        Self { schemas, arguments, context, locals: Vec::new() }
    }

    /// False if the checker is sure to reject the call under this spec case.
    pub fn may_hold(&mut self, case: &[Conjunct]) -> bool {
        case.iter()
            .all(|conjunct| matches!(self.boolean(&conjunct.term), Ok(true) | Err(Stop::Unknown)))
    }

    pub fn integer(&mut self, term: &Term) -> Evaluated<i128> {
        match self
            .quickly(term)
            .map_or_else(|| self.datum(term), |value| Ok(Datum::Integer(value.into())))?
        {
            Datum::Integer(value) => Ok(value),
            other => Err(unfit(other)),
        }
    }

    /// Whether a comparison holds, if its operands are plain integers.
    #[inline]
    pub fn compare_quickly(&self, relation: Relation, left: &Term, right: &Term) -> Option<bool> {
        Some(relation.holds(&self.quickly(left)?, &self.quickly(right)?))
    }

    /// The value of a plain integer term, and None for any other. Most terms are such, and take a
    /// tenth of the time this way.
    #[inline]
    fn quickly(&self, term: &Term) -> Option<i64> {
        match term {
            Term::Integer(value) => i64::try_from(*value).ok(),
            Term::Bound(variable) => Some(self.context.bound[*variable]),
            _ => self.compute_quickly(term),
        }
    }

    fn compute_quickly(&self, term: &Term) -> Option<i64> {
        let is_integer = |schema: &Schema| schema.primitive().is_none_or(|ty| ty.range().is_some());
        match term {
            Term::Length(array) => Some(self.argument(array)?.1.length()? as i64),
            Term::Element(array, index)
                if let (schema, Value::Scalars(all)) = self.argument(array)? =>
            {
                all.get(self.quickly(index)? as usize).copied().filter(|_| is_integer(schema))
            }
            Term::Apply(operator, left, right) => {
                let (a, b) = (self.quickly(left)?, self.quickly(right)?);
                i64::try_from(operator.on_integers(a.into(), b.into())?).ok()
            }
            _ => match self.argument(term)? {
                (schema, Value::Scalar(value)) if is_integer(schema) => Some(*value),
                _ => None,
            },
        }
    }

    /// The argument that a term names, or the element of one.
    #[inline]
    fn argument(&self, term: &Term) -> Option<(&'v Schema, &'v Value)> {
        match term {
            Term::Parameter(index) => Some((&self.schemas[*index], &self.arguments[*index])),
            Term::Element(array, index) => match self.argument(array)? {
                (Schema { kind: Kind::Array(element), .. }, Value::Items(items)) => {
                    Some((element, items.get(self.quickly(index)? as usize)?))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn boolean(&mut self, term: &Term) -> Evaluated<bool> {
        match term {
            Term::Not(operand) => Ok(!self.boolean(operand)?),
            Term::All(operands) => self.none_is(false, operands),
            Term::Any(operands) => Ok(!self.none_is(true, operands)?),
            Term::Compare(relation, left, right)
                if let Some(holds) = self.compare_quickly(*relation, left, right) =>
            {
                Ok(holds)
            }
            Term::Compare(relation, left, right) => match (self.datum(left)?, self.datum(right)?) {
                (Datum::Integer(a), Datum::Integer(b)) => Ok(relation.holds(&a, &b)),
                (Datum::Float(a, _), Datum::Float(b, _)) => Ok(relation.holds(&a, &b)),
                (Datum::Boolean(a), Datum::Boolean(b)) => Ok(relation.holds(&a, &b)),
                (other @ Datum::Reference(..), _) | (_, other) => Err(unfit(other)),
            },
            _ => match self.datum(term)? {
                Datum::Boolean(value) => Ok(value),
                other => Err(unfit(other)),
            },
        }
    }

    fn none_is(&mut self, deciding: bool, operands: &[Term]) -> Evaluated<bool> {
        for operand in operands {
            if self.boolean(operand)? == deciding {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn datum(&mut self, term: &Term) -> Evaluated<Datum<'v>> {
        Ok(match term {
            Term::Integer(value) => Datum::Integer(*value),
            Term::Bound(variable) => Datum::Integer(self.context.bound[*variable].into()),
            Term::Parameter(index) => datum_of(&self.schemas[*index], &self.arguments[*index])?,
            Term::Float(value, ty) => Datum::Float(*value, *ty),
            Term::Boolean(value) => Datum::Boolean(*value),
            Term::Local(index) => self.locals[*index],
            Term::Not(_) | Term::All(_) | Term::Any(_) | Term::Compare(..) => {
                Datum::Boolean(self.boolean(term)?)
            }
            Term::IsNull(object) => {
                Datum::Boolean(matches!(self.datum(object)?, Datum::Reference(_, Value::Null)))
            }
            Term::Length(array) => match self.datum(array)? {
                Datum::Reference(_, value) if let Some(length) = value.length() => {
                    Datum::Integer(length as i128)
                }
                other => return Err(unfit(other)),
            },
            Term::Element(array, index) => element(self.datum(array)?, self.integer(index)?)?,
            Term::Apply(operator, left, right) => {
                applied(*operator, self.datum(left)?, self.datum(right)?)?
            }
            Term::Cast(target, operand) => cast(*target, self.datum(operand)?)?,
            Term::Choose(test, then, otherwise) => {
                let chosen = if self.boolean(test)? { then } else { otherwise };
                self.datum(chosen)?
            }
            Term::Quantified(quantified) => self.quantified(quantified)?,
            Term::Call(function, arguments) => self.call(function, arguments)?,
            Term::Unknown => return Err(Stop::Unknown),
        })
    }

    /// The values of a quantifier's variable. An undefined limit gives `Unknown`, since the checker
    /// may make do without that limit.
    pub fn instances(
        &mut self,
        quantified: &Quantified,
    ) -> Evaluated<std::ops::RangeInclusive<i64>> {
        let mut end =
            |term| self.quickly(term).or_else(|| i64::try_from(self.integer(term).ok()?).ok());
        end(&quantified.first).zip(end(&quantified.last)).map(|(a, b)| a..=b).ok_or(Stop::Unknown)
    }

    fn quantified(&mut self, quantified: &Quantified) -> Evaluated<Datum<'v>> {
        let Quantified { fold, variable, guard, body, .. } = quantified;
        let mut result = Ok(match *fold {
            Fold::With(_, start) => Datum::Integer(start),
            _ => Datum::Boolean(*fold == Fold::All),
        });
        for value in self.instances(quantified)? {
            self.context.burn()?;
            self.context.bound[*variable] = value;
            let instance =
                self.boolean(guard).and_then(|counts| counts.then(|| self.datum(body)).transpose());
            match (instance, *fold) {
                // Another instance may still decide the quantifier.
                (Err(Stop::Undefined), _) => result = Err(Stop::Undefined),
                (Ok(Some(next)), Fold::With(operator, _)) => {
                    result = applied(operator, result?, next);
                }
                (Ok(Some(Datum::Boolean(holds))), _) if holds == (*fold == Fold::Any) => {
                    return Ok(Datum::Boolean(holds));
                }
                (Ok(Some(Datum::Boolean(_)) | None), _) => {}
                (Ok(Some(_)) | Err(Stop::Unknown), _) => return Err(Stop::Unknown),
            }
        }
        result
    }

    fn call(&mut self, function: &Function, arguments: &[Term]) -> Evaluated<Datum<'v>> {
        self.context.burn()?;
        let passed = arguments.iter().map(|argument| self.datum(argument));
        let mut locals = passed.collect::<Evaluated<Vec<_>>>()?;
        locals.resize(function.locals, Datum::Integer(0));
        let callers = std::mem::replace(&mut self.locals, locals);
        let result = self.execute(&function.body);
        self.locals = callers;
        result?.ok_or(Stop::Unknown)
    }

    /// Gives what the statements return, if they do.
    fn execute(&mut self, statements: &[Statement]) -> Evaluated<Option<Datum<'v>>> {
        for statement in statements {
            let mut returned = None;
            match statement {
                Statement::Assign(local, value) => self.locals[*local] = self.datum(value)?,
                Statement::If(test, then, otherwise) => {
                    let chosen = if self.boolean(test)? { then } else { otherwise };
                    returned = self.execute(chosen)?;
                }
                Statement::While(test, body) => {
                    while returned.is_none() && self.boolean(test)? {
                        self.context.burn()?;
                        returned = self.execute(body)?;
                    }
                }
                Statement::Return(value) => returned = Some(self.datum(value)?),
            }
            if returned.is_some() {
                return Ok(returned);
            }
        }
        Ok(None)
    }
}

/// Why a value of the wrong kind stops an evaluation.
fn unfit(datum: Datum<'_>) -> Stop {
    if matches!(datum, Datum::Reference(_, Value::Null)) { Stop::Undefined } else { Stop::Unknown }
}

#[inline]
fn datum_of<'v>(schema: &'v Schema, value: &'v Value) -> Evaluated<Datum<'v>> {
    match value {
        Value::Scalar(scalar) => Ok(scalar_datum(schema, *scalar)),
        Value::Result(_) => Err(Stop::Unknown),
        _ => Ok(Datum::Reference(schema, value)),
    }
}

#[inline]
fn scalar_datum(schema: &Schema, scalar: i64) -> Datum<'static> {
    match schema.primitive() {
        Some(Primitive::Boolean) => Datum::Boolean(scalar != 0),
        Some(ty) if ty.is_floating() => Datum::Float(to_float(scalar), ty),
        _ => Datum::Integer(scalar.into()),
    }
}

fn element(array: Datum<'_>, index: i128) -> Evaluated<Datum<'_>> {
    let Datum::Reference(schema, value) = array else { return Err(Stop::Unknown) };
    let index = usize::try_from(index).unwrap_or(usize::MAX);
    match (&schema.kind, value) {
        (_, Value::Scalars(scalars)) => {
            scalars.get(index).map(|&scalar| scalar_datum(schema, scalar)).ok_or(Stop::Undefined)
        }
        (Kind::Array(schema), Value::Items(items)) => {
            datum_of(schema, items.get(index).ok_or(Stop::Undefined)?)
        }
        _ => Err(unfit(array)),
    }
}

fn applied<'v>(operator: Operator, left: Datum<'v>, right: Datum<'v>) -> Evaluated<Datum<'v>> {
    match (left, right) {
        (Datum::Integer(a), Datum::Integer(b)) => {
            let stop = if b == 0 { Stop::Undefined } else { Stop::Unknown };
            operator.on_integers(a, b).map(Datum::Integer).ok_or(stop)
        }
        (Datum::Float(a, ty), Datum::Float(b, _)) => Ok(rounded(
            match operator {
                Operator::Add => a + b,
                Operator::Subtract => a - b,
                Operator::Multiply => a * b,
                Operator::Divide => a / b,
                Operator::Remainder => a % b,
                _ => return Err(Stop::Unknown),
            },
            ty,
        )),
        (other @ Datum::Reference(..), _) | (_, other) => Err(unfit(other)),
    }
}

fn rounded(value: f64, ty: Primitive) -> Datum<'static> {
    Datum::Float(to_float(from_float(value, ty)), ty)
}

fn cast(target: Primitive, operand: Datum<'_>) -> Evaluated<Datum<'_>> {
    Ok(match (operand, target) {
        (Datum::Integer(value), Primitive::Float) => rounded((value as f32).into(), target),
        (Datum::Integer(value), Primitive::Double) => rounded(value as f64, target),
        (Datum::Integer(value), _) => Datum::Integer(wrapped(value, target)),
        (Datum::Float(value, _), Primitive::Float | Primitive::Double) => rounded(value, target),
        (Datum::Float(value, _), Primitive::Long) => Datum::Integer((value as i64).into()),
        (Datum::Float(value, _), _) => Datum::Integer(wrapped((value as i32).into(), target)),
        (other, _) => return Err(unfit(other)),
    })
}
