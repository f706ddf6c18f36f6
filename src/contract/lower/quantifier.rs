//! Quantifiers: what each makes of its instances.

use super::loops::Loops;
use super::numeric::{Range, as_wide, cast_to};
use super::{DISTANCE, EXPLANATION, Lowered, Lowering, MATH, Repr, Val, WIDE};
use crate::contract::ast::{BinaryOp, Expr, Quantified, Quantifier};
use crate::java::Primitive;

/// The step budget ends any quantifier before it has this many instances.
const INSTANCES: Range = Range { least: 0, most: 1 << 30 };

/// The distance of an `\exists` that has no instance at all.
const NO_INSTANCE: u64 = 1 << 47;

impl<'a> Lowering<'a> {
    /// Runs `each` on the body of every instance in the range. It may leave by the label that it
    /// is given. If it never does and some instance was undefined, so is the quantifier, unless
    /// the Java condition `decided` holds.
    fn instances(
        &mut self,
        expr: &'a Expr,
        quantified: &'a Quantified,
        decided: &str,
        mut each: impl FnMut(&mut Self, &'a Expr, &str) -> Lowered<()>,
    ) -> Lowered<()> {
        let plan = self.plan(quantified)?;
        let (types, file) = (self.surroundings.types, self.part.scope.file);
        let conditions = plan.conditions(&|span| types.get(file, span));
        let (undefined, label) = (self.variable("boolean", "false"), self.fresh());
        let note_undefined = format!("{undefined} = true;");
        let is_met = self.variable("boolean", "false");
        emit!(self, "{label}: {{");
        self.quantifiers.push(expr);
        let loops = Loops { when_undefined: &note_undefined, margin: 0 };
        let shown = self.for_each(&plan.levels, &loops, &mut |lowering| {
            lowering.attempt(&note_undefined, |lowering| {
                for range in &conditions {
                    let holds = lowering.condition(range)?;
                    emit!(lowering, "if (!{holds}) continue;");
                }
                emit!(lowering, "{is_met} = true;");
                each(lowering, plan.body, &label)
            })
        })?;
        self.quantifiers.pop();
        self.give_up_if(&format!("{undefined} && !({decided})"));
        emit!(self, "{EXPLANATION}.forget({shown}); }}");
        self.count_trigger(expr, &is_met);
        Ok(())
    }

    pub(super) fn quantified(
        &mut self,
        expr: &'a Expr,
        quantified: &'a Quantified,
    ) -> Lowered<Val> {
        match quantified.quantifier {
            Quantifier::Forall | Quantifier::Exists => {
                let undecided = quantified.quantifier == Quantifier::Forall;
                let result = self.variable("boolean", &undecided.to_string());
                self.instances(expr, quantified, "false", |lowering, body, label| {
                    let holds = lowering.condition(body)?;
                    emit!(
                        lowering,
                        "if ({holds} != {undecided}) {{ {result} = {}; break {label}; }}",
                        !undecided
                    );
                    Ok(())
                })?;
                Ok(Val::new(result, Repr::Boolean))
            }
            Quantifier::Count => {
                let count = self.variable("long", "0");
                self.instances(expr, quantified, "false", |lowering, body, _| {
                    let holds = lowering.condition(body)?;
                    emit!(lowering, "if ({holds}) {count}++;");
                    Ok(())
                })?;
                Ok(Val::new(count, Repr::Integer(INSTANCES)))
            }
            _ => self.aggregate(expr, quantified),
        }
    }

    /// `\sum`, `\product`, `\min` and `\max`.
    fn aggregate(&mut self, expr: &'a Expr, quantified: &'a Quantified) -> Lowered<Val> {
        let ty = self.type_of(expr)?;
        let primitive = ty.primitive().unwrap_or(Primitive::Long);
        let kind = quantified.quantifier;
        let mut total = Val::new(self.fresh(), Repr::Wide);
        let is_first = self.variable("boolean", "true");
        // How the total is held depends on the body, so it is declared afterwards.
        let (loops, ()) = self.aside(|lowering| {
            lowering.instances(expr, quantified, "false", |lowering, body, _| {
                let term = lowering.primitive(body)?;
                total.repr = total_repr(kind, term.repr, primitive);
                let next = accumulate(kind, &total, &term, &is_first);
                emit!(lowering, "{} = {next}; {is_first} = false;", total.code);
                Ok(())
            })
        })?;
        let empty =
            value_when_empty(kind, self.type_of(&quantified.body)?.unboxed().unwrap_or(primitive));
        let empty = if total.repr == Repr::Wide { format!("{WIDE}.of({empty})") } else { empty };
        emit!(self, "{} {} = {empty}; {loops}", total.repr.declaration(ty).0, total.code);
        Ok(if self.wraps { cast_to(&total, primitive) } else { total })
    }

    pub(super) fn quantifier_distance(
        &mut self,
        expr: &'a Expr,
        quantified: &'a Quantified,
        wanted: bool,
    ) -> Lowered<String> {
        let needs_all = (quantified.quantifier == Quantifier::Forall) == wanted;
        let result =
            self.variable("long", &format!("{}L", if needs_all { 0 } else { NO_INSTANCE }));
        let decided = if needs_all { format!("{result} != 0") } else { "false".to_owned() };
        self.instances(expr, quantified, &decided, |lowering, body, label| {
            let distance = lowering.distance(body, wanted)?;
            if needs_all {
                // The search wants all that is wrong; a reader wants the first.
                emit!(lowering, "{result} = {DISTANCE}.sum({result}, {distance});");
                emit!(lowering, "if ({result} != 0 && {EXPLANATION}.wanted()) break {label};");
            } else {
                emit!(
                    lowering,
                    "{result} = {MATH}.min({result}, {distance}); if ({result} == 0) break {label};"
                );
            }
            Ok(())
        })?;
        Ok(result)
    }
}

fn total_repr(quantifier: Quantifier, term: Repr, ty: Primitive) -> Repr {
    match (quantifier, term) {
        (_, Repr::Floating(_)) => term,
        (Quantifier::Sum, Repr::Integer(range)) => {
            range.apply(BinaryOp::Multiply, INSTANCES).map_or(Repr::Wide, Repr::Integer)
        }
        (Quantifier::Min | Quantifier::Max, Repr::Integer(range)) => {
            Repr::Integer(range.union(Range::of(ty).unwrap_or(Range::LONG)))
        }
        _ => Repr::Wide,
    }
}

fn accumulate(quantifier: Quantifier, total: &Val, term: &Val, is_first: &str) -> String {
    let (sum, is_wide) = (&total.code, total.repr == Repr::Wide);
    let term = if is_wide { as_wide(term) } else { term.code.clone() };
    let (name, beats) = if quantifier == Quantifier::Min { ("min", "<") } else { ("max", ">") };
    match (quantifier, is_wide) {
        (Quantifier::Sum, true) => format!("{sum}.add({term})"),
        (Quantifier::Sum, false) => format!("{sum} + {term}"),
        (Quantifier::Product, true) => format!("{sum}.multiply({term})"),
        (Quantifier::Product, false) => format!("{sum} * {term}"),
        (_, true) => format!("{is_first} || {term}.compare({sum}) {beats} 0 ? {term} : {sum}"),
        (_, false) => format!("{is_first} ? {term} : {MATH}.{name}({sum}, {term})"),
    }
}

/// As the JML Reference Manual defines them.
fn value_when_empty(quantifier: Quantifier, ty: Primitive) -> String {
    let constant = match (quantifier, ty.is_floating()) {
        (Quantifier::Min, true) => "POSITIVE_INFINITY",
        (Quantifier::Min, false) => "MAX_VALUE",
        (Quantifier::Max, true) => "NEGATIVE_INFINITY",
        (Quantifier::Max, false) => "MIN_VALUE",
        (Quantifier::Product, _) => return "1".to_owned(),
        _ => return "0".to_owned(),
    };
    format!("java.lang.{}.{constant}", ty.box_name())
}
