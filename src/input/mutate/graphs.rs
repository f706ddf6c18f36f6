//! Under `--any-state`: builds a linked structure field by field, whether or not calls could.
//!
//! Random links almost never meet an invariant. So each field gets one *role* for the whole
//! structure, as it has in real ones: `left` leads to a child, `parent` back, and `size` counts. The
//! children form a random tree, small ones first, and the other fields are derived from that. The
//! invariants judge whether the roles were guessed right. A field's name is a hint, and no more.

use crate::input::generate::{Generator, SHORT, bind};
use crate::input::model::scalar::from_integer;
use crate::input::model::{Call, CallTable, Form, Input, Kind, Schema, Value};
use crate::random::{Draw, Weighted};
use fastrand::Rng;

/// A structure has up to this many new objects, or seldom a multiple of that.
const FEW_OBJECTS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Child,
    /// Like `Child`, but where there is none it leads to the first new object, as in a ring.
    ChildOrFirst,
    Parent,
    Newest,
    Unchanged,
}

const LINKS: Weighted<Link> = Weighted::new(&[
    (Link::Child, 10),
    (Link::ChildOrFirst, 1),
    (Link::Parent, 3),
    (Link::Newest, 2),
    (Link::Unchanged, 2),
]);

#[derive(Clone, Copy)]
enum Number {
    /// How many objects are below its own and how many elements it has, plus 0 or 1.
    Size(i64),
    Height(i64),
    /// Ascends from the first child over the object to the others, as keys do in a search tree.
    InOrder,
    /// Times 1 or -1, as keys are in a heap.
    Depth(i64),
    Small,
    Any,
    Unchanged,
}

const NUMBERS: Weighted<Number> = Weighted::new(&[
    (Number::Size(0), 3),
    (Number::Size(1), 2),
    (Number::Height(0), 1),
    (Number::Height(1), 1),
    (Number::InOrder, 3),
    (Number::Depth(1), 1),
    (Number::Depth(-1), 1),
    (Number::Small, 2),
    (Number::Any, 2),
    (Number::Unchanged, 2),
]);

/// The usual names of fields, by how they start.
const NAMED_LINKS: [(&str, Link); 3] = [
    ("left right next root head first top child", Link::Child),
    ("parent prev pred", Link::Parent),
    ("tail last", Link::Newest),
];
const COUNTS: &str = "size count length len num";

/// One role in this many is chosen without regard to the field's name.
const HEEDLESS_ODDS: usize = 5;

fn role(rng: &mut Rng, field: &str) -> (Link, Number) {
    let (link, number) = (rng.weighted(&LINKS), rng.weighted(&NUMBERS));
    if rng.one_in(HEEDLESS_ODDS) {
        return (link, number);
    }
    let is_among = |names: &str| names.split(' ').any(|it| field.starts_with(it));
    let named = NAMED_LINKS.iter().find(|(names, _)| is_among(names));
    let count = Number::Size(rng.one_in(3).into());
    (named.map_or(link, |it| it.1), if is_among(COUNTS) { count } else { number })
}

struct Node {
    /// The call that makes the object.
    call: usize,
    parent: Option<usize>,
    /// Each with the callable that assigns it.
    children: Vec<(usize, usize)>,
}

struct Graph<'g, 'a> {
    generator: &'g mut Generator<'a>,
    /// By the index of the callable that assigns the field.
    roles: Vec<(Link, Number)>,
    nodes: Vec<Node>,
    calls: Vec<Call>,
}

/// Replaces an input by one call of a subject, on a new structure.
pub fn call_on_graph(generator: &mut Generator<'_>, input: &mut Input) {
    let mut fresh = Input::default();
    generator.add_subject(&mut fresh, 0);
    bind(generator, &mut fresh);
    let Some(last) = fresh.calls.pop() else { return };

    let roles = generator.table.callables.iter().map(|it| role(generator.rng, &it.name)).collect();
    let mut graph = Graph { generator, roles, nodes: Vec::new(), calls: fresh.calls };
    for operand in &last.operands {
        if let &Value::Result(call) = operand {
            graph.nodes = vec![Node { call, parent: None, children: Vec::new() }];
            graph.grow();
            graph.assign(0, 0, &mut 0);
        }
    }
    if graph.calls.len() < graph.generator.table.max_calls {
        input.calls = graph.calls;
        input.calls.push(last);
        generator.needs_binding = true;
    }
}

/// The callables that assign the fields of a call's result, each with the field's schema.
fn fields(table: &CallTable, maker: usize) -> impl Iterator<Item = (usize, &Schema)> {
    let assignments = table.methods_on[maker].iter().copied();
    let forced = assignments.filter(|&it| table.callables[it].form == Form::ForcedAssignment);
    forced.map(|it| (it, &table.callables[it].operands[1]))
}

