//! Simple methods as functions: locals, `if`, loops and `return`, and no effect or field.

use super::{Argument, Function, Operator, Relation, Statement, Term, Typed};
use crate::java::{MethodId, Primitive, Program, Syntax};
use std::collections::HashMap;
use std::sync::Arc;

/// By javac's names. Those of compound assignments end in `_ASSIGNMENT`.
const OPERATORS: [(&str, &str); 23] = [
    ("PLUS", "+"),
    ("MINUS", "-"),
    ("MULTIPLY", "*"),
    ("DIVIDE", "/"),
    ("REMAINDER", "%"),
    ("AND", "&"),
    ("OR", "|"),
    ("XOR", "^"),
    ("LEFT_SHIFT", "<<"),
    ("RIGHT_SHIFT", ">>"),
    ("UNSIGNED_RIGHT_SHIFT", ">>>"),
    ("CONDITIONAL_AND", "&&"),
    ("CONDITIONAL_OR", "||"),
    ("EQUAL_TO", "=="),
    ("NOT_EQUAL_TO", "!="),
    ("LESS_THAN", "<"),
    ("LESS_THAN_EQUAL", "<="),
    ("GREATER_THAN", ">"),
    ("GREATER_THAN_EQUAL", ">="),
    ("LOGICAL_COMPLEMENT", "!"),
    ("BITWISE_COMPLEMENT", "~"),
    ("UNARY_MINUS", "-"),
    ("UNARY_PLUS", "+"),
];

/// The functions of a program's methods, each made once.
pub struct Functions<'a> {
    program: &'a Program,
    known: HashMap<MethodId, Option<Arc<Function>>>,
}

impl<'a> Functions<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, known: HashMap::new() }
    }

    /// Unknown unless the method is simple, and no other can run in its place.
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
        // What a recursive call finds.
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
    /// Of two with one name, the later is in scope.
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
            ("PREFIX_INCREMENT" | "POSTFIX_INCREMENT", _) => target.binary("+", one, true),
            ("PREFIX_DECREMENT" | "POSTFIX_DECREMENT", _) => target.binary("-", one, true),
            ("ASSIGNMENT", [_, value]) => self.value(value)?.term,
            (kind, [_, value]) => {
                target.binary(symbol(kind.strip_suffix("_ASSIGNMENT")?)?, self.value(value)?, true)
            }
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
            (kind, [only]) => self.value(only)?.unary(symbol(kind)?, true),
            (kind, [left, right]) => {
                self.value(left)?.binary(symbol(kind)?, self.value(right)?, true)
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

fn symbol(kind: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|(name, _)| *name == kind).map(|&(_, symbol)| symbol)
}

/// From the text that Java prints for a value.
pub fn constant_term(text: &str, ty: Primitive) -> Option<Term> {
    Some(match ty {
        Primitive::Boolean => Term::Boolean(text.parse().ok()?),
        Primitive::Float => Term::Float(text.parse::<f32>().ok()?.into(), ty),
        Primitive::Double => Term::Float(text.parse().ok()?, ty),
        _ => Term::Integer(text.parse().ok()?),
    })
}
