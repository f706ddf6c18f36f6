//! Ghost and model declarations.

use super::{Parsed, Parser};
use crate::contract::model::{Binder, Problem};
use crate::contract::source::jml::keywords;
use crate::contract::source::jml::lexer::{Token, TokenKind};
use crate::contract::source::jml::syntax::{
    Annotation, Clause, ClauseKind, Consequence, Expr, ExprKind, Item, ItemKind, Local, ModelBody,
    ModelMethod, SpecCase, TypeName,
};
use crate::java::{BinaryOp, Span};
use crate::note::contract::{Feature, Unchecked, Wanted};
use std::sync::Arc;

impl Parser<'_> {
    /// What follows `ghost` or `model`. A model method takes the spec cases before it for its own.
    pub(super) fn declaration(&mut self, is_ghost: bool, is_static: bool, into: &mut Annotation) {
        let (first, start) = (self.peek(), self.next);
        let has_contract = self.declares_method();
        let mut cases = if has_contract { std::mem::take(&mut into.cases) } else { Vec::new() };
        if !cases.is_empty() {
            into.modifiers.clear();
        }
        let mut claims = Vec::new();
        let mut declared = if has_contract {
            self.model_method(&cases, &mut claims).map(|method| vec![ItemKind::Method(method)])
        } else {
            self.variables(is_ghost)
        };
        if declared.is_err() {
            self.next = start;
            self.skip_declaration(has_contract);
        }
        let span = self.span_from(first);
        let defining = declared.iter().flatten().find_map(|kind| match kind {
            ItemKind::Method(ModelMethod { body: Some(ModelBody::Value(value)), .. }) => {
                Some(value.children().last()?.span.start)
            }
            _ => None,
        });
        for case in &mut cases {
            case.clauses.retain(|clause| !defining.is_some_and(|at| clause.span.contains(at)));
        }
        if let Ok([ItemKind::Method(method @ ModelMethod { body: Some(_), .. })]) =
            declared.as_deref_mut()
        {
            method.cases = cases.iter_mut().filter_map(take_checkable).collect();
        }
        match declared {
            Ok(kinds) => {
                into.items.extend(kinds.into_iter().map(|kind| Item { span, is_static, kind }));
            }
            Err(problem) => into.unchecked.push((span, problem)),
        }
        let clauses = clause_spans(&cases);
        for (spans, reason) in
            [(clauses, Unchecked::ContractOfModelMethod), (claims, Unchecked::JmlInModelMethod)]
        {
            let problem = |span: Span| (span, Problem::unsupported(span.start, reason.clone()));
            into.unchecked.extend(spans.into_iter().map(problem));
        }
    }

    /// Whether a method or a class is declared here: a parenthesis or a brace comes before any `=`
    /// or `;`.
    fn declares_method(&self) -> bool {
        let mut ahead = self.tokens[self.next..].iter().map(|token| token.text);
        let sign = ahead.find(|text| matches!(*text, "(" | ")" | "{" | "=" | ";"));
        matches!(sign, Some("(" | ")" | "{"))
    }

    /// Whether a declaration starts here with a word that is no known modifier, as in `memoized
    /// model int f()` or `modle int f()`. Taking it for a clause would give the cases before it to
    /// the next Java method.
    pub(super) fn at_unknown_modifier(&self) -> bool {
        let is_of_header = |token: &&Token<'_>| {
            token.kind == TokenKind::Word || matches!(token.text, "[" | "]" | "." | "<" | ">" | "?")
        };
        let header: Vec<_> = self.tokens[self.next..].iter().take_while(is_of_header).collect();
        let mut words = header.iter().map(|token| token.text);
        let is_method = matches!(header[..], [_, second, .., name] if
            [second, name].iter().all(|token| token.kind == TokenKind::Word))
            && self.ahead(header.len()).text == "("
            && !header.iter().any(|token| token.text.starts_with('\\') || token.text == "new");
        self.at_name()
            && !keywords::starts_annotation(self.peek().text)
            && (is_method || words.any(|word| matches!(word, "model" | "ghost")))
    }

    fn skip_declaration(&mut self, may_have_body: bool) {
        if !may_have_body {
            return self.skip_clause();
        }
        while !self.at("{") && !self.at(";") && !self.at_end() {
            self.advance();
        }
        if !self.eat(";") {
            let _unclosed = self.skip_brackets();
        }
    }

    fn variables(&mut self, is_ghost: bool) -> Parsed<Vec<ItemKind>> {
        let first = self.peek();
        let ty = self.type_name()?;
        let variables = self.comma_separated(|parser| parser.variable(first, &ty, is_ghost))?;
        self.end_clause()?;
        Ok(variables)
    }

    fn variable(&mut self, first: Token<'_>, ty: &TypeName, is_ghost: bool) -> Parsed<ItemKind> {
        let local = self.declarator(ty, Binder::Ghost)?;
        let (start, opening) = (self.next, self.ahead(1));
        let value = match (self.eat("="), opening.text) {
            (false, _) => Ok(None),
            (true, "{") => self.array_initializer(opening, local.ty.clone()).map(Some),
            (true, _) => self.expression().map(Some),
        };
        // Declared even if its value is wrong: its uses must not fall back on a field of that name.
        let value = value.unwrap_or_else(|problem| {
            self.next = start;
            self.skip_clause();
            self.next -= usize::from(self.tokens[self.next - 1].text == ";");
            Some(self.node(opening, ExprKind::Unsupported(problem.reason)))
        });
        let kind = if self.in_code {
            self.scope.declare(&local);
            ExprKind::Local(Arc::clone(&local))
        } else {
            ExprKind::Name(local.name.clone())
        };
        let target = Expr { span: local.span, kind };
        let initial = self.node(first, ExprKind::Assignment(target.into(), value.map(Box::new)));
        Ok(ItemKind::Variable { local, is_ghost, initial })
    }

    fn model_method(&mut self, cases: &[SpecCase], claims: &mut Vec<Span>) -> Parsed<ModelMethod> {
        let first = self.peek();
        let type_parameters = self.at("<").then(|| self.type_parameters());
        if matches!(self.peek().text, "class" | "interface" | "enum" | "void")
            || self.ahead(1).text == "("
        {
            return Err(Problem::unsupported(first.span.start, Feature::ModelWithoutResult));
        }
        let ty = self.type_name()?;
        let result = self.declarator(&ty, Binder::Ghost)?;
        self.expect("(")?;
        let parameter = |parser: &mut Self| {
            let ty = parser.type_name()?;
            parser.declarator(&ty, Binder::Ghost)
        };
        let parameters = if self.at(")") { Vec::new() } else { self.comma_separated(parameter)? };
        self.expect(")")?;
        if self.eat("throws") {
            self.comma_separated(Self::type_name)?;
        }
        let opening = self.peek();
        let value = if self.eat(";") {
            promised_value(cases)
        } else {
            self.attempt(|parser| parser.only_return(claims))
        };
        let body = match value {
            Some(value) => Some(ModelBody::Value(assignment(&result, first.span, value))),
            None if opening.text == ";" => None,
            None if opening.text == "{" => Some(ModelBody::Java(self.java_block(claims)?)),
            None => return Err(self.expected(Wanted::MethodBody)),
        };
        Ok(ModelMethod { result, type_parameters, parameters, body, cases: Vec::new() })
    }

    fn type_parameters(&mut self) -> Span {
        let (first, mut open) = (self.advance(), 1);
        while open > 0 && !self.at_end() {
            match self.advance().text {
                "<" => open += 1,
                ">" => open -= 1,
                _ => {}
            }
        }
        self.span_from(first)
    }
}

