//! Puts expressions together, over the types that a companion can name.

use crate::contract::model::outside::{BEAN, OBJECT, STRING, name_of};
use crate::contract::model::{
    Argument, Binder, Call, Expr, ExprId, ExprKind, Literal, MemberRef, Receiver, Run, SpecType,
    Target, Variable, VariableId,
};
use crate::contract::runtime::BEANS;
use crate::java::{
    BinaryOp, Class, Generic, Primitive, Shape, Type, UnaryOp, without_type_arguments,
};
use std::cell::Cell;
use std::sync::Arc;

/// A value that a rule speaks of.
#[derive(Clone)]
pub struct Subject {
    kind: Kind,
    /// What stands beside its value in a finding.
    pub text: String,
}

#[derive(Clone)]
enum Kind {
    Parameter(usize),
    Result,
    /// A method of the agent's `Beans`, and the names that it takes after the object.
    OfBean(&'static str, Vec<String>),
    Variable(Arc<Variable>),
}

impl Subject {
    pub fn parameter(index: usize, name: &str) -> Self {
        Self { kind: Kind::Parameter(index), text: name.to_owned() }
    }

    pub fn result() -> Self {
        Self { kind: Kind::Result, text: "the result".to_owned() }
    }

    pub fn field(class: &Class, name: &str) -> Self {
        let kind = Kind::OfBean("field", vec![class.binary_name.clone(), name.to_owned()]);
        Self { kind, text: format!("{}.{name}", class.label()) }
    }

    pub fn getter(class: &Class, name: &str) -> Self {
        let kind = Kind::OfBean("property", vec![name.to_owned()]);
        Self { kind, text: format!("{}.{name}()", class.label()) }
    }

    pub fn of(variable: &Arc<Variable>) -> Self {
        Self { kind: Kind::Variable(Arc::clone(variable)), text: variable.text.clone() }
    }

    pub fn is_of_bean(&self) -> bool {
        matches!(self.kind, Kind::OfBean(..))
    }

    /// As in `the keys of prices`, for a path into the subject's type.
    pub fn describe(&self, ty: &Generic, path: &[usize]) -> String {
        let Some((&index, outer)) = path.split_last() else { return self.text.clone() };
        let is_map = super::rules::part(ty, outer).is_some_and(|it| it.arguments().len() == 2);
        let parts = if is_map { ["keys", "values"][index.min(1)] } else { "elements" };
        format!("the {parts} of {}", self.describe(ty, outer))
    }
}

/// Numbers the expressions and variables that it makes. A finding shows no value for an expression
/// without text.
#[derive(Default)]
pub struct Builder(Cell<usize>);

impl Builder {
    fn next(&self) -> usize {
        self.0.replace(self.0.get() + 1)
    }

    pub fn expr(&self, ty: &str, kind: ExprKind) -> Expr {
        let (id, ty) = (ExprId(self.next()), SpecType::named(ty));
        Expr { id, ty, text: String::new(), span: None, trigger: None, kind }
    }

    pub fn read(&self, subject: &Subject, ty: &str) -> Expr {
        let parameter = |name, index| ExprKind::Parameter { name, index, run: Run::First };
        let kind = match &subject.kind {
            Kind::Parameter(index) => parameter(name_of(*index), Some(*index)),
            Kind::Result => ExprKind::Result(Run::First),
            Kind::Variable(variable) => ExprKind::Variable(Arc::clone(variable)),
            Kind::OfBean(method, names) => {
                let bean = self.expr(OBJECT, parameter(BEAN.to_owned(), None));
                let names = names.iter().map(|name| self.text(name));
                let arguments = [bean].into_iter().chain(names).collect();
                return self.cast(self.call_static(BEANS, method, arguments, OBJECT), ty);
            }
        };
        Expr { text: subject.text.clone(), ..self.expr(ty, kind) }
    }

    pub fn variable(&self, name: &str, text: &str, ty: &str, binder: Binder) -> Arc<Variable> {
        let (id, name, text) = (VariableId(self.next()), name.to_owned(), text.to_owned());
        Variable { id, name, text, ty: SpecType::named(ty), binder }.into()
    }

    /// An `Object` becomes a primitive value by way of its box.
    pub fn cast(&self, value: Expr, ty: &str) -> Expr {
        let cast = |value: Expr, ty: &str| self.expr(ty, ExprKind::Cast(value.into()));
        match Type::named(ty).primitive() {
            _ if value.java_type().text == ty => value,
            Some(primitive) => cast(cast(value, &Generic::boxed(primitive).text()), ty),
            None => cast(value, ty),
        }
    }

    pub fn integer(&self, value: i64) -> Expr {
        let ty = if i32::try_from(value).is_ok() { Primitive::Int } else { Primitive::Long };
        self.expr(ty.name(), ExprKind::Integer(value, ty))
    }

    /// The text is a literal with its suffix.
    pub fn floating(&self, text: &str) -> Expr {
        let ty = if text.ends_with('f') { "float" } else { "double" };
        self.expr(ty, ExprKind::Literal(Literal::Floating(text.to_owned())))
    }

    pub fn boolean(&self, value: bool) -> Expr {
        self.expr("boolean", ExprKind::Literal(Literal::Boolean(value)))
    }

    pub fn units(&self, units: &[u16]) -> Expr {
        self.expr(STRING, ExprKind::Literal(Literal::String(units.to_vec())))
    }

    pub fn text(&self, text: &str) -> Expr {
        self.units(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// For an operator with a boolean result.
    pub fn test(&self, left: Expr, op: BinaryOp, right: Expr) -> Expr {
        self.expr("boolean", ExprKind::Binary(op, left.into(), right.into()))
    }

    pub fn against_null(&self, value: Expr, op: BinaryOp) -> Expr {
        let mut null = self.expr("null", ExprKind::Literal(Literal::Null));
        null.ty = (&Type { shape: Shape::Null, ..Type::named("null") }).into();
        self.test(value, op, null)
    }

    pub fn not(&self, operand: Expr) -> Expr {
        self.expr("boolean", ExprKind::Unary(UnaryOp::Not, operand.into()))
    }

    pub fn call(&self, receiver: Expr, name: &str, arguments: Vec<Expr>, result: &str) -> Expr {
        let class = without_type_arguments(&receiver.java_type().text);
        self.call_of(Receiver::Object(receiver), &class, (name, arguments), result)
    }

    pub fn call_static(&self, class: &str, name: &str, arguments: Vec<Expr>, result: &str) -> Expr {
        self.call_of(Receiver::Class(class.to_owned()), class, (name, arguments), result)
    }

    fn call_of(
        &self,
        receiver: Receiver,
        class: &str,
        (name, arguments): (&str, Vec<Expr>),
        result: &str,
    ) -> Expr {
        let (name, class) = (name.to_owned(), class.to_owned());
        let is_static = receiver.object().is_none();
        let member = MemberRef { name, class, is_static, target: Target::Library };
        let arguments = arguments.into_iter().map(as_argument).collect();
        let call = Call { receiver, member, arguments, is_on_collection: false };
        self.expr(result, ExprKind::Call(call.into()))
    }
}

pub fn as_argument(value: Expr) -> Argument {
    Argument { parameter: value.ty.clone(), value }
}
