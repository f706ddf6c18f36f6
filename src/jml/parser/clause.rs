//! Single clauses: of a method, a class, a loop or a point in the code.

use super::{Parsed, Parser};
use crate::jml::ast::{Binder, Clause, ClauseKind, Consequence, ExprKind, Problem, TypeName};
use crate::jml::keywords::{MethodClause, Operands};
use crate::jml::lexer::{Token, TokenKind};

impl Parser<'_> {
    /// One clause of a spec case; several for an `old` that declares several variables.
    pub(super) fn method_clause(&mut self, kind: MethodClause) -> Vec<Clause> {
        let (keyword, start) = (self.peek(), self.next);
        let consequence = match kind {
            MethodClause::Requires
            | MethodClause::Old
            | MethodClause::Forall
            | MethodClause::ForeignPrecondition => Consequence::Validity,
            MethodClause::Signals | MethodClause::SignalsOnly => Consequence::Exceptions,
            MethodClause::Diverges => Consequence::Termination,
            _ => Consequence::None,
        };
        self.advance();
        let kinds = self.clause_body(kind, keyword, consequence).unwrap_or_else(|problem| {
            self.next = start;
            self.skip_clause();
            vec![ClauseKind::Unchecked(problem, consequence)]
        });
        let span = self.span_from(keyword);
        kinds.into_iter().map(|kind| Clause { span, kind }).collect()
    }

    fn clause_body(
        &mut self,
        kind: MethodClause,
        keyword: Token<'_>,
        consequence: Consequence,
    ) -> Parsed<Vec<ClauseKind>> {
        let unchecked = |consequence| ClauseKind::Unchecked(not_checked(keyword), consequence);
        if self.eat("\\not_specified") {
            self.end_clause()?;
            return Ok(Vec::new());
        }
        let clauses = match kind {
            MethodClause::Requires => vec![ClauseKind::Requires(self.expression()?)],
            MethodClause::Ensures => vec![ClauseKind::Ensures(self.expression()?)],
            MethodClause::Signals => vec![self.nested(Self::signals)?],
            MethodClause::SignalsOnly if self.eat("\\nothing") => {
                vec![ClauseKind::SignalsOnly(Vec::new())]
            }
            MethodClause::SignalsOnly => {
                vec![ClauseKind::SignalsOnly(self.comma_separated(Self::type_name)?)]
            }
            MethodClause::Old => {
                let ty = self.type_name()?;
                self.comma_separated(|parser| parser.old_variable(&ty))?
            }
            MethodClause::Forall => {
                let ty = self.type_name()?;
                for variable in
                    self.comma_separated(|parser| parser.declarator(&ty, Binder::Case))?
                {
                    self.declare(&variable);
                }
                vec![unchecked(Consequence::None)]
            }
            MethodClause::Diverges => match self.expression()?.kind {
                // That is the default, and what a `hang` finding checks.
                ExprKind::Literal(text) if text == "false" => Vec::new(),
                _ => vec![unchecked(consequence)],
            },
            MethodClause::Locations
            | MethodClause::Expressions
            | MethodClause::Relates
            | MethodClause::Determines => {
                self.operand_lists()?;
                vec![unchecked(consequence)]
            }
            MethodClause::ForeignPrecondition | MethodClause::Foreign => {
                return Err(not_checked(keyword));
            }
        };
        self.end_clause()?;
        Ok(clauses)
    }

    fn signals(&mut self) -> Parsed<ClauseKind> {
        self.expect("(")?;
        let exception = self.type_name()?;
        let variable =
            if self.at(")") { None } else { Some(self.declarator(&exception, Binder::Signals)?) };
        self.expect(")")?;
        if let Some(variable) = &variable {
            self.declare(variable);
        }
        let is_bare = self.at(";") || self.eat("\\not_specified");
        let predicate = if is_bare { None } else { Some(self.expression()?) };
        Ok(ClauseKind::Signals { exception, variable, predicate })
    }

    fn old_variable(&mut self, ty: &TypeName) -> Parsed<ClauseKind> {
        let variable = self.declarator(ty, Binder::Case)?;
        let value = self.expect("=").and_then(|()| {
            let (first, ty) = (self.peek(), variable.ty.clone());
            if self.at("{") { self.array_initializer(first, ty) } else { self.expression() }
        });
        // Declared even if its value is wrong: its uses must not fall back on a field of that name.
        self.declare(&variable);
        Ok(ClauseKind::Old(variable, value?))
    }

    /// Reads a clause that stands on its own, and gives the reason why it is not checked.
    pub(super) fn other_clause(&mut self, operands: Operands) -> Problem {
        let (keyword, start) = (self.peek(), self.next);
        self.advance();
        let parsed = match operands {
            _ if self.at(";") => Ok(()),
            Operands::Expressions | Operands::Locations => self.operand_lists(),
            Operands::Definition => self.definition(),
            Operands::Foreign => Err(not_checked(keyword)),
        };
        if let Err(problem) = parsed.and_then(|()| self.end_clause()) {
            self.next = start;
            self.skip_clause();
            return problem;
        }
        not_checked(keyword)
    }

    /// Expressions or locations, with the separators that various clauses put between them.
    fn operand_lists(&mut self) -> Parsed<()> {
        const SEPARATORS: [&str; 8] =
            [",", ":", "\\by", "\\given", "\\declassifies", "\\new_objects", "\\measured_by", "if"];
        loop {
            self.expression()?;
            if self.eat("for") {
                while !self.at(";") && !self.at_end() {
                    self.advance();
                }
            }
            if !SEPARATORS.iter().any(|separator| self.eat(separator)) {
                return Ok(());
            }
        }
    }

    /// An assignment, an increment, a call, or the right side of `represents`.
    fn definition(&mut self) -> Parsed<()> {
        let _prefix = self.eat("++") || self.eat("--");
        self.expression()?;
        let operator = self.peek();
        let assigns = operator.kind == TokenKind::Symbol && operator.text.ends_with('=');
        if assigns || operator.text == "\\such_that" {
            self.advance();
            self.expression()?;
        } else {
            let _postfix = self.eat("++") || self.eat("--");
        }
        Ok(())
    }

    /// Like OpenJML, forgives a missing semicolon where nothing else could follow.
    pub(super) fn end_clause(&mut self) -> Parsed<()> {
        if self.eat(";") || (self.peek().starts_line && self.at_boundary()) {
            while self.eat(";") {}
            return Ok(());
        }
        Err(self.expected("`;`"))
    }
}

fn not_checked(keyword: Token<'_>) -> Problem {
    Problem::unsupported(keyword.span.start, format!("`{}` is not supported", keyword.text))
}
