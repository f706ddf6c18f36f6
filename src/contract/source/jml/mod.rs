//! JML as a source of contracts, in comments, in `.jml` files and as JML's Java annotations.
//!
//! 1. `comments` separates the JML of a file from its code; `lexer` and `parser` make `syntax` of it.
//! 2. `attach` finds the declaration or statement that each comment speaks of.
//! 3. `desugar` cuts the clauses into the model's conjuncts, and adds what JML implies.
//! 4. `typing` asks javac for the type of each expression.
//! 5. `elaborate` turns the syntax and the types into the model's expressions.
//!
//! Invariant: no text stops the reading. What cannot be understood becomes a conjunct or a stray
//! clause with a problem, and so a note. In this folder, a span identifies an expression in its file.

mod attach;
mod comments;
mod desugar;
mod elaborate;
pub mod java_annotations;
mod keywords;
mod lexer;
mod parser;
mod syntax;
mod type_names;
mod typing;

pub use comments::{Layers, has_foreign_text_in_code, words};
#[cfg(any(test, fuzzing))]
pub use parser::parse;

use crate::contract::model::{ConjunctId, Contracts};
use crate::contract::weave::Copies;
use crate::java::{CompileError, Program, TypedExpression};
use anyhow::Result;
use attach::Attached;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub first_conjunct: ConjunctId,
    /// For the classes and methods that do not say.
    pub is_nullable_by_default: bool,
}

/// The JML that has been read but not typed yet. Typing takes a run of javac, so it waits until
/// the targets are known to exist.
#[derive(Default)]
pub struct Untyped {
    layers: Vec<Layers>,
    drafts: BTreeMap<ConjunctId, Draft>,
    /// The blocks of model methods.
    blocks: BTreeMap<ConjunctId, syntax::JavaBlock>,
}

/// The syntax of one conjunct.
struct Draft {
    expr: syntax::Expr,
    /// The variable of an `old` declaration, or the exception of a `signals` clause.
    variable: Option<Arc<syntax::Local>>,
    /// Whether `spec_java_math` is in force.
    wraps: bool,
}

impl Draft {
    /// The JML variables that it declares or uses, each once, in the order of their declarations.
    fn variables(&self) -> impl Iterator<Item = &Arc<syntax::Local>> {
        let mut all: Vec<_> = self.variable.iter().collect();
        for expr in self.expr.descendants() {
            match &expr.kind {
                syntax::ExprKind::Local(local) | syntax::ExprKind::Let(local, ..) => {
                    all.push(local);
                }
                syntax::ExprKind::Quantified(quantified) => all.extend(&quantified.variables),
                _ => {}
            }
        }
        all.into_iter().map(|local| (local.id(), local)).collect::<BTreeMap<_, _>>().into_values()
    }
}

/// Gives contracts whose expressions are still pending: [`Untyped::elaborate`] adds those. The
/// outline has the declarations that javac found in the `.jml` files.
pub fn read(program: &Program, outline: &Program, options: Options) -> (Contracts, Untyped) {
    let layers: Vec<_> = program.files.iter().map(|file| Layers::of(&file.text)).collect();
    let mut attached = Attached::of(program, &layers);
    attached.merge_jml_files(program, outline, &layers);
    desugar::desugar(program, layers, attached, options)
}

/// As if the sources held no JML. A Java annotation such as `@Nullable` still counts.
pub fn ignore(program: &Program) -> (Contracts, Untyped) {
    let layers = program.files.iter().map(|_| Layers::of("")).collect();
    desugar::desugar(program, layers, Attached::default(), Options::default())
}

impl Untyped {
    /// Gives each conjunct its body, or a problem. `javac` type-checks copies of the sources.
    pub fn elaborate(
        self,
        contracts: &mut Contracts,
        program: &Program,
        javac: impl FnMut(&Copies) -> Result<(Vec<TypedExpression>, Vec<CompileError>)>,
    ) -> Result<()> {
        let types = typing::ask_javac(&self, contracts, program, javac)?;
        elaborate::add_bodies(&self, &types, contracts, program);
        Ok(())
    }
}
