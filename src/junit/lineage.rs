//! Where the objects of a script come from, and what has been done to them.

use crate::input::{Invocation, Script};

/// The variable on which a call is made, or else the first word of its expression.
pub fn receiver_of(call: &Invocation) -> &str {
    call.java.split('.').next().unwrap_or_default()
}

/// The call that gave a variable, then the call that gave the receiver of that one, and so on.
pub fn sources_of<'s>(
    script: &'s Script,
    variable: &str,
) -> impl Iterator<Item = &'s Invocation> + use<'s> {
    let giver = |name: &str| script.calls().find(|call| call.variable.as_deref() == Some(name));
    std::iter::successors(giver(variable), move |call| giver(receiver_of(call)))
}

/// The calls on a variable before the last call, the latest first.
pub fn calls_on<'s>(script: &'s Script, variable: &'s str) -> impl Iterator<Item = &'s Invocation> {
    script.calls().rev().skip(1).filter(move |call| receiver_of(call) == variable)
}
