//! Where the checks for a JML comment in a method's body can be put.

use crate::contract::model::Position;
use crate::java::{Body, Loop, Method, Span};
use crate::note::contract::{Feature, Misplaced, Unchecked};

#[derive(Clone)]
pub struct Anchor {
    /// For an `assert`, an `assume` or a `set`.
    pub position: Result<Position, Unchecked>,
    /// For the clauses of a loop.
    pub following_loop: Result<Loop, Unchecked>,
    /// For the contract of a block.
    pub following_block: Option<Span>,
    /// Where a ghost variable that is declared here goes out of scope.
    pub scope_end: usize,
}

impl Anchor {
    /// `comment` and `next_code` are the offsets of the comment, and of the code after it.
    pub fn find(method: &Method, code: &str, comment: usize, next_code: usize) -> Self {
        let nowhere = |reason: Unchecked| Self {
            position: Err(reason.clone()),
            following_loop: Err(reason),
            following_block: None,
            scope_end: comment,
        };
        let Some(body) = &method.statements else { return nowhere(Misplaced::NoStatement.into()) };
        if body.lambdas.iter().any(|lambda| lambda.contains(comment)) {
            return nowhere(Feature::JmlInLambda.into());
        }
        let block = body.blocks.iter().rfind(|block| block.span.contains(comment));
        let is_among_statements = block.is_some_and(|block| {
            !block.statements.iter().any(|statement| statement.contains(comment))
        });
        let position = match body.branches.iter().find(|branch| branch.start == next_code) {
            Some(&branch) => Ok(Position::Before(branch)),
            None if calls_a_constructor(&code[next_code..]) => {
                Err(Feature::JmlBeforeConstructorCall.into())
            }
            None if is_among_statements => Ok(Position::At(next_code)),
            None => Err(Misplaced::NoStatement.into()),
        };
        let following = body.blocks.iter().map(|it| it.span).find(|it| it.start == next_code);
        let stands_alone =
            matches!(position, Ok(Position::At(_))) && code[next_code..].starts_with('{');
        Self {
            position,
            following_block: following.filter(|_| stands_alone),
            following_loop: loop_at(body, next_code).cloned().ok_or(Misplaced::NoLoop.into()),
            scope_end: block.map_or(comment, |block| block.span.end),
        }
    }
}

/// The loop that starts at an offset, or whose body does: some people write a loop's clauses
/// between its header and its body.
fn loop_at(body: &Body, offset: usize) -> Option<&Loop> {
    let starting = body.loops.iter().find(|it| (it.span.start..=it.keyword).contains(&offset));
    starting.or_else(|| body.loops.iter().find(|it| it.body.start == offset))
}

fn calls_a_constructor(code: &str) -> bool {
    let rest = code.strip_prefix("this").or_else(|| code.strip_prefix("super"));
    rest.is_some_and(|rest| rest.trim_start().starts_with('('))
}
