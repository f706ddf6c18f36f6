//! A law of the JDK as assertions on the operands of a test's last calls.

use crate::contract::model::Law;
use crate::input::{Names, block};

/// The Java for the objects that a law speaks of.
pub struct LawOperands<'a> {
    pub receiver: &'a str,
    pub arguments: Vec<&'a str>,
    /// The first operand of the call before the last, for a law about three objects.
    pub first: Option<&'a str>,
    pub is_map: bool,
}

/// The statements that take the place of the last call. None if an operand is missing.
pub fn restate_law(law: Law, operands: &LawOperands<'_>, names: &mut Names) -> Option<Vec<String>> {
    let LawOperands { receiver: this, ref arguments, first, is_map } = *operands;
    let other = arguments.last().copied();
    let (contains, members) = if is_map { ("containsKey", ".keySet()") } else { ("contains", "") };
    let statement = match law {
        Law::Reflexive => format!("assertTrue({this}.equals({this}));"),
        Law::Symmetric => format!("assertEquals({this}.equals({0}), {0}.equals({this}));", other?),
        Law::Repeatable => format!("assertEquals({this}.equals({0}), {this}.equals({0}));", other?),
        Law::UnequalToNull => format!("assertFalse({this}.equals(null));"),
        Law::Transitive => {
            let (first, other) = (first?, other?);
            let premise = format!("{first}.equals({this}) && {this}.equals({other})");
            return Some(only_if(&premise, format!("assertTrue({first}.equals({other}));")));
        }
        Law::HashCode => {
            let claim = format!("assertEquals({this}.hashCode(), {}.hashCode());", other?);
            return Some(only_if(&format!("{this}.equals({})", other?), claim));
        }
        Law::EqualsReturns => format!("assertDoesNotThrow(() -> {this}.equals({}));", other?),
        Law::HashCodeReturns => format!("assertDoesNotThrow(() -> {this}.hashCode());"),
        Law::ToStringReturns => format!("assertDoesNotThrow(() -> {this}.toString());"),
        Law::CompareToAntisymmetric | Law::CompareToTransitive => {
            let sign =
                |left: &str, right: &str| format!("Integer.signum({left}.compareTo({right}))");
            return Some(of_order(&sign, first, [this, other?], names));
        }
        Law::CompareAntisymmetric | Law::CompareTransitive => {
            let sign = |left: &str, right: &str| {
                format!("Integer.signum({this}.compare({left}, {right}))")
            };
            return Some(of_order(&sign, first, [arguments.first()?, other?], names));
        }
        Law::NextReturns => {
            let claim = format!("assertDoesNotThrow(() -> {this}.next());");
            return Some(only_if(&format!("{this}.hasNext()"), claim));
        }
        Law::NextThrows => {
            let claim = format!(
                "assertThrows(java.util.NoSuchElementException.class, () -> {this}.next());"
            );
            return Some(only_if(&format!("!{this}.hasNext()"), claim));
        }
        Law::Size => {
            let (count, each) = (names.fresh("count"), names.fresh("element"));
            let all = if is_map { format!("{this}.entrySet()") } else { this.to_owned() };
            let turn = [format!("assertTrue(++{count} <= {this}.size());")];
            let counting = block(&format!("for (Object {each} : {all}) {{"), &turn, &["}"]);
            let claim = format!("assertEquals({count}, {this}.size());");
            return Some([vec![format!("int {count} = 0;")], counting, vec![claim]].concat());
        }
        Law::Emptiness => format!("assertEquals({this}.size() == 0, {this}.isEmpty());"),
        Law::ContainsMembers => {
            let each = names.fresh("element");
            let claim = [format!("assertTrue({this}.{contains}({each}));")];
            return Some(block(
                &format!("for (Object {each} : {this}{members}) {{"),
                &claim,
                &["}"],
            ));
        }
        Law::ContainsOnlyMembers => {
            let copy = format!("new java.util.ArrayList<Object>({this}{members})");
            format!("assertEquals({copy}.contains({0}), {this}.{contains}({0}));", other?)
        }
    };
    Some(vec![statement])
}

fn only_if(premise: &str, claim: String) -> Vec<String> {
    block(&format!("if ({premise}) {{"), &[claim], &["}"])
}

/// Antisymmetry, or with a first object transitivity.
fn of_order(
    sign: &dyn Fn(&str, &str) -> String,
    first: Option<&str>,
    [left, right]: [&str; 2],
    names: &mut Names,
) -> Vec<String> {
    let Some(first) = first else {
        return vec![format!("assertEquals(-{}, {});", sign(left, right), sign(right, left))];
    };
    let (one, two) = (names.fresh("firstStep"), names.fresh("secondStep"));
    let steps = [
        format!("int {one} = {};", sign(first, left)),
        format!("int {two} = {};", sign(left, right)),
    ];
    let claim = format!("assertEquals(Integer.signum({one} + {two}), {});", sign(first, right));
    [&steps[..], &only_if(&format!("{one} * {two} >= 0"), claim)].concat()
}
