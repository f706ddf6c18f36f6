//! A whole annotation: modifiers, spec cases, and what stands on its own.

use super::Parser;
use crate::jml::ast::Problem;
use crate::jml::clauses::{Annotation, Clause, ClauseKind, Consequence, SpecCase};
use crate::jml::keywords::{self, MethodClause};
use crate::jml::lexer::TokenKind;

/// How many letters may be wrong in a word that is taken for a misspelt keyword.
const MOST_TYPOS: usize = 2;

impl Parser<'_> {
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
            if self.eat("also") || self.eat(";") {
                after_also |= word == "also";
                continue;
            } else if keywords::is_modifier(word) {
                modifiers.push((self.advance().text.to_owned(), first.span));
                // KeY allows commas between modifiers.
                self.eat(",");
                continue;
            } else if keywords::is_redundant_section(word) {
                redundant = Some(self.advance().text);
            } else if let Some(kind) = self.item_keyword() {
                self.item(kind, is_static, &mut annotation);
            } else if declares {
                self.declaration(is_ghost, is_static, &mut annotation);
            } else {
                let case = self.spec_case();
                if let Some(section) = redundant {
                    let message = format!("the cases under `{section}` are not supported");
                    let problem = Problem::unsupported(first.span.start, message);
                    annotation.unchecked.push((self.span_from(first), problem));
                } else {
                    add_case(&mut annotation.cases, case, after_also);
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

    /// Takes at least one token.
    fn spec_case(&mut self) -> SpecCase {
        let (start, declared) = (self.next, self.scope.len());
        let mut case = SpecCase::default();
        if let Some(behavior) = keywords::behavior(self.peek().text) {
            case.behavior = Some((behavior, self.advance().span));
        }
        loop {
            let word = self.peek().text;
            if let Some(kind) = keywords::method_clause(word) {
                case.clauses.extend(self.method_clause(kind));
            } else if word == "{|" {
                self.nested_cases(&mut case);
            } else if self.next > start && (self.at_boundary() || keywords::starts_annotation(word))
            {
                break;
            } else {
                case.clauses.push(self.unknown_clause());
            }
        }
        self.scope.truncate(declared);
        case
    }

    fn nested_cases(&mut self, case: &mut SpecCase) {
        let opener = self.advance();
        let nested = self.nested(|parser| {
            let mut cases = Vec::new();
            while !parser.eat("|}") {
                if parser.at_end() {
                    return Err(Problem::mistake(opener.span.start, "this `{|` is never closed"));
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
        let mut problem = self.expected("a JML clause");
        let word = first.text.to_lowercase();
        let near = ["requires", "ensures", "signals", "signals_only", "assignable", "invariant"]
            .into_iter()
            .find(|keyword| strsim::damerau_levenshtein(keyword, &word) <= MOST_TYPOS);
        if let Some(keyword) = near {
            problem.message = format!("{}; did you mean `{keyword}`?", problem.message);
        }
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

fn is_about_member(modifier: &str) -> bool {
    !matches!(modifier, "public" | "protected" | "private" | "static" | "instance" | "code")
}

/// Clauses that a modifier or a declaration has parted from their case still belong to it: as a
/// case of their own they would have no precondition.
fn add_case(cases: &mut Vec<SpecCase>, case: SpecCase, after_also: bool) {
    match cases.last_mut() {
        Some(last) if !after_also && case.behavior.is_none() => {
            last.clauses.extend(case.clauses);
            last.nested.extend(case.nested);
        }
        _ => cases.push(case),
    }
}
