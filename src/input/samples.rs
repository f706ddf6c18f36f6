//! Call tables for tests, which need no program.

use super::jdk::Maker;
use super::model::{CallTable, Callable, Constant, Form, Kind, Pool, Recipe, Schema};
use crate::java::{MethodId, Primitive};
use std::sync::Arc;

pub const MAX_LEN: usize = 40;
pub const MAX_CALLS: usize = 30;

/// The pools of a table here: objects of the class `A`, and arrays of `int`.
pub const OBJECTS: usize = 0;
pub const ARRAYS: usize = 1;

pub fn schema(name: &str, nullable: bool) -> Schema {
    let primitive = |name| Primitive::ALL.into_iter().find(|each| each.name() == name);
    let recipe = |maker, parts| Recipe { maker, parts };
    let kind = match (name, name.strip_suffix("[]")) {
        (_, Some(element)) => primitive(element)
            .map_or_else(|| Kind::Array(schema(element, nullable).into()), Kind::Packed),
        ("String", _) => Kind::String,
        ("Day", _) => Kind::Enum(["MON", "TUE", "WED"].map(Constant::new).into()),
        ("Float", _) => Kind::Boxed(Primitive::Float),
        ("A", _) => Kind::Object(Vec::new()),
        ("Any", _) => Kind::Object(vec![
            recipe(None, vec![schema("Float", false)]),
            recipe(None, vec![schema("Day", false).naming("Day")]),
            recipe(Some(Maker::Optional), vec![schema("A", false)]),
            recipe(Some(Maker::ArrayList), vec![schema("A[]", false)]),
        ]),
        _ => return Schema::new(Kind::Primitive(primitive(name).unwrap()), name),
    };
    let pool = [("A", OBJECTS), ("int[]", ARRAYS)].into_iter().find(|(ty, _)| *ty == name);
    Schema { nullable, pool: pool.map(|(_, pool)| pool), ..Schema::new(kind, name) }
}

/// A table whose subjects have these forms and parameter types. The first constructor among them
/// must need no object.
pub fn table(signatures: &[(Form, &str)], nullable: bool) -> CallTable {
    let callable = |&(form, parameters): &(Form, &str)| {
        let receiver = (form == Form::Instance).then(|| schema("A", false));
        let nullable = nullable && form != Form::Holder;
        let parameters = parameters.split(' ').map(|name| schema(name, nullable));
        let operands: Vec<_> = receiver.into_iter().chain(parameters).collect();
        let types: Vec<_> = operands.iter().map(|operand| operand.java.as_str()).collect();
        Arc::new(Callable {
            signature: crate::hash::stable_hash(&types.concat()),
            operand_names: vec!["values".to_owned(); operands.len()],
            result: Some(if form == Form::Holder { "int[]" } else { "A" }.to_owned()),
            operands,
            ..Callable::driver(MethodId { class: 0, index: 0 }, form, "A", "f")
        })
    };
    let subjects = signatures.len();
    let producers: Vec<_> =
        (0..subjects).filter(|&each| signatures[each].0 == Form::Constructor).collect();
    let pools = vec![
        Pool { givers: producers.clone(), producers, holder: None },
        Pool { givers: vec![subjects], producers: Vec::new(), holder: Some(subjects) },
    ];
    let callables = signatures.iter().chain([&(Form::Holder, "int[]")]).map(callable).collect();
    CallTable {
        is_chained: subjects > 1,
        max_calls: MAX_CALLS,
        ..CallTable::new(callables, subjects, pools, MAX_LEN)
    }
}

/// Whether the rules of a table may admit each call of an input.
#[cfg(test)]
pub fn may_admit(table: &CallTable, input: &super::Input) -> bool {
    let context =
        &mut super::precondition::evaluate::Context { fuel: 1 << 20, ..Default::default() };
    input.calls.iter().all(|call| {
        let operands = &table.callables[call.callable].operands;
        table.rules_of(call).is_none_or(|rules| rules.may_admit(operands, call, context))
    })
}

pub const EVERY_TYPE: [(Form, &str); 6] = [
    (Form::Instance, "boolean byte short char long"),
    (Form::Constructor, "int String"),
    (Form::Constructor, "A A[] Any"),
    (Form::Instance, "float double Float Day"),
    (Form::Instance, "int[][] String[] Day[] float[] Float[]"),
    (Form::Static, "int[] int int[] A"),
];
