//! Turns typed JML expressions into Java statements.
//!
//! Each sub-expression gets a temporary of its own. That lets the code test for null, bounds and
//! zero itself instead of paying for exceptions, loop for quantifiers, and record values.

/// Appends formatted Java to the code being written.
macro_rules! emit {
    ($lowering:expr, $($text:tt)*) => {{
        let text = format!($($text)*);
        $lowering.code.push_str(&text);
    }};
}

mod admission;
mod assignment;
mod builtin;
mod condition;
mod location;
mod loops;
mod member;
mod numeric;
mod old;
mod operand;
mod other;
mod quantifier;

use super::Contracts;
use super::ast::{Binder, Expr, ExprKind, Local, Problem};
use super::attach::Declaration;
use super::families::Families;
use super::header::Moment;
use super::members::Availability;
use super::part::{Part, PartId, Role};
use super::typing::{COMPUTED, Types, is_case};
use crate::java::{MethodId, Primitive, Program, Shape, Span, Type, TypedExpression};
pub use admission::admission_name;
pub use numeric::Range;
use numeric::as_wide;
use std::collections::{BTreeSet, HashMap};

pub const FRAME: &str = "jmlfuzz.runtime.contract.CheckedCall";
pub const BUILTINS: &str = "jmlfuzz.runtime.contract.Builtins";
const BUDGET: &str = "jmlfuzz.runtime.Budget";
const COMPARISONS: &str = "jmlfuzz.runtime.coverage.Comparisons";
pub const COUNTS: &str = "jmlfuzz.runtime.contract.Counts";
const DISTANCE: &str = "jmlfuzz.runtime.contract.Distance";
pub const EXPLANATION: &str = "jmlfuzz.runtime.contract.Explanation";
const MUTING: &str = "jmlfuzz.runtime.contract.Muting";
const SNAPSHOTS: &str = "jmlfuzz.runtime.contract.Snapshots";
const WIDE: &str = "jmlfuzz.runtime.contract.Wide";
const MATH: &str = "java.lang.Math";
const CUT: &str = "return jmlfuzz.runtime.contract.CheckedCall.CUT;";
const UNDEFINED: &str = "return jmlfuzz.runtime.contract.CheckedCall.UNDEFINED;";

type Lowered<T> = Result<T, Problem>;

/// What the code of all contracts needs from elsewhere.
#[derive(Default)]
pub struct Needs {
    /// The text of each expression whose value can be shown, by the number that the code uses.
    pub shown: Vec<String>,
    pub accessors: BTreeSet<Declaration>,
    /// The methods whose preconditions some clause asks about before it calls them.
    pub admissions: BTreeSet<MethodId>,
    /// The parts that turned out to be beyond the checker.
    pub problems: Vec<(PartId, Problem)>,
}

/// Code that keeps a value from a call's entry in a slot of its frame.
pub struct Save {
    pub slot: usize,
    pub body: String,
}

/// What is known about the whole program.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub program: &'a Program,
    pub contracts: &'a Contracts,
    pub types: &'a Types,
    pub availability: &'a Availability<'a>,
    pub families: &'a Families,
}

/// What the parts of one contract share.
#[derive(Default)]
pub struct Slots {
    /// How many of the frame's they have taken.
    pub taken: usize,
    /// Those of `old` variables, and of a method's ghost variables.
    variables: HashMap<Span, usize>,
    /// The one that counts the turns of the loop being written.
    pub turns: Option<usize>,
}

impl Slots {
    pub fn take(&mut self) -> usize {
        self.taken += 1;
        self.taken - 1
    }
}

/// Lowers one part.
pub struct Lowering<'a> {
    surroundings: Surroundings<'a>,
    needs: &'a mut Needs,
    slots: &'a mut Slots,
    part: &'a Part,
    site: usize,
    names: usize,
    wraps: bool,
    /// Whether the whole expression is being read in the second call of a pair.
    is_mirrored: bool,

    code: String,
    saves: Vec<Save>,
    /// The statement that gives up on the nearest thing that can be undefined on its own.
    on_undefined: String,
    time: Time,
    locals: HashMap<Span, Val>,
    /// The quantifiers around the expression being lowered.
    quantifiers: Vec<&'a Expr>,
}

/// When the code runs, and which state it reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Time {
    Entry,
    Exit,
    /// At exit, but inside `\old`: state comes from copies.
    ExitLookingBack,
}

/// A Java expression without effects, mostly the name of a temporary.
#[derive(Clone)]
struct Val {
    code: String,
    repr: Repr,
}

#[derive(Clone, Copy, PartialEq)]
enum Repr {
    Boolean,
    /// Some Java integer type, with a value that is known to lie in a range.
    Integer(Range),
    Wide,
    Floating(Primitive),
    Reference,
}