/// Moves the `requires` and `ensures` clauses out of a model method's case, if they can be checked.
fn take_checkable(case: &mut SpecCase) -> Option<SpecCase> {
    let has = |test: fn(&ClauseKind) -> bool| case.clauses.iter().any(|it| test(&it.kind));
    let is_unknown = has(|it| {
        matches!(it, ClauseKind::Old(..) | ClauseKind::Unchecked(_, Consequence::Validity))
    });
    if is_unknown || !case.nested.is_empty() || !has(|it| matches!(it, ClauseKind::Ensures(_))) {
        return None;
    }
    let is_checkable =
        |it: &mut Clause| matches!(it.kind, ClauseKind::Requires(_) | ClauseKind::Ensures(_));
    let clauses = case.clauses.extract_if(.., is_checkable).collect();
    Some(SpecCase { clauses, ..SpecCase::default() })
}

fn clause_spans(cases: &[SpecCase]) -> Vec<Span> {
    let of_case = |case: &SpecCase| {
        let own = case.clauses.iter().map(|clause| clause.span);
        own.chain(clause_spans(&case.nested)).collect::<Vec<_>>()
    };
    cases.iter().flat_map(of_case).collect()
}

fn assignment(result: &Arc<Local>, first: Span, value: Expr) -> Expr {
    let target = Expr { span: result.span, kind: ExprKind::Local(Arc::clone(result)) };
    let span = Span::new(first.start, result.span.end);
    Expr { span, kind: ExprKind::Assignment(target.into(), Some(value.into())) }
}

/// The `e` of `ensures \result == e`, in the one spec case of a method without a body.
fn promised_value(cases: &[SpecCase]) -> Option<Expr> {
    let [case] = cases else { return None };
    case.clauses.iter().find_map(|clause| {
        let ClauseKind::Ensures(Expr {
            kind: ExprKind::Binary(BinaryOp::Equal | BinaryOp::Equivalent, left, value),
            ..
        }) = &clause.kind
        else {
            return None;
        };
        let is_result = |expr: &Expr| matches!(expr.kind, ExprKind::Result);
        let stands_alone =
            !value.descendants().any(is_result) && value.free_locals().next().is_none();
        (is_result(left) && stands_alone).then(|| (**value).clone())
    })
}
