//! A whole annotation: modifiers, spec cases, and what stands on its own.

use super::{Parsed, Parser};
use crate::contract::model::Problem;
use crate::contract::source::jml::keywords::{self, MethodClause};
use crate::contract::source::jml::lexer::TokenKind;
use crate::contract::source::jml::syntax::{Annotation, Clause, ClauseKind, Consequence, SpecCase};
use crate::java::Span;
use crate::note::contract::{Feature, Hint, SyntaxError, Unchecked, Wanted};

/// How many letters may be wrong in a word that is taken for a misspelt keyword.
const MOST_TYPOS: usize = 2;

impl<'a> Parser<'a> {
    pub(super) fn annotation(mut self) -> Annotation {
        let mut annotation = Annotation::default();
        // Modifiers belong to what follows them, which may be the Java declaration.
        let mut modifiers = Vec::new();
        let mut redundant = None;
        let mut after_also = false;
        while !self.at_end() {
            let first = self.peek();
            let word = first.text;
            let has = |wanted: &str| modifiers.iter().any(|(word, _)| word == wanted);
            let (is_ghost, is_static) = (has("ghost"), has("static"));
            let declares = is_ghost || has("model");
            let binds_only_own_body = has("code") || has("private");
            if self.eat("also") || self.eat(";") {
                after_also |= word == "also";
                continue;
            } else if keywords::is_modifier(word) {
                modifiers.push((self.advance().text.to_owned(), first.span));
                // KeY allows commas between modifiers.
                self.eat(",");
                continue;
            } else if let Some(name) = self.attempt(Self::java_annotation) {
                let span = self.span_from(first);
                match keywords::modifier_of_annotation(name) {
                    Some(modifier) => modifiers.push((modifier.to_owned(), span)),
                    None => refuse_annotation(name, span, &mut annotation),
                }
                continue;
            } else if !declares && self.at_unknown_modifier() {
                let problem = self.expected(Wanted::Modifier);
                annotation.unchecked.push((self.advance().span, problem));
                let is_declared_later = self.at_unknown_modifier() || self.at_boundary();
                modifiers.extend((!is_declared_later).then(|| ("model".to_owned(), first.span)));
                continue;
            } else if keywords::is_redundant_section(word) {
                redundant = Some(self.advance().text);
            } else if let Some(kind) = self.item_keyword() {
                self.item(kind, is_static, &mut annotation);
            } else if declares {
                self.declaration(is_ghost, is_static, &mut annotation);
            } else {
                let case =
                    SpecCase { binds_only_own_body, follows_also: after_also, ..self.spec_case() };
                if let Some(section) = redundant {
                    let reason = Unchecked::RedundantCases(String::from(section));
                    let problem = Problem::unsupported(first.span.start, reason);
                    annotation.unchecked.push((self.span_from(first), problem));
                } else {
                    add_case(&mut annotation.cases, case);
                }
                after_also = false;
            }
            // `pure` may stand before the cases too, but only ever speaks of the Java member.
            let kept = modifiers.drain(..).filter(|(word, _)| !declares && is_about_member(word));
            annotation.modifiers.extend(kept);
        }
        annotation.modifiers.extend(modifiers);
        annotation
    }

