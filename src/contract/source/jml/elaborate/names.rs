//! Resolves names and calls. javac has found the declaration, and this finds that in the model.

use super::Elaborator;
use crate::contract::model::{
    Argument, Call, Conjunct, Contracts, Expr, ExprKind, Field, MemberRef, Receiver, Run, SpecType,
    Target,
};
use crate::contract::source::jml::syntax;
use crate::contract::source::jml::typing::{Types, plain_java};
use crate::java::{MethodId, Program, Span, TypedExpression, VariableKind};
use crate::note::contract::Unchecked;

/// What javac has said about the names of one conjunct.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub program: &'a Program,
    pub contracts: &'a Contracts,
    pub types: &'a Types,
    pub conjunct: &'a Conjunct,
}

impl<'a> Resolver<'a> {
    pub fn typed(self, span: Span) -> Option<&'a TypedExpression> {
        self.types.get(&(self.conjunct.clause.file, span))
    }

    /// Whether an expression is the name of a class or a package, and no value.
    pub fn is_type_name(self, expr: &syntax::Expr) -> bool {
        self.typed(expr.span).is_some_and(|typed| !typed.is_value)
    }

    /// The field or method that the expression at a span uses.
    pub fn member(self, span: Span, name: &str, is_call: bool) -> Option<MemberRef> {
        let used = self.typed(span)?.member.as_ref()?;
        let target = match self.program.find_member(used, name, is_call) {
            Some((class, index)) if is_call => Target::Method(MethodId { class, index }),
            Some((class, index)) => Target::Field { class, index },
            None => {
                let class = self.program.class_index(&used.class);
                let wanted = (class, name, is_call.then_some(used.parameters.len()));
                let mut members = self.contracts.members.iter();
                let found =
                    members.position(|it| (Some(it.class), &*it.name, it.arity()) == wanted);
                found.map_or(Target::Library, Target::Spec)
            }
        };
        let (name, class) = (name.to_owned(), used.class.clone());
        Some(MemberRef { name, class, is_static: used.is_static, target })
    }
}

/// A name without arguments, with the object before its dot if it has one.
pub(super) fn variable(
    cx: &mut Elaborator<'_>,
    written: &syntax::Expr,
    object: Option<&syntax::Expr>,
    name: &str,
) -> ExprKind {
    let is_of_lambda =
        object.is_none() && cx.lambda_parameters.iter().flatten().any(|it| it == name);
    if is_of_lambda || cx.names.is_type_name(written) {
        return ExprKind::Verbatim { java: plain_java(written), operands: Vec::new() };
    }
    let typed = cx.names.typed(written.span);
    let (variable, constant) = typed.map_or((None, None), |typed| (typed.variable, typed.constant));
    let is_array =
        |object: &syntax::Expr| cx.names.typed(object.span).is_some_and(|it| it.ty.is_array());
    match (object, name, variable) {
        (None, "this", _) => ExprKind::This(cx.run),
        (_, "this" | "super", _) if cx.run == Run::First => {
            ExprKind::OtherSelf(plain_java(written))
        }
        (_, "this" | "super", _) => ExprKind::Unsupported(Unchecked::SuperInSecondCall, Vec::new()),
        (_, _, Some(VariableKind::Parameter)) => {
            let index =
                cx.conjunct().scope.signature.parameters.iter().position(|it| it.name == name);
            ExprKind::Parameter { name: name.to_owned(), index, run: cx.run }
        }
        // It is passed to what is evaluated at the label, as a parameter is at entry.
        (_, _, Some(VariableKind::Local)) if cx.is_at_label => {
            ExprKind::Parameter { name: name.to_owned(), index: None, run: cx.run }
        }
        (_, _, Some(VariableKind::Local)) => ExprKind::Local { name: name.to_owned(), constant },
        (Some(array), ..) if is_array(array) => ExprKind::Length(cx.boxed(array)),
        _ => match cx.names.member(written.span, name, false) {
            None => unresolved(cx, written, Unchecked::NoType),
            Some(member) if constant.is_none() && is_shared_state(cx, &member, None) => {
                unresolved(cx, written, Unchecked::SharedStaticState(member.name))
            }
            Some(member) => {
                ExprKind::Field(Field { receiver: receiver(cx, object), member, constant }.into())
            }
        },
    }
}

pub(super) fn call(
    cx: &mut Elaborator<'_>,
    written: &syntax::Expr,
    object: Option<&syntax::Expr>,
    name: &str,
    operands: &[syntax::Expr],
) -> ExprKind {
    let Some(member) = cx.names.member(written.span, name, true) else {
        return unresolved(cx, written, Unchecked::NoType);
    };
    if is_shared_state(cx, &member, Some(operands.len())) {
        return unresolved(cx, written, Unchecked::SharedStaticState(member.name));
    }
    let is_on_collection =
        object.and_then(|it| cx.names.typed(it.span)).is_some_and(|it| it.is_collection);
    let receiver = receiver(cx, object);
    let arguments = arguments(cx, written, Some(member.target), operands);
    ExprKind::Call(Call { receiver, member, arguments, is_on_collection }.into())
}

pub(super) fn arguments(
    cx: &mut Elaborator<'_>,
    call: &syntax::Expr,
    callee: Option<Target>,
    operands: &[syntax::Expr],
) -> Vec<Argument> {
    let Resolver { contracts, .. } = cx.names;
    let resolved = cx.names.typed(call.span).map_or(&[][..], |typed| &typed.parameters);
    // javac takes a model method's `\bigint` parameter for a long, and a `\real` for a double.
    let declared = match callee {
        Some(Target::Spec(id)) => {
            &contracts.conjuncts[contracts.members[id].declaration].scope.signature.parameters[..]
        }
        _ => &[],
    };
    let argument = |(index, value): (usize, Expr)| {
        let exact = declared.get(index).map(|it| it.ty.clone()).filter(SpecType::is_unbounded);
        let parameter = exact.or_else(|| resolved.get(index).map(SpecType::from));
        Argument { parameter: parameter.unwrap_or_else(|| value.java_type().into()), value }
    };
    cx.all(operands).into_iter().enumerate().map(argument).collect()
}

fn receiver(cx: &mut Elaborator<'_>, object: Option<&syntax::Expr>) -> Receiver {
    match object {
        None => Receiver::Implicit(cx.run),
        Some(class) if cx.names.is_type_name(class) => Receiver::Class(plain_java(class)),
        Some(object) => Receiver::Object(cx.expr(object)),
    }
}

fn unresolved(cx: &mut Elaborator<'_>, written: &syntax::Expr, reason: Unchecked) -> ExprKind {
    ExprKind::Unsupported(reason, cx.all(written.children()))
}

/// Whether a two-run clause reads static state of the program. That exists only once, so it cannot
/// be read as each call has left it. A static method without arguments is taken for a getter.
fn is_shared_state(cx: &Elaborator<'_>, member: &MemberRef, arguments: Option<usize>) -> bool {
    let is_state = match member.target {
        Target::Field { class, index } => {
            !cx.names.program.classes[class].fields[index].modifiers.has("final")
        }
        Target::Spec(_) => arguments.is_none(),
        Target::Method(_) => arguments == Some(0) && cx.run == Run::Second,
        Target::Library => false,
    };
    is_state && member.is_static && cx.conjunct().role.is_two_run()
}
