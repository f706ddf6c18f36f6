//! The clauses of a spec case.

use super::{Parsed, Parser};
use crate::contract::model::{Behavior, Binder, Literal, Problem};
use crate::contract::source::jml::keywords::MethodClause;
use crate::contract::source::jml::lexer::Token;
use crate::contract::source::jml::syntax::{
    Clause, ClauseKind, Consequence, Expr, ExprKind, SpecCase, TypeName,
};
use crate::java::{Span, UnaryOp};
use crate::note::contract::{Feature, Wanted};

impl Parser<'_> {
    /// One clause of a spec case; several for an `old` that declares several variables. A
    /// `requires` with an `else` also gives the case for the calls that it refuses.
    pub(super) fn method_clause(&mut self, kind: MethodClause) -> (Vec<Clause>, Option<SpecCase>) {
        let (keyword, start) = (self.peek(), self.next);
        let consequence = match kind {
            MethodClause::Requires
            | MethodClause::Old
            | MethodClause::Forall
            | MethodClause::ForeignPrecondition => Consequence::Validity,
            MethodClause::Signals | MethodClause::SignalsOnly => Consequence::Exceptions,
            MethodClause::Diverges => Consequence::Termination,
            MethodClause::Assignable if self.is_only_about_another_heap() => Consequence::None,
            MethodClause::Assignable => Consequence::Frame,
            _ => Consequence::None,
        };
        self.advance();
        let body = self.clause_body(kind, keyword, consequence).and_then(|kinds| {
            let refusal = match &kinds[..] {
                [ClauseKind::Requires(condition)] if self.at("else") => {
                    Some(self.refusal(condition)?)
                }
                _ => None,
            };
            self.end_clause().map(|()| (kinds, refusal))
        });
        let (kinds, refusal) = body.unwrap_or_else(|problem| {
            self.next = start;
            self.skip_clause();
            (vec![ClauseKind::Unchecked(problem, consequence)], None)
        });
        let span = self.span_from(keyword);
        (kinds.into_iter().map(|kind| Clause { span, kind }).collect(), refusal)
    }

    /// From the `else` on: where the condition is false, the method must throw.
    fn refusal(&mut self, condition: &Expr) -> Parsed<SpecCase> {
        let keyword = self.advance();
        let exceptions = self.comma_separated(Self::type_name)?;
        let span = self.span_from(keyword);
        let negation = Expr {
            span: Span::new(condition.span.start, span.end),
            kind: ExprKind::Unary(UnaryOp::Not, condition.clone().into()),
        };
        let kinds = [ClauseKind::Requires(negation), ClauseKind::SignalsOnly(exceptions)];
        Ok(SpecCase {
            behavior: Some((Behavior::Exceptional, span)),
            clauses: kinds.into_iter().map(|kind| Clause { span, kind }).collect(),
            ..SpecCase::default()
        })
    }

    fn clause_body(
        &mut self,
        kind: MethodClause,
        keyword: Token<'_>,
        consequence: Consequence,
    ) -> Parsed<Vec<ClauseKind>> {
        let unchecked = |consequence| ClauseKind::Unchecked(not_checked(keyword), consequence);
        if !matches!(kind, MethodClause::Expressions | MethodClause::Measure) {
            self.skip_label();
        }
        if self.eat("\\not_specified") {
            return Ok(Vec::new());
        }
        self.heap_names()?;
        Ok(match kind {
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
                    self.scope.declare(&variable);
                }
                vec![unchecked(Consequence::None)]
            }
            MethodClause::Diverges => match self.expression()?.kind {
                // That is the default, and what a `hang` finding checks.
                ExprKind::Literal(Literal::Boolean(false)) => Vec::new(),
                ExprKind::Literal(Literal::Boolean(true)) => vec![ClauseKind::MayDiverge],
                _ => vec![unchecked(consequence)],
            },
            MethodClause::Assignable => vec![ClauseKind::Assignable(self.locations(keyword)?)],
            MethodClause::Measure => {
                let measure = self.expression()?;
                if self.at(",") || self.at("if") {
                    return Err(Problem::unsupported(
                        keyword.span.start,
                        Feature::LexicographicVariant,
                    ));
                }
                vec![ClauseKind::Measure(measure)]
            }
            MethodClause::Relates => vec![self.relates()?],
            MethodClause::Determines => vec![self.determines()?],
            MethodClause::Expressions => {
                self.operand_lists()?;
                vec![unchecked(consequence)]
            }
            MethodClause::ForeignPrecondition | MethodClause::Foreign => {
                return Err(not_checked(keyword));
            }
        })
    }

    fn signals(&mut self) -> Parsed<ClauseKind> {
        self.expect("(")?;
        let exception = self.type_name()?;
        let variable =
            if self.at(")") { None } else { Some(self.declarator(&exception, Binder::Signals)?) };
        self.expect(")")?;
        if let Some(variable) = &variable {
            self.scope.declare(variable);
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
        self.scope.declare(&variable);
        Ok(ClauseKind::Old(variable, value?))
    }

    /// The list after `assignable`. None for `\everything`.
    pub(super) fn locations(&mut self, keyword: Token<'_>) -> Parsed<Option<Expr>> {
        let mut is_everything = false;
        let listed = self.comma_separated(|parser| {
            let first = parser.peek();
            if parser.eat("\\everything") || parser.eat("\\not_specified") {
                is_everything = true;
            } else if parser.eat("*") {
                let this = parser.node(first, ExprKind::Name("this".to_owned()));
                return Ok(Some(this));
            } else if !parser.eat("\\nothing") && !parser.eat("\\strictly_nothing") {
                return parser.expression().map(Some);
            }
            Ok(None)
        })?;
        let locations = ExprKind::Locations(listed.into_iter().flatten().collect());
        Ok((!is_everything).then(|| self.node(keyword, locations)))
    }

    /// KeY's `requires<heap>` is about Java's own heap, as any clause is. No run has the other heaps.
    pub(super) fn heap_names(&mut self) -> Parsed<()> {
        if self.at("<") && self.ahead(1).text == "heap" && self.ahead(3).text != "<" {
            self.next += 3;
        } else if self.at("<") {
            return Err(Problem::unsupported(self.peek().span.start, Feature::NamedHeap));
        }
        Ok(())
    }

    /// At the keyword of a clause.
    fn is_only_about_another_heap(&self) -> bool {
        self.ahead(1).text == "<" && self.ahead(2).text != "heap" && self.ahead(4).text != "<"
    }

    /// Expressions or locations, with the separators that various clauses put between them.
    fn operand_lists(&mut self) -> Parsed<()> {
        const SEPARATORS: [&str; 6] =
            [",", ":", "\\declassifies", "\\new_objects", "\\measured_by", "if"];
        loop {
            self.expression()?;

            if !SEPARATORS.iter().any(|separator| self.eat(separator)) {
                return Ok(());
            }
        }
    }

    /// Like OpenJML, forgives a missing semicolon where nothing else could follow.
    pub(super) fn end_clause(&mut self) -> Parsed<()> {
        if self.eat(";") || (self.peek().starts_line && self.at_boundary()) {
            while self.eat(";") {}
            return Ok(());
        }
        Err(self.expected(Wanted::Token(";")))
    }
}

pub(super) fn not_checked(keyword: Token<'_>) -> Problem {
    Problem::unsupported(keyword.span.start, Feature::Keyword(keyword.text.to_owned()))
}