    /// Takes a Java annotation, and gives its simple name.
    pub(super) fn java_annotation(&mut self) -> Parsed<&'a str> {
        self.expect("@")?;
        let mut name = self.name()?;
        while self.eat(".") {
            name = self.name()?;
        }
        if self.at("(") {
            self.skip_brackets()?;
        }
        Ok(name.text)
    }

    /// Takes at least one token, so that the caller's loop ends.
    fn spec_case(&mut self) -> SpecCase {
        let (start, declared) = (self.next, self.scope.enter());
        let mut case = SpecCase::default();
        if let Some(behavior) = keywords::behavior(self.peek().text) {
            case.behavior = Some((behavior, self.advance().span));
            self.skip_label();
        }
        let mut refusals = Vec::new();
        loop {
            let word = self.peek().text;
            if let Some(kind) = keywords::method_clause(word) {
                let (clauses, refusal) = self.method_clause(kind);
                refusals.extend(refusal.map(|refusal| (clauses[0].span, refusal)));
                case.clauses.extend(clauses);
            } else if word == "{|" {
                self.nested_cases(&mut case);
            } else if self.next > start
                && (self.at_boundary()
                    || keywords::starts_annotation(word)
                    || self.at_unknown_modifier())
            {
                break;
            } else {
                case.clauses.push(self.unknown_clause());
            }
        }
        self.scope.leave(declared);
        for (clause, refusal) in refusals.into_iter().rev() {
            split_at_else(&mut case, clause, refusal);
        }
        case
    }

    fn nested_cases(&mut self, case: &mut SpecCase) {
        let opener = self.advance();
        let nested = self.nested(|parser| {
            let mut cases = Vec::new();
            while !parser.eat("|}") {
                if parser.at_end() {
                    return Err(Problem::mistake(
                        opener.span.start,
                        SyntaxError::NeverClosed("{|".to_owned()),
                    ));
                } else if keywords::is_modifier(parser.peek().text) || parser.at("also") {
                    parser.advance();
                } else {
                    cases.push(parser.spec_case());
                }
            }
            Ok(cases)
        });
        match nested {
            Ok(cases) => case.nested.extend(cases),
            Err(problem) => {
                let kind = ClauseKind::Unchecked(problem, Consequence::Validity);
                case.clauses.push(Clause { span: opener.span, kind });
            }
        }
    }

    fn unknown_clause(&mut self) -> Clause {
        let first = self.peek();
        let word = first.text.to_lowercase();
        let near = ["requires", "ensures", "signals", "signals_only", "assignable", "invariant"]
            .into_iter()
            .find(|keyword| strsim::damerau_levenshtein(keyword, &word) <= MOST_TYPOS);
        let problem = self.expected_with(Wanted::Clause, near.map(Hint::Meant));
        let consequence = match near.and_then(keywords::method_clause) {
            Some(MethodClause::Requires) => Consequence::Validity,
            Some(MethodClause::Signals | MethodClause::SignalsOnly) => Consequence::Exceptions,
            Some(MethodClause::Assignable) => Consequence::Frame,
            // This may be the rest of a precondition that a stray semicolon cut short.
            None if first.kind != TokenKind::Word => Consequence::Validity,
            _ => Consequence::None,
        };
        self.skip_clause();
        Clause { span: self.span_from(first), kind: ClauseKind::Unchecked(problem, consequence) }
    }
}

/// `requires P else E` splits its case into two nested ones: the usual one for `P`, and the refusal
/// for `!P`. The preconditions before it hold for both.
fn split_at_else(case: &mut SpecCase, clause: Span, refusal: SpecCase) {
    let at = case.clauses.partition_point(|other| other.span < clause);
    let later = case.clauses.split_off(at);
    let is_precondition = |clause: &Clause| {
        matches!(
            clause.kind,
            ClauseKind::Requires(_)
                | ClauseKind::Old(..)
                | ClauseKind::Unchecked(_, Consequence::Validity)
        )
    };
    let (shared, earlier): (Vec<_>, Vec<_>) = case.clauses.drain(..).partition(is_precondition);
    let usual = SpecCase {
        clauses: later.into_iter().chain(earlier).collect(),
        nested: std::mem::take(&mut case.nested),
        ..SpecCase::default()
    };
    (case.clauses, case.nested) = (shared, vec![usual, refusal]);
}

/// For an annotation that holds a clause as text, as `@Requires("n > 0")` does.
fn refuse_annotation(name: &str, span: Span, into: &mut Annotation) {
    let problem = Problem::unsupported(span.start, Feature::Annotation);
    let consequence = match name {
        "Requires" => Consequence::Validity,
        "Signals" | "SignalsOnly" => Consequence::Exceptions,
        _ => return into.unchecked.push((span, problem)),
    };
    let clauses = vec![Clause { span, kind: ClauseKind::Unchecked(problem, consequence) }];
    add_case(&mut into.cases, SpecCase { clauses, ..SpecCase::default() });
}

fn is_about_member(modifier: &str) -> bool {
    !matches!(modifier, "public" | "protected" | "private" | "static" | "instance" | "code")
}

/// In `requires a; pure ensures b;` the `ensures` still belongs to the first case. As a case of its
/// own it would have no precondition, and so admit every input.
fn add_case(cases: &mut Vec<SpecCase>, case: SpecCase) {
    match cases.last_mut() {
        Some(last) if !case.follows_also && case.behavior.is_none() => {
            last.clauses.extend(case.clauses);
            last.nested.extend(case.nested);
        }
        _ => cases.push(case),
    }
}
