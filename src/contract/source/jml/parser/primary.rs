//! Operands: literals, names, `new`, and everything that starts with a backslash.

use super::heap::as_locations;
use super::types::typed_collection;
use super::{Parsed, Parser, literal};
use crate::contract::model::{Binder, Builtin, Literal, Problem, Quantifier};
use crate::contract::source::jml::lexer::{Token, TokenKind};
use crate::contract::source::jml::syntax::{Expr, ExprKind, Quantified, TypeName};
use crate::java;
use crate::note::contract::{Feature, SyntaxError, Unchecked, Wanted};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let first = self.peek();
        let literal = match first.kind {
            TokenKind::Number => literal::number(first.text, false),
            TokenKind::Character => literal::character(first.text),
            TokenKind::String => literal::string(first.text),
            TokenKind::Informal => Some(ExprKind::Unsupported(Unchecked::Informal)),
            TokenKind::Word if first.text.starts_with('\\') => return self.backslash_word(false),
            TokenKind::Word => return self.word(),
            _ if self.eat("(") => return self.parenthesized(),
            _ => return Err(self.expected(Wanted::Expression)),
        };
        let malformed = || Problem::mistake(first.span.start, SyntaxError::BadLiteral);
        let kind = literal.ok_or_else(malformed)?;
        self.advance();
        Ok(self.node(first, kind))
    }

    fn parenthesized(&mut self) -> Parsed<Expr> {
        let word = self.peek().text;
        let binds = quantifier(word).is_some() && !self.counts_turns(self.peek(), 1);
        let is_call = self.ahead(1).text == "(";
        let inner =
            if (binds && !(is_call && word == "\\infinite_union")) || is_foreign_binder(word) {
                self.backslash_word(true)?
            } else {
                self.expression()?
            };
        self.expect(")")?;
        Ok(inner)
    }

    /// Tells a loop's `\count` from the quantifier `\count int i; ...`, which a type follows.
    fn counts_turns(&self, word: Token<'_>, ahead: usize) -> bool {
        word.text == "\\count" && self.ahead(ahead).kind != TokenKind::Word
    }

    fn word(&mut self) -> Parsed<Expr> {
        let first = self.peek();
        if let Some(ty) = self.attempt(Self::class_literal) {
            return Ok(self.node(first, ExprKind::Literal(Literal::Class(ty.0))));
        }
        let kind = match first.text {
            "true" | "false" => ExprKind::Literal(Literal::Boolean(self.advance().text == "true")),
            _ if self.eat("null") => ExprKind::Literal(Literal::Null),
            "this" | "super" => ExprKind::Name(self.advance().text.to_owned()),
            "new" => return self.creation(),
            "switch" => return self.switch(),
            // A keyword that starts a line is the next clause, after one that was left unfinished.
            word if !self.at_name()
                || (first.starts_line && matches!(word, "requires" | "ensures" | "also")) =>
            {
                return Err(self.expected(Wanted::Expression));
            }
            word => {
                self.advance();
                let name = word.to_owned();
                if self.at("(") {
                    ExprKind::Call { receiver: None, name, arguments: self.arguments()? }
                } else {
                    self.scope.resolve(name)
                }
            }
        };
        Ok(self.node(first, kind))
    }

    /// The class literals that cannot be read as a field named `class`: `int.class` and `String[].class`.
    fn class_literal(&mut self) -> Parsed<TypeName> {
        if !java::is_primitive_type(self.peek().text) && self.ahead(2).text != "]" {
            return Err(self.expected(Wanted::Type));
        }
        let ty = self.type_name()?;
        self.expect(".")?;
        self.expect("class")?;
        Ok(ty)
    }

    fn creation(&mut self) -> Parsed<Expr> {
        let first = self.advance();
        let ty = self.type_name()?;
        if ty.0.ends_with("[]") {
            return self.nested(|parser| parser.array_initializer(first, ty));
        } else if self.at("[") {
            return self.sized_array(first, &ty);
        }
        let arguments = if self.at("(") { Some(self.arguments()?) } else { None };
        match arguments {
            Some(arguments) if !self.at("{") => Ok(self.node(first, ExprKind::New(ty, arguments))),
            _ if self.at("{") => {
                self.skip_brackets()?;
                Ok(self.unsupported(first, Feature::AnonymousClass))
            }
            _ => Err(self.expected(Wanted::Token("("))),
        }
    }

    fn sized_array(&mut self, first: Token<'_>, element: &TypeName) -> Parsed<Expr> {
        let mut lengths = Vec::new();
        while self.ahead(1).text != "]" && self.eat("[") {
            lengths.push(self.expression()?);
            self.expect("]")?;
        }
        let ty = format!("{}{}{}", element.0, "[]".repeat(lengths.len()), self.dimensions());
        Ok(self.node(first, ExprKind::New(TypeName(ty), lengths)))
    }

    pub(super) fn array_initializer(&mut self, first: Token<'_>, ty: TypeName) -> Parsed<Expr> {
        self.expect("{")?;
        let mut elements = Vec::new();
        while !self.eat("}") {
            elements.push(match ty.0.strip_suffix("[]") {
                Some(row) if self.at("{") => {
                    let (first, row) = (self.peek(), TypeName(row.to_owned()));
                    self.nested(|parser| parser.array_initializer(first, row))?
                }
                _ => self.expression()?,
            });
            if !self.at("}") {
                self.expect(",")?;
            }
        }
        Ok(self.node(first, ExprKind::ArrayOf(ty, elements)))
    }

    fn backslash_word(&mut self, parenthesized: bool) -> Parsed<Expr> {
        let first = self.advance();
        if first.text == "\\infinite_union" && self.eat("(") {
            let union = self.nested(|parser| parser.quantified(first, Quantifier::Union, true))?;
            return self.expect(")").map(|()| self.node(first, union.kind));
        } else if let Some(quantifier) =
            quantifier(first.text).filter(|_| !self.counts_turns(first, 0))
        {
            return self.nested(|parser| parser.quantified(first, quantifier, parenthesized));
        } else if let Some(class) = typed_collection(first.text).filter(|_| self.at(".")) {
            return Ok(self.node(first, ExprKind::Name(class.to_owned())));
        } else if let Some(function) = self.function(first)? {
            return Ok(self.node(first, function));
        }
        let kind = match first.text {
            "\\result" => ExprKind::Result,
            "\\count" | "\\index" => ExprKind::Turns,
            "\\seq_def" => {
                return self.nested(|parser| parser.bounded(first, Quantifier::Sequence));
            }
            "\\bsum" => return self.nested(|parser| parser.bounded(first, Quantifier::Sum)),
            "\\bprod" => return self.nested(|parser| parser.bounded(first, Quantifier::Product)),
            "\\let" => return self.nested(|parser| parser.bindings(first, None)),
            "\\lbl" | "\\lblpos" | "\\lblneg" if !self.at("(") => {
                self.name()?;
                return self.expression();
            }
            word => {
                if parenthesized {
                    self.next -= 2;
                    self.skip_brackets()?;
                    self.next -= 1;
                } else if self.at("(") {
                    self.skip_brackets()?;
                }
                return Ok(self.unsupported(first, Feature::Keyword(word.to_owned())));
            }
        };
        Ok(self.node(first, kind))
    }

    /// After the name of a function such as `\old`. None if the name is that of no known function.
    fn function(&mut self, name: Token<'_>) -> Parsed<Option<ExprKind>> {
        if let Some(builtin) = Builtin::function(name.text) {
            return self.builtin(name, builtin).map(Some);
        }
        let unary: fn(Box<Expr>) -> ExprKind = match name.text {
            "\\fresh" => return Ok(Some(ExprKind::Fresh(self.arguments()?))),
            "\\not_modified" => return Ok(Some(ExprKind::Unmodified(self.arguments()?))),
            "\\type" => return self.type_literal().map(Some),
            "\\old" => return self.old(name).map(Some),
            "\\pre" => ExprKind::Old,
            "\\before" => |operand| ExprKind::OldAt(operand, None),
            "\\other" => ExprKind::Other,
            "\\invariant_for" => ExprKind::InvariantFor,
            "\\java_math" => |operand| ExprKind::Arithmetic { wraps: true, operand },
            "\\bigint_math" => |operand| ExprKind::Arithmetic { wraps: false, operand },
            _ => return self.heap_function(name),
        };
        let changes_state = usize::from(matches!(name.text, "\\before" | "\\pre" | "\\other"));
        self.scope.state_changes += changes_state;
        let function = self.with_operand(name, |operand| unary(operand.into()));
        self.scope.state_changes -= changes_state;
        function.map(Some)
    }

    fn old(&mut self, keyword: Token<'_>) -> Parsed<ExprKind> {
        self.scope.state_changes += 1;
        let operands = self.arguments();
        self.scope.state_changes -= 1;
        let mut operands = operands?.into_iter();
        Ok(match (operands.next(), operands.next().map(|it| it.kind), operands.next()) {
            (Some(operand), None, _) => ExprKind::Old(operand.into()),
            (Some(operand), Some(ExprKind::Name(label)), None) => match &*label {
                "Pre" | "Old" => ExprKind::Old(operand.into()),
                _ => ExprKind::OldAt(operand.into(), Some(label)),
            },
            _ => miscounted(keyword, 1),
        })
    }

    /// After the name of a function that takes one operand.
    pub(super) fn with_operand(
        &mut self,
        name: Token<'_>,
        apply: impl FnOnce(Expr) -> ExprKind,
    ) -> Parsed<ExprKind> {
        let only = <[Expr; 1]>::try_from(self.arguments()?);
        Ok(only.map_or_else(|_| miscounted(name, 1), |[operand]| apply(operand)))
    }

    fn builtin(&mut self, name: Token<'_>, builtin: &'static Builtin) -> Parsed<ExprKind> {
        let is_bare = builtin.operands == Some(0) && !self.at("(");
        let mut operands = if is_bare { Vec::new() } else { self.arguments()? };
        if builtin.takes_locations() {
            operands = operands.into_iter().map(as_locations).collect();
        }
        let missed = builtin.operands.filter(|&wanted| wanted != operands.len());
        Ok(missed.map_or(ExprKind::Builtin(builtin, operands), |wanted| miscounted(name, wanted)))
    }

    fn type_literal(&mut self) -> Parsed<ExprKind> {
        self.expect("(")?;
        let first = self.peek();
        let TypeName(ty) = self.type_name()?;
        let class = self.node(first, ExprKind::Literal(Literal::Class(ty.clone())));
        self.expect(")")?;
        Ok(if ty.contains(['<', '\\']) {
            ExprKind::Unsupported(Unchecked::NoRuntimeClass(ty))
        } else {
            ExprKind::Builtin(Builtin::TYPE, vec![class])
        })
    }

    fn quantified(
        &mut self,
        first: Token<'_>,
        quantifier: Quantifier,
        parenthesized: bool,
    ) -> Parsed<Expr> {
        let mut ty = self.type_name()?;
        let variables = self.comma_separated(|parser| {
            if parser.ahead(1).kind == TokenKind::Word {
                ty = parser.type_name()?;
            }
            parser.declarator(&ty, Binder::Quantifier)
        })?;
        self.expect(";")?;
        for variable in &variables {
            self.scope.declare(variable);
        }
        self.eat(";");
        let mut body = self.expression()?;
        let mut range = None;
        // Without parentheses, a semicolon may just as well end the clause.
        if self.eat(";") {
            if parenthesized || !self.at_boundary() {
                self.scope.bind_patterns(&body, true);
                range = Some(std::mem::replace(&mut body, self.expression()?));
            } else {
                self.next -= 1;
            }
        }
        if quantifier == Quantifier::Union {
            body = as_locations(body);
        }
        let whole = Quantified { quantifier, variables, range, body };
        Ok(self.node(first, ExprKind::Quantified(whole.into())))
    }

    /// The rest of a `\let`, as one `Let` for each variable.
    fn bindings(&mut self, first: Token<'_>, earlier: Option<TypeName>) -> Parsed<Expr> {
        let ty = match earlier {
            Some(ty) if self.ahead(1).text == "=" => ty,
            _ => self.type_name()?,
        };
        let variable = self.declarator(&ty, Binder::Let)?;
        self.expect("=")?;
        let value = self.expression()?;
        self.scope.declare(&variable);
        let body = if self.at(",") {
            let comma = self.advance();
            self.nested(|parser| parser.bindings(comma, Some(ty)))?
        } else {
            self.expect(";")?;
            self.expression()?
        };
        Ok(self.node(first, ExprKind::Let(variable, value.into(), body.into())))
    }
}

fn miscounted(name: Token<'_>, wanted: usize) -> ExprKind {
    ExprKind::Unsupported(Unchecked::OperandCount { keyword: name.text.to_owned(), wanted })
}

fn quantifier(word: &str) -> Option<Quantifier> {
    Some(match word {
        "\\forall" => Quantifier::Forall,
        "\\exists" => Quantifier::Exists,
        "\\sum" => Quantifier::Sum,
        "\\product" => Quantifier::Product,
        "\\min" => Quantifier::Min,
        "\\max" => Quantifier::Max,
        "\\num_of" | "\\count" => Quantifier::Count,
        "\\infinite_union" => Quantifier::Union,
        _ => return None,
    })
}

/// Constructs of other dialects that fill a pair of parentheses with a syntax of their own.
fn is_foreign_binder(word: &str) -> bool {
    matches!(word, "\\choose" | "\\lbl" | "\\lblpos" | "\\lblneg")
}
