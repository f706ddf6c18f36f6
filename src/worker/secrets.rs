//! Keeps the values of the user's system properties, which may be passwords, out of failures.

use super::Failure;

/// A shorter value, such as `true` or `8080`, is no secret, and is often part of a text by chance.
const SHORTEST_SECRET: usize = 6;

/// Conceals those values in a failure's message, and in the values that it shows.
pub fn conceal(failure: &mut Failure, jvm_args: &[String]) {
    let shown = failure.values.iter_mut().map(|(_, shown)| shown);
    let compared = failure.difference.iter_mut().flat_map(|difference| {
        let sides = difference.sides.iter_mut().flat_map(|side| [&mut side.whole, &mut side.part]);
        sides.chain([&mut difference.path])
    });
    for text in shown.chain(compared).chain([&mut failure.message]) {
        conceal_in(text, jvm_args);
    }
}

/// Writes `${name}` for the value of each `-Dname=value`.
pub fn conceal_in(text: &mut String, jvm_args: &[String]) {
    let properties = jvm_args.iter().filter_map(|arg| arg.strip_prefix("-D")?.split_once('='));
    for (name, value) in properties {
        if value.len() >= SHORTEST_SECRET && text.contains(value) {
            *text = text.replace(value, &format!("${{{name}}}"));
        }
    }
}