impl Repr {
    fn of(ty: &Type) -> Self {
        ty.primitive().map_or(Self::Reference, Self::of_primitive)
    }

    fn of_primitive(primitive: Primitive) -> Self {
        match Range::of(primitive) {
            Some(range) => Self::Integer(range),
            None if primitive.is_floating() => Self::Floating(primitive),
            None => Self::Boolean,
        }
    }

    /// The type of a variable that can hold this, and a value to start it with.
    fn declaration(self, ty: &Type) -> (&str, &'static str) {
        match self {
            Self::Boolean => ("boolean", "false"),
            Self::Integer(_) => ("long", "0"),
            Self::Wide => (WIDE, "null"),
            Self::Floating(primitive) => (primitive.name(), "0"),
            Self::Reference => (&ty.text, "null"),
        }
    }
}

impl Val {
    fn new(code: impl Into<String>, repr: Repr) -> Self {
        Self { code: code.into(), repr }
    }
}

impl<'a> Lowering<'a> {
    pub fn new(
        surroundings: Surroundings<'a>,
        needs: &'a mut Needs,
        slots: &'a mut Slots,
        id: PartId,
    ) -> Self {
        let contracts = surroundings.contracts;
        let part = &contracts.parts[id];
        let scope = &part.scope;
        Self {
            surroundings,
            needs,
            slots,
            part,
            site: contracts.first_site + id,
            names: 0,
            wraps: contracts.wraps(surroundings.program, scope.class, scope.method),
            is_mirrored: false,
            code: String::new(),
            saves: Vec::new(),
            on_undefined: String::new(),
            time: if part.role.moment() == Moment::Entry { Time::Entry } else { Time::Exit },
            locals: HashMap::new(),
            quantifiers: Vec::new(),
        }
    }

    /// The body of a method that gives the part's result, and what must be saved for it at entry.
    pub fn body(mut self, expr: &'a Expr) -> Result<(String, Vec<Save>), Problem> {
        let body = self.method_body(|lowering| {
            if lowering.is_definition() {
                // It may be recursive.
                emit!(lowering, "if ({BUDGET}.instance()) {CUT}");
            } else {
                emit!(lowering, "{EXPLANATION}.begin();");
            }
            lowering.result(expr)
        })?;
        Ok((body, self.saves))
    }

    fn result(&mut self, expr: &'a Expr) -> Lowered<String> {
        match &self.part.role {
            Role::Requires | Role::Given => return self.distance(expr, true),
            Role::SameInput | Role::SameOutput => return self.difference(expr),
            Role::Old(local) => self.declare_old(local, expr)?,
            Role::Assignable | Role::LoopFrame => self.locations(expr)?,
            Role::Definition => self.definition(expr)?,
            Role::Set(_) => self.update(expr)?,
            Role::Variant => {
                let value = as_wide(&self.primitive(expr)?);
                emit!(self, "{COMPUTED}.object = {value};");
            }
            role => {
                if let Role::Signals(Some(exception)) = role {
                    self.bind_exception(exception);
                }
                return Ok(format!("{} ? 0 : 1", self.condition(expr)?));
            }
        }
        Ok("0".to_owned())
    }

    /// A definition runs inside another clause, whose values are the ones to show.
    fn is_definition(&self) -> bool {
        matches!(self.part.role, Role::Definition)
    }

    fn bind_exception(&mut self, exception: &Local) {
        let (ty, name) = (&exception.ty.0, exception.java_name());
        emit!(self, "{ty} {name} = ({ty}) $thrown;");
        self.locals.insert(exception.span, Val::new(name, Repr::Reference));
    }

    fn method_body(&mut self, write: impl FnOnce(&mut Self) -> Lowered<String>) -> Lowered<String> {
        let (code, result) =
            self.aside(|lowering| lowering.giving_up_by(UNDEFINED.to_owned(), write))?;
        let muting = self.muting();
        Ok(format!(
            "{{ {muting} try {{ {code} return {result}; }} catch (java.lang.Throwable $e) {{ return {FRAME}.caught($e); }} }}"
        ))
    }

    /// Java that leaves a part out of the run that confirms another. It then counts as holding.
    fn muting(&self) -> String {
        let (question, result) = match self.part.role {
            _ if !self.surroundings.contracts.can_be_muted(self.part) => return String::new(),
            Role::Set(_) => ("isUnneeded", "0"),
            Role::Variant => ("isMuted", &*format!("{FRAME}.UNKNOWN")),
            _ => ("isMuted", "0"),
        };
        format!("if ({MUTING}.{question}({})) return {result};", self.site)
    }

