//! Turns the simple methods that preconditions call into functions. A method is simple if it has only
//! local variables, `if`, loops and `return`, and neither reads a field nor has an effect.

use super::Overflow::Wraps;
use super::{Argument, Function, Operator, Relation, Statement, Term, Typed};
use crate::java::{BinaryOp, MethodId, Primitive, Program, Syntax, UnaryOp};
use std::collections::HashMap;
use std::sync::Arc;

/// The functions of a program's methods, each made once.
pub struct Functions<'a> {
    program: &'a Program,
    known: HashMap<MethodId, Option<Arc<Function>>>,
}

impl<'a> Functions<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, known: HashMap::new() }
    }

    /// Unknown unless the method is simple, and cannot be overridden.
    pub fn call(&mut self, id: MethodId, arguments: Vec<Typed>) -> Term {
        let parameters = &self.program.method(id).parameters;
        let Some(function) = self.function(id).filter(|_| arguments.len() == parameters.len())
        else {
            return Term::Unknown;
        };
        let passed = arguments.into_iter().zip(parameters);
        let passed = passed.map(|(argument, parameter)| argument.widened(parameter.ty.primitive()));
        Term::Call(function, passed.collect())
    }

    fn function(&mut self, id: MethodId) -> Option<Arc<Function>> {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        // A recursive call finds this entry, and so is unknown.
        self.known.insert(id, None);
        let method = self.program.method(id);
        let is_fixed = method.is_static() || method.is_private() || method.modifiers.has("final");
        let syntax = method.syntax.as_ref().filter(|_| is_fixed)?;
        let locals = method.parameters.iter().map(|parameter| &parameter.name[..]).collect();
        let mut reader = Reader { functions: self, locals, result: method.result.primitive()? };
        let body = reader.block(syntax)?;
        let function = Arc::new(Function { locals: reader.locals.len(), body });
        self.known.insert(id, Some(Arc::clone(&function)));
        Some(function)
    }
}

struct Reader<'f, 'a> {
    functions: &'f mut Functions<'a>,
    /// The variables so far. Of two with one name, the later is in scope.
    locals: Vec<&'a str>,
    result: Primitive,
}

impl<'a> Reader<'_, 'a> {
    fn block(&mut self, syntax: &'a Syntax) -> Option<Vec<Statement>> {
        let statement = match (&syntax.kind[..], &syntax.children[..]) {
            ("BLOCK" | "EMPTY_STATEMENT", all) => {
                let blocks = all.iter().map(|each| self.block(each)).collect::<Option<Vec<_>>>()?;
                return Some(blocks.into_iter().flatten().collect());
            }
            ("VARIABLE", initial) => {
                let value = match initial.first() {
                    Some(initial) => self.value(initial)?.widened(syntax.primitive),
                    None => Term::zero(syntax.primitive?),
                };
                Statement::Assign(self.declare(syntax.name.as_ref()?), value)
            }
            ("EXPRESSION_STATEMENT", [change]) => self.assignment(change)?,
            ("RETURN", [value]) => Statement::Return(self.value(value)?.widened(Some(self.result))),
            ("IF", [test, then, otherwise @ ..]) => Statement::If(
                self.value(test)?.term,
                self.block(then)?,
                otherwise.first().map_or(Some(Vec::new()), |otherwise| self.block(otherwise))?,
            ),
            ("WHILE_LOOP", [test, body]) => {
                Statement::While(self.value(test)?.term, self.block(body)?)
            }
            ("FOR_LOOP", [start, test, body, update]) => {
                let mut statements = self.block(start)?;
                let test = self.value(test.children.first()?)?.term;
                let mut turn = self.block(body)?;
                turn.extend(self.block(update)?);
                statements.push(Statement::While(test, turn));
                return Some(statements);
            }
            ("ENHANCED_FOR_LOOP", [variable, array, body]) => {
                return self.for_each(variable, array, body);
            }
            _ => return None,
        };
        Some(vec![statement])
    }

    fn for_each(
        &mut self,
        variable: &'a Syntax,
        array: &'a Syntax,
        body: &'a Syntax,
    ) -> Option<Vec<Statement>> {
        let elements = self.value(array)?.term;
        let [array, index] = ["", ""].map(|nameless| self.declare(nameless));
        let element = Typed { term: Term::Local(array).element(Term::Local(index)), ty: None };
        let own = self.declare(variable.name.as_ref()?);
        let mut turn = vec![Statement::Assign(own, element.widened(variable.primitive))];
        turn.extend(self.block(body)?);
        turn.push(Statement::Assign(
            index,
            Term::Local(index).apply(Operator::Add, Term::Integer(1)),
        ));
        Some(vec![
            Statement::Assign(array, elements),
            Statement::Assign(index, Term::Integer(0)),
            Statement::While(
                Term::Local(index).compare(Relation::Less, Term::Local(array).length()),
                turn,
            ),
        ])
    }

    fn declare(&mut self, name: &'a str) -> usize {
        self.locals.push(name);
        self.locals.len() - 1
    }

    fn assignment(&mut self, change: &'a Syntax) -> Option<Statement> {
        let target = self.value(change.children.first()?)?;
        let (Term::Local(local), ty) = (target.term.clone(), target.ty?) else { return None };
        let one = Typed { term: Term::Integer(1), ty: Some(Primitive::Int) };
        let value = match (&change.kind[..], &change.children[..]) {
            ("PREFIX_INCREMENT" | "POSTFIX_INCREMENT", _) => {
                target.binary(BinaryOp::Add, one, Wraps)
            }
            ("PREFIX_DECREMENT" | "POSTFIX_DECREMENT", _) => {
                target.binary(BinaryOp::Subtract, one, Wraps)
            }
            ("ASSIGNMENT", [_, value]) => self.value(value)?.term,
            (kind, [_, value]) => target.binary(
                binary_op(kind.strip_suffix("_ASSIGNMENT")?)?,
                self.value(value)?,
                Wraps,
            ),
            _ => return None,
        };
        (!value.is_opaque()).then(|| Statement::Assign(local, value.cast(ty)))
    }

    /// None for anything unknown, since that may have an effect.
    fn value(&mut self, syntax: &'a Syntax) -> Option<Typed> {
        let ty = syntax.primitive;
        let term = match (&syntax.kind[..], &syntax.children[..]) {
            _ if let Some(constant) = &syntax.constant => constant_term(constant, ty?)?,
            ("PARENTHESIZED", [inner]) => self.value(inner)?.term,
            ("IDENTIFIER", _) if syntax.class.is_none() => {
                let name = syntax.name.as_deref()?;
                Term::Local(self.locals.iter().rposition(|local| *local == name)?)
            }
            ("MEMBER_SELECT", [array]) if syntax.class.as_deref() == Some("Array") => {
                self.value(array)?.term.length()
            }
            ("ARRAY_ACCESS", [array, index]) => {
                self.value(array)?.term.element(self.value(index)?.term)
            }
            ("TYPE_CAST", [_, operand]) => self.value(operand)?.term.cast(ty?),
            ("CONDITIONAL_EXPRESSION", [test, then, otherwise]) => {
                let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
                self.value(test)?.term.choose(then.widened(Some(ty?)), otherwise.widened(ty))
            }
            ("METHOD_INVOCATION", [method, arguments @ ..]) => self.call(method, arguments)?,
            (kind @ ("EQUAL_TO" | "NOT_EQUAL_TO"), [object, null])
                if null.kind == "NULL_LITERAL" =>
            {
                let is_null = Term::IsNull(self.value(object)?.term.into());
                if kind == "EQUAL_TO" { is_null } else { is_null.not() }
            }
            (kind, [only]) => self.value(only)?.unary(unary_op(kind)?, Wraps),
            (kind, [left, right]) => {
                self.value(left)?.binary(binary_op(kind)?, self.value(right)?, Wraps)
            }
            _ => return None,
        };
        (!matches!(term, Term::Unknown)).then_some(Typed { term, ty })
    }

    fn call(&mut self, method: &'a Syntax, arguments: &'a [Syntax]) -> Option<Term> {
        let (class, name, program) =
            (method.class.as_ref()?, method.name.as_ref()?, self.functions.program);
        if let Some(class) = program.class_index(class) {
            let mut named =
                program.methods_of(class).filter(|&id| program.method(id).name == *name);
            // Overloads are not told apart, and the code of a receiver could have an effect.
            let id = named.next().filter(|_| named.next().is_none())?;
            let is_plain = method.children.first().is_none_or(|class| class.children.is_empty());
            let arguments = arguments.iter().map(|each| self.value(each)).collect::<Option<_>>()?;
            return is_plain.then(|| self.functions.call(id, arguments));
        }
        let receiver = method.children.first().filter(|_| class == "java.lang.String");
        let argument = |syntax: &'a Syntax| match (&syntax.constant, syntax.primitive) {
            (Some(text), None) => Some(Argument::Text(text.encode_utf16().collect())),
            _ => self.value(syntax).map(Argument::Value),
        };
        let arguments = receiver.into_iter().chain(arguments).map(argument);
        Some(Term::library_call(class, name, arguments.collect::<Option<_>>()?))
    }
}