impl Graph<'_, '_> {
    /// Fills a random free link at a time, so that a tree of any shape can come of it.
    fn grow(&mut self) {
        let table = self.generator.table;
        let mut free = self.free_links(0);
        let most = FEW_OBJECTS << self.generator.rng.doublings().min(2);
        for _ in 0..self.generator.rng.below(most + 1) {
            if free.is_empty() {
                break;
            }
            let (parent, field, pool) = free.swap_remove(self.generator.rng.below(free.len()));
            let producers = &table.pools[pool].producers;
            let is_first = self.generator.rng.bool();
            let producer =
                producers[if is_first { 0 } else { self.generator.rng.below(producers.len()) }];
            let node = self.nodes.len();
            self.nodes.push(Node {
                call: self.calls.len(),
                parent: Some(parent),
                children: Vec::new(),
            });
            self.calls.push(self.generator.call(producer));
            self.nodes[parent].children.push((field, node));
            free.extend(self.free_links(node));
        }
    }

    /// Each with the node, the field, and the pool of the objects that fit it.
    fn free_links(&self, node: usize) -> Vec<(usize, usize, usize)> {
        let table = self.generator.table;
        let link = |(field, schema): (usize, &Schema)| {
            let pool = schema.pool.filter(|&it| !table.pools[it].producers.is_empty())?;
            let is_child = matches!(self.roles[field].0, Link::Child | Link::ChildOrFirst);
            (is_child && schema.needs_call()).then_some((node, field, pool))
        };
        fields(table, self.calls[self.nodes[node].call].callable).filter_map(link).collect()
    }

    /// Sets the fields of a node and of all below it. Gives how many are below it, and its height.
    fn assign(&mut self, node: usize, depth: i64, visited: &mut i64) -> (i64, i64) {
        let (table, own) = (self.generator.table, self.nodes[node].call);
        let links: Vec<_> = self.free_links(node).into_iter().map(|(_, field, _)| field).collect();
        let (mut size, mut height, mut position) = (0, 0, None);
        for (index, &field) in links.iter().enumerate() {
            // In a list, an object comes before its only child.
            if index > 0 || links.len() == 1 {
                position.get_or_insert_with(|| std::mem::replace(visited, *visited + 1));
            }
            if let Some(child) = self.child(node, field) {
                let (below, high) = self.assign(child, depth + 1, visited);
                (size, height) = (size + below + 1, height.max(high + 1));
            }
        }
        let position = position.unwrap_or_else(|| std::mem::replace(visited, *visited + 1));
        let is_array = |it: &(usize, &Schema)| matches!(it.1.kind, Kind::Packed(_));
        let has_array = fields(table, self.calls[own].callable).any(|it| is_array(&it));
        let length = if has_array { self.generator.rng.below(SHORT + 1) } else { 0 };
        for (field, schema) in fields(table, self.calls[own].callable) {
            let number =
                |number| schema.primitive().map(|it| Value::Scalar(from_integer(number, it)));
            let value = match self.roles[field] {
                (link, _) if schema.needs_call() => self.linked(node, field, link, schema),
                (_, Number::Unchanged) => None,
                (_, order) if is_array(&(field, schema)) => Some(self.array(schema, length, order)),
                (_, Number::Any) => Some(self.generator.value(schema, SHORT)),
                _ if !schema.is_primitive() => Some(self.generator.value(schema, SHORT)),
                (_, Number::Size(extra)) => number(size + length as i64 + extra),
                (_, Number::Height(extra)) => number(height + extra),
                (_, Number::InOrder) => number(position),
                (_, Number::Depth(sign)) => number(sign * depth),
                (_, Number::Small) => number(self.generator.rng.below(SHORT + 1) as i64),
            };
            self.calls.extend(value.map(|value| Call::new(field, vec![Value::Result(own), value])));
        }
        (size, height)
    }

    /// Small numbers, in the order that a role suggests.
    fn array(&mut self, schema: &Schema, length: usize, role: Number) -> Value {
        let mut numbers: Vec<_> =
            (0..length).map(|_| self.generator.rng.below(length + 1) as i64).collect();
        match role {
            Number::InOrder => numbers.sort_unstable(),
            Number::Depth(sign) => numbers.sort_unstable_by_key(|it| sign * it),
            _ => {}
        }
        Value::Scalars(
            numbers
                .into_iter()
                .filter_map(|it| Some(from_integer(it, schema.primitive()?)))
                .collect(),
        )
    }

    fn child(&self, node: usize, field: usize) -> Option<usize> {
        self.nodes[node].children.iter().find(|it| it.0 == field).map(|it| it.1)
    }

    /// None leaves the field as its constructor has set it.
    fn linked(&self, node: usize, field: usize, link: Link, schema: &Schema) -> Option<Value> {
        let fits =
            |&other: &usize| self.generator.table.fits(schema, &self.calls[self.nodes[other].call]);
        let target = match link {
            Link::Child => self.child(node, field),
            Link::ChildOrFirst => {
                self.child(node, field).or_else(|| (0..self.nodes.len()).find(fits))
            }
            Link::Parent => self.nodes[node].parent.filter(fits),
            Link::Newest => (0..self.nodes.len()).rfind(fits),
            Link::Unchanged => return None,
        };
        target
            .map(|it| Value::Result(self.nodes[it].call))
            .or(schema.nullable.then_some(Value::Null))
    }
}