    /// Counts whether the left side of an implication, or the range of a quantifier, was met.
    fn count_trigger(&mut self, expr: &Expr, is_met: &str) {
        let contracts = self.surroundings.contracts;
        if let Some(index) = contracts.triggers.index_of(self.part, expr) {
            emit!(self, "{COUNTS}.triggered({}, {is_met});", contracts.trigger_site(index));
        }
    }

    /// Lowers something into code of its own, for the caller to place.
    fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(String, T)> {
        let outer = std::mem::take(&mut self.code);
        let result = write(self);
        let inner = std::mem::replace(&mut self.code, outer);
        Ok((inner, result?))
    }

    fn giving_up_by<T>(&mut self, statement: String, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.on_undefined, statement);
        let result = write(self);
        self.on_undefined = outer;
        result
    }

    /// A block that is left, after a statement, if anything in it is undefined or throws.
    fn attempt(
        &mut self,
        otherwise: &str,
        write: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let (label, thrown) = (self.fresh(), self.fresh());
        emit!(self, "{label}: try {{");
        self.giving_up_by(format!("{otherwise} break {label};"), write)?;
        emit!(self, "}} catch (java.lang.Throwable {thrown}) {{");
        self.pass_on_cut(&format!("{FRAME}.caught({thrown})"));
        emit!(self, "{otherwise} }}");
        Ok(())
    }

    /// Returns a result that says that the clause cannot be evaluated. Gives any other.
    fn pass_on_cut(&mut self, result: &str) -> String {
        let result = self.variable("long", result);
        emit!(self, "if ({result} <= {FRAME}.CUT) return {result};");
        result
    }

    fn give_up_if(&mut self, test: &str) {
        emit!(self, "if ({test}) {{ {} }}", self.on_undefined);
    }

    fn undefined_if(&mut self, test: &str, culprit: Span, reason: &str) {
        let shown = self.shown(culprit);
        let explain = format!("{EXPLANATION}.undefined({shown}, \"{reason}\");");
        emit!(self, "if ({test}) {{ {explain} {} }}", self.on_undefined);
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("$t{}", self.names)
    }

    fn temporary(&mut self, code: &str, repr: Repr) -> Val {
        let name = self.fresh();
        emit!(self, "var {name} = {code};");
        Val::new(name, repr)
    }

    fn variable(&mut self, ty: &str, initial: &str) -> String {
        let name = self.fresh();
        emit!(self, "{ty} {name} = {initial};");
        name
    }

    fn typed(&self, span: Span) -> Lowered<&'a TypedExpression> {
        let typed = self.surroundings.types.get(self.part.scope.file, span);
        typed.ok_or_else(|| Problem::unsupported(span.start, "javac gives no type for it"))
    }

    fn type_of(&self, expr: &Expr) -> Lowered<&'a Type> {
        Ok(&self.typed(expr.span)?.ty)
    }

    fn shown(&mut self, span: Span) -> usize {
        let text = self.surroundings.contracts.layers[self.part.scope.file].quote(span);
        self.needs.shown.push(if self.is_other(span) { format!("\\other({text})") } else { text });
        self.needs.shown.len() - 1
    }

    /// Records a value for the report, and gives the number that it goes by.
    fn show(&mut self, span: Span, val: &Val, ty: &Type) -> usize {
        let shown = self.shown(span);
        let is_char = ty.primitive() == Some(Primitive::Char);
        if self.is_definition() {
            return shown;
        } else if matches!(val.repr, Repr::Integer(_)) && !is_char {
            emit!(self, "{EXPLANATION}.show({shown}, {});", val.code);
        } else {
            let value = numeric::as_declared(val, ty);
            emit!(
                self,
                "if ({EXPLANATION}.wanted()) {EXPLANATION}.show({shown}, (java.lang.Object) {value});"
            );
        }
        shown
    }

    fn value(&mut self, expr: &'a Expr) -> Lowered<Val> {
        if self.time == Time::ExitLookingBack && !self.varies(expr) && !old::is_literal(expr) {
            return self.saved(expr, 0);
        }
        let val = self.compute(expr)?;
        if self.time != Time::ExitLookingBack && self.is_worth_showing(expr)? {
            self.show(expr.span, &val, self.type_of(expr)?);
        }
        Ok(val)
    }

    fn is_worth_showing(&self, expr: &Expr) -> Lowered<bool> {
        Ok(match &expr.kind {
            ExprKind::Local(local) => local.binder != Binder::Quantifier,
            ExprKind::Name(name) if name == "this" => false,
            ExprKind::Name(_) | ExprKind::Field(..) => self.typed(expr.span)?.constant.is_none(),
            ExprKind::Result
            | ExprKind::Turns
            | ExprKind::Old(_)
            | ExprKind::Index(..)
            | ExprKind::Call { .. } => true,
            // It has the value of the whole chain, and in a switch it is no expression of its own.
            ExprKind::Conditional(..)
                if self.part.descendants().any(|outer| {
                    matches!(&outer.kind, ExprKind::Conditional(.., rest) if rest.span == expr.span)
                }) =>
            {
                false
            }
            ExprKind::Binary(..) | ExprKind::Conditional(..) | ExprKind::Quantified(_) => {
                self.type_of(expr)?.unboxed() != Some(Primitive::Boolean)
            }
            _ => false,
        })
    }

    /// The value of an expression, unboxed if it is a box.
    fn primitive(&mut self, expr: &'a Expr) -> Lowered<Val> {
        let val = self.value(expr)?;
        let Shape::Boxed { primitive } = self.type_of(expr)?.shape else { return Ok(val) };
        self.undefined_if(&format!("{} == null", val.code), expr.span, "it is null");
        Ok(self.temporary(
            &format!("({}) {}", primitive.name(), val.code),
            Repr::of_primitive(primitive),
        ))
    }

    fn condition(&mut self, expr: &'a Expr) -> Lowered<String> {
        Ok(self.primitive(expr)?.code)
    }

    fn compute(&mut self, expr: &'a Expr) -> Lowered<Val> {
        match &expr.kind {
            ExprKind::Integer(value, ty) => Ok(numeric::constant(*value, *ty)),
            ExprKind::Literal(text) => {
                Ok(Val::new(format!("({text})"), Repr::of(self.type_of(expr)?)))
            }
            ExprKind::Result => {
                Ok(Val::new(self.of_its_call(expr, "$result"), Repr::of(self.type_of(expr)?)))
            }
            ExprKind::Other(operand) => self.value(operand),
            ExprKind::Name(name) => self.field(expr, None, name),
            ExprKind::Field(object, name) => self.field(expr, Some(object), name),
            ExprKind::Local(local) => self.local(expr, local),
            ExprKind::Old(operand) => self.old(operand),
            ExprKind::Index(array, index) => self.element(expr, array, index, 0),
            ExprKind::Call { receiver, name, arguments } => {
                self.call(expr, receiver.as_deref(), name, arguments)
            }
            ExprKind::New(ty, arguments) => self.creation(expr, ty, arguments),
            ExprKind::ArrayOf(_, elements) => self.array_of(expr, elements),
            ExprKind::Unary(op, operand) => self.unary(expr, *op, operand),
            ExprKind::Binary(op, left, right) => self.binary(expr, *op, left, right),
            ExprKind::Conditional(test, then, otherwise) => {
                self.conditional(expr, test, [then, otherwise])
            }
            ExprKind::Cast(ty, operand) if ty.is_bigint() => self.primitive(operand),
            ExprKind::Cast(_, operand) => self.cast(expr, operand),
            ExprKind::InstanceOf(operand, ty) => {
                let object = self.value(operand)?.code;
                Ok(self.temporary(&format!("{object} instanceof {}", ty.0), Repr::Boolean))
            }
            ExprKind::IsCase(selector, labels) => {
                let selector = self.converted(selector, self.type_of(selector)?)?.code;
                Ok(self.temporary(&format!("switch ({selector}{}", is_case(labels)), Repr::Boolean))
            }
            ExprKind::Quantified(quantified) => self.quantified(expr, quantified),
            ExprKind::Let(local, value, body) => {
                let value = self.initial_value(local, value)?;
                self.locals.insert(local.span, value);
                self.value(body)
            }
            ExprKind::Arithmetic { wraps, operand } => {
                let outer = std::mem::replace(&mut self.wraps, *wraps);
                let val = self.value(operand);
                self.wraps = outer;
                val
            }
            ExprKind::Lambda(..) | ExprKind::MethodReference(..) => Err(Problem::unsupported(
                expr.span.start,
                "a lambda is only supported as an argument",
            )),
            ExprKind::Fresh(objects) => self.freshness(expr, objects),
            ExprKind::Unmodified(locations) => self.unmodified(expr, locations),
            ExprKind::InvariantFor(object) => self.invariant_for(expr, object),
            ExprKind::Turns => self.turns(expr),
            ExprKind::Slice { .. }
            | ExprKind::AllFields(_)
            | ExprKind::Locations(_)
            | ExprKind::Assignment(..) => {
                let element = self.locals.get(&expr.span).cloned();
                element.ok_or_else(|| {
                    Problem::unsupported(expr.span.start, "a set of locations has no value")
                })
            }
            ExprKind::Unsupported(reason) => Err(Problem::unsupported(expr.span.start, reason)),
        }
    }
}