/// By javac's name for the kind of tree.
fn unary_op(kind: &str) -> Option<UnaryOp> {
    Some(match kind {
        "LOGICAL_COMPLEMENT" => UnaryOp::Not,
        "BITWISE_COMPLEMENT" => UnaryOp::Complement,
        "UNARY_MINUS" => UnaryOp::Negate,
        "UNARY_PLUS" => UnaryOp::Plus,
        _ => return None,
    })
}

fn binary_op(kind: &str) -> Option<BinaryOp> {
    Some(match kind {
        "PLUS" => BinaryOp::Add,
        "MINUS" => BinaryOp::Subtract,
        "MULTIPLY" => BinaryOp::Multiply,
        "DIVIDE" => BinaryOp::Divide,
        "REMAINDER" => BinaryOp::Remainder,
        "AND" => BinaryOp::BitAnd,
        "OR" => BinaryOp::BitOr,
        "XOR" => BinaryOp::BitXor,
        "LEFT_SHIFT" => BinaryOp::ShiftLeft,
        "RIGHT_SHIFT" => BinaryOp::ShiftRight,
        "UNSIGNED_RIGHT_SHIFT" => BinaryOp::ShiftRightUnsigned,
        "CONDITIONAL_AND" => BinaryOp::And,
        "CONDITIONAL_OR" => BinaryOp::Or,
        "EQUAL_TO" => BinaryOp::Equal,
        "NOT_EQUAL_TO" => BinaryOp::NotEqual,
        "LESS_THAN" => BinaryOp::Less,
        "LESS_THAN_EQUAL" => BinaryOp::AtMost,
        "GREATER_THAN" => BinaryOp::Greater,
        "GREATER_THAN_EQUAL" => BinaryOp::AtLeast,
        _ => return None,
    })
}

/// The constant whose value Java prints as this text.
pub fn constant_term(text: &str, ty: Primitive) -> Option<Term> {
    Some(match ty {
        Primitive::Boolean => Term::Boolean(text.parse().ok()?),
        Primitive::Float => Term::Float(text.parse::<f32>().ok()?.into(), ty),
        Primitive::Double => Term::Float(text.parse().ok()?, ty),
        _ => Term::Integer(text.parse().ok()?),
    })
}
