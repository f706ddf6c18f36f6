//! Operators, by precedence.

use super::scope::may_be_copied;
use super::{Parsed, Parser, heap, literal};
use crate::contract::model::Builtin;
use crate::contract::source::jml::lexer::{Token, TokenKind};
use crate::contract::source::jml::syntax::{Expr, ExprKind, TypeName};
use crate::java::{self, BinaryOp, Span, UnaryOp};
use crate::note::contract::{Feature, Wanted};

/// `instanceof` and `<:` bind as tightly as `<`.
const RELATIONAL: u8 = BinaryOp::Less.precedence();

/// A longer row of `&&` or `||` becomes a balanced tree, since every later pass recurses.
const LONGEST_ROW: usize = 32;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let first = parser.peek();
            if let Some(parameters) = parser.attempt(Self::lambda_parameters) {
                return parser.lambda(first, parameters);
            }
            let test = parser.binary(0)?;
            if !parser.eat("?") {
                return Ok(test);
            }
            let then = parser.given_that(&test, true, Self::expression)?;
            parser.expect(":")?;
            let otherwise = parser.given_that(&test, false, Self::expression)?;
            Ok(parser
                .node(first, ExprKind::Conditional(test.into(), then.into(), otherwise.into())))
        })
    }

    pub(super) fn node(&self, first: Token<'_>, kind: ExprKind) -> Expr {
        Expr { span: self.span_from(first), kind }
    }

    pub(super) fn unsupported(&self, first: Token<'_>, feature: Feature) -> Expr {
        self.node(first, ExprKind::Unsupported(feature.into()))
    }

    fn lambda_parameters(&mut self) -> Parsed<Vec<String>> {
        let name = |parser: &mut Self| Ok(parser.name()?.text.to_owned());
        let parameters = if self.eat("(") {
            let names = if self.at(")") { Vec::new() } else { self.comma_separated(name)? };
            self.expect(")")?;
            names
        } else {
            vec![name(self)?]
        };
        self.expect("->")?;
        Ok(parameters)
    }

    fn lambda(&mut self, first: Token<'_>, parameters: Vec<String>) -> Parsed<Expr> {
        if self.at("{") {
            self.skip_brackets()?;
            return Ok(self.unsupported(first, Feature::LambdaWithBlock));
        }
        self.scope.declare_lambda_parameters(&parameters);
        let body = self.expression()?;
        Ok(self.node(first, ExprKind::Lambda(parameters, body.into())))
    }

    /// Operators that bind at least as tightly as a precedence.
    pub(super) fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        self.nested(|parser| {
            let first = parser.peek();
            let mut left = parser.unary()?;
            // `a < b < c` means `a < b && b < c`, so this keeps `b`, with its first token.
            let mut chain: Option<(Token<'_>, Expr)> = None;
            loop {
                if loosest <= RELATIONAL
                    && matches!(parser.peek().text, "instanceof" | "<:" | "<:=")
                {
                    parser.descend()?;
                    left = parser.type_test(first, left)?;
                    continue;
                }
                let Some((op, precedence)) = parser.eat_operator(loosest) else { return Ok(left) };
                if matches!(op, BinaryOp::And | BinaryOp::Or) {
                    (left, chain) = (parser.row(first, left, op, precedence)?, None);
                    continue;
                }
                parser.descend()?;
                let right_first = parser.peek();
                let right = if op == BinaryOp::Implies {
                    parser.given_that(&left, true, |parser| parser.binary(precedence))
                } else {
                    parser.binary(precedence + 1)
                }?;
                let previous = chain.take().filter(|_| op.is_order());
                if op.is_order() && may_be_copied(&right) {
                    chain = Some((right_first, right.clone()));
                }
                let kind = match previous {
                    Some((middle_first, middle)) => {
                        let link = parser
                            .node(middle_first, ExprKind::Binary(op, middle.into(), right.into()));
                        ExprKind::Binary(BinaryOp::And, left.into(), link.into())
                    }
                    None => heap::operation(op, left, right),
                };
                left = parser.node(first, kind);
            }
        })
    }

    /// The rest of a row such as `a && b && c`, after its first operator.
    fn row(&mut self, first: Token<'_>, left: Expr, op: BinaryOp, precedence: u8) -> Parsed<Expr> {
        let operator = self.tokens[self.next - 1];
        let before = Span::new(first.span.start, self.tokens[self.next - 2].span.end);
        let (mut operands, declared) = (vec![(before, left)], self.scope.enter());
        loop {
            self.scope.bind_patterns(&operands[operands.len() - 1].1, op == BinaryOp::And);
            let start = self.peek();
            let operand = self.binary(precedence + 1)?;
            operands.push((self.span_from(start), operand));
            if !self.eat(operator.text) {
                break;
            }
        }
        self.scope.leave(declared);
        for _ in 1..operands.len().min(LONGEST_ROW) {
            self.descend()?;
        }
        Ok(joined(op, operands).1)
    }

    fn eat_operator(&mut self, loosest: u8) -> Option<(BinaryOp, u8)> {
        let start = self.peek().span.start;
        let touching =
            |n: &usize| self.ahead(*n).text == ">" && self.ahead(*n).span.start == start + n;
        let (symbol, tokens) = match (0..3).take_while(touching).count() {
            2 => (">>", 2),
            3 => (">>>", 3),
            _ => (self.peek().text, 1),
        };
        let op = symbol.parse::<BinaryOp>().ok().filter(|op| op.precedence() >= loosest)?;
        self.next += tokens;
        Some((op, op.precedence()))
    }

    fn type_test(&mut self, first: Token<'_>, operand: Expr) -> Parsed<Expr> {
        if self.advance().text != "instanceof" {
            let supertype = self.binary(RELATIONAL + 1)?;
            return Ok(
                self.node(first, ExprKind::Builtin(Builtin::IS_SUBTYPE, vec![operand, supertype]))
            );
        }
        let ty = self.type_name()?;
        Ok(self.instance_test(first, operand, ty))
    }

    /// After the type of an `instanceof`: takes the pattern variable, if one follows.
    pub(super) fn instance_test(&mut self, first: Token<'_>, operand: Expr, ty: TypeName) -> Expr {
        let has_variable = self.at_name() && !(self.peek().starts_line && self.at_boundary());
        let name = has_variable.then(|| self.advance().text.to_owned());
        let test = self.node(first, ExprKind::InstanceOf(operand.clone().into(), ty.clone()));
        if let Some(name) = name {
            self.scope.add_pattern(test.span, name, ty, operand);
        }
        test
    }

    /// Runs a rule with the pattern variables in scope that a condition binds when it has a value.
    pub(super) fn given_that<T>(
        &mut self,
        condition: &Expr,
        value: bool,
        rule: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let declared = self.scope.enter();
        self.scope.bind_patterns(condition, value);
        let result = rule(self);
        self.scope.leave(declared);
        result
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let first = self.peek();
        let Ok(op) = first.text.parse::<UnaryOp>() else {
            let Some(ty) = self.attempt(Self::cast_type) else { return self.postfix() };
            let operand = self.nested(Self::unary)?;
            return Ok(self.node(first, ExprKind::Cast(ty, operand.into())));
        };
        self.advance();
        // The least long can only be written with its sign.
        if op == UnaryOp::Negate
            && self.peek().kind == TokenKind::Number
            && let Some(number) = literal::number(self.peek().text, true)
        {
            self.advance();
            return Ok(self.node(first, number));
        }
        let operand = self.nested(Self::unary)?;
        Ok(self.node(first, ExprKind::Unary(op, operand.into())))
    }

    /// As in Java, `(name)` is a cast only if an operand follows that cannot be an operator.
    fn cast_type(&mut self) -> Parsed<TypeName> {
        self.expect("(")?;
        let ty = self.type_name()?;
        self.expect(")")?;
        let next = self.peek();
        let operand_follows = match next.kind {
            TokenKind::Symbol => matches!(next.text, "(" | "!" | "~"),
            TokenKind::Word => {
                next.text != "instanceof" && !(next.starts_line && self.at_boundary())
            }
            kind => kind != TokenKind::End,
        };
        if operand_follows || java::is_primitive_type(&ty.0) || ty.0.starts_with('\\') {
            Ok(ty)
        } else {
            Err(self.expected(Wanted::Operand))
        }
    }

    pub(super) fn postfix(&mut self) -> Parsed<Expr> {
        let first = self.peek();
        let mut operand = self.primary()?;
        loop {
            let kind = if self.eat(".") {
                self.member(operand)?
            } else if self.eat("[") {
                self.element(operand)?
            } else if self.eat("::") {
                let name = if self.at("new") { self.advance() } else { self.name()? };
                ExprKind::MethodReference(operand.into(), name.text.to_owned())
            } else {
                return Ok(operand);
            };
            self.descend()?;
            operand = self.node(first, kind);
        }
    }

    fn member(&mut self, operand: Expr) -> Parsed<ExprKind> {
        if self.eat("*") {
            return Ok(ExprKind::AllFields(operand.into()));
        }
        if self.eat("\\inv") {
            return Ok(ExprKind::InvariantFor(operand.into()));
        }
        if self.peek().text.starts_with('\\') {
            let keyword = Feature::Keyword(self.advance().text.to_owned());
            return Ok(ExprKind::Unsupported(keyword.into()));
        }
        let type_arguments = if self.at("<") { self.type_arguments()? } else { String::new() };
        let is_keyword = matches!(self.peek().text, "this" | "class" | "super");
        let name = if is_keyword { self.advance() } else { self.name()? }.text;
        if !self.at("(") {
            return Ok(ExprKind::Field(operand.into(), name.to_owned()));
        }
        let name = format!("{type_arguments}{name}");
        Ok(ExprKind::Call { receiver: Some(operand.into()), name, arguments: self.arguments()? })
    }

    /// After `[`: an index, or the `*` or `i .. j` of a set of locations.
    fn element(&mut self, array: Expr) -> Parsed<ExprKind> {
        let index = if self.eat("*") { None } else { Some(self.expression()?) };
        let is_range = self.eat("..");
        let has_end = is_range && !self.at("]") && !self.eat("*");
        let last = if has_end { Some(self.expression()?.into()) } else { None };
        self.expect("]")?;
        Ok(match index {
            Some(index) if !is_range => ExprKind::Index(array.into(), index.into()),
            first => ExprKind::Slice { array: array.into(), first: first.map(Box::new), last },
        })
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.expect("(")?;
        let arguments =
            if self.at(")") { Vec::new() } else { self.comma_separated(Self::expression)? };
        self.expect(")")?;
        Ok(arguments)
    }
}

/// Joins one or more operands. Each comes with its span, parentheses included.
fn joined(op: BinaryOp, mut operands: Vec<(Span, Expr)>) -> (Span, Expr) {
    let middle = match operands.len() {
        1 => return operands.remove(0),
        length if length > LONGEST_ROW => length / 2,
        length => length - 1,
    };
    let (right_span, right) = joined(op, operands.split_off(middle));
    let (left_span, left) = joined(op, operands);
    let span = Span::new(left_span.start, right_span.end);
    (span, Expr { span, kind: ExprKind::Binary(op, left.into(), right.into()) })
}
