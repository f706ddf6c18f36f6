//! Puts a question to Z3, with Java's integers as bit vectors and its floating numbers as IEEE's.

use super::graph::{Kind, Node, Variable};
use super::patch::from_bits;
use super::{Assignment, Question};
use crate::input::to_float;
use crate::java::Primitive;
use crate::solver::Solver;
use crate::solver::script::{Name, Script};
use crate::solver::z3::Answer;
use crate::worker::path::{Operation, Orders, Sort};
use anyhow::Result;
use std::fmt::Write;

/// No array or string may get longer than `max_len`.
pub fn ask_z3(
    solver: &mut Solver<'_>,
    question: &Question,
    max_len: usize,
) -> Result<Answer<Assignment>> {
    let mut writer =
        Writer { nodes: &question.nodes, script: Script::default(), names: Vec::new() };
    if !question.has_floats() {
        // Z3 then starts a third sooner.
        writer.script.text += "(set-logic QF_BV)\n";
    }
    for node in &question.nodes {
        let name = writer.node(node, max_len);
        writer.names.push(name);
    }
    for condition in &question.conditions {
        let holds = writer.related(condition.left, condition.right, condition.orders);
        writeln!(writer.script.text, "(assert {holds})")?;
    }
    let names: Vec<_> = question.variables().map(|(_, variable)| name_of(variable)).collect();
    let wanted: Vec<_> = names.iter().map(String::as_str).collect();
    let answer =
        solver.z3.check(&writer.script.text, &wanted, solver.seed, &mut solver.allowance)?;
    Ok(answer.map(|model| {
        let value = |(_, variable): (_, Variable)| {
            let &(bits, _) = model.get(&name_of(variable))?;
            Some((variable, from_bits(bits, variable.held_as())))
        };
        question.variables().filter_map(value).collect()
    }))
}

fn name_of(variable: Variable) -> String {
    format!("at{}{}", variable.offset, variable.held_as().descriptor())
}

/// The widths of the exponent and the significand.
fn format_of(sort: Sort) -> &'static str {
    if sort == Sort::Float { "8 24" } else { "11 53" }
}

fn sort_name(sort: Sort) -> String {
    if sort.is_floating() {
        format!("(_ FloatingPoint {})", format_of(sort))
    } else {
        format!("(_ BitVec {})", sort.bits())
    }
}

fn constant(sort: Sort, value: i64) -> String {
    match sort {
        Sort::Int => format!("#x{:08x}", value as u32),
        Sort::Long => format!("#x{value:016x}"),
        Sort::Float => format!("((_ to_fp 8 24) #x{:08x})", (to_float(value) as f32).to_bits()),
        Sort::Double => format!("((_ to_fp 11 53) #x{value:016x})"),
    }
}

struct Writer<'q> {
    nodes: &'q [Node],
    script: Script,
    /// Of the nodes that are written so far.
    names: Vec<Name>,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node, max_len: usize) -> Name {
        let term = match &node.kind {
            Kind::Constant(value) => return constant(node.sort, *value).into(),
            Kind::Variable(variable) => self.variable(*variable, node.sort, max_len),
            Kind::Apply(operation, operands) => self.application(*operation, node.sort, operands),
        };
        self.script.define(&sort_name(node.sort), format_args!("{term}"))
    }

    fn variable(&mut self, variable: Variable, sort: Sort, max_len: usize) -> String {
        let (name, primitive) = (name_of(variable), variable.held_as());
        let bits = if primitive == Primitive::Boolean { 1 } else { 8 * primitive.bytes() as u32 };
        self.script.declare(&name, &format!("(_ BitVec {bits})"));
        if variable.is_length {
            let _ = writeln!(self.script.text, "(assert (bvule {name} #x{max_len:08x}))");
        }
        match primitive {
            Primitive::Float | Primitive::Double => {
                format!("((_ to_fp {}) {name})", format_of(sort))
            }
            Primitive::Boolean | Primitive::Char => {
                format!("((_ zero_extend {}) {name})", sort.bits() - bits)
            }
            _ => format!("((_ sign_extend {}) {name})", sort.bits() - bits),
        }
    }

    fn application(&mut self, operation: Operation, sort: Sort, operands: &[usize]) -> String {
        let name = |place: usize| operands.get(place).map_or("", |&operand| &self.names[operand]);
        let (a, b, c, from) = (name(0), name(1), name(2), self.nodes[operands[0]].sort);
        let related = |orders| self.related(operands[0], operands[1], orders);
        match operation {
            Operation::Compare => {
                let [less, equal, greater] =
                    [Orders::LESS, Orders::EQUAL, Orders::GREATER].map(related);
                format!(
                    "(ite {less} #xffffffff (ite {equal} #x00000000 (ite {greater} #x00000001 {c})))"
                )
            }
            Operation::Test => {
                let Kind::Constant(orders) = self.nodes[operands[2]].kind else {
                    return c.to_owned();
                };
                format!("(ite {} #x00000001 #x00000000)", related(orders as u32))
            }
            Operation::Choose => format!("(ite (= {a} #x00000000) {c} {b})"),
            Operation::Select => self.selection(a, &operands[1..]),
            Operation::Convert => conversion(from, sort, a),
            Operation::Reinterpret if sort.is_floating() => {
                format!("((_ to_fp {}) {a})", format_of(sort))
            }
            Operation::Reinterpret => format!("(fp.to_ieee_bv {a})"),
            _ if sort.is_floating() => format!("({} {a} {b})", floating_function(operation)),
            Operation::ShiftLeft | Operation::ShiftRight | Operation::ShiftRightUnsigned => {
                let used = sort.bits().ilog2();
                let distance = format!(
                    "((_ zero_extend {}) ((_ extract {} 0) {b}))",
                    sort.bits() - used,
                    used - 1
                );
                format!("({} {a} {distance})", integer_function(operation))
            }
            _ => format!("({} {a} {b})", integer_function(operation)),
        }
    }

    /// A tree of choices by the bits of the index, which the path keeps within the table.
    fn selection(&self, index: &str, table: &[usize]) -> String {
        let Some(bit) = (table.len() - 1).checked_ilog2() else {
            return self.names[table[0]].to_string();
        };
        let (low, high) = table.split_at(1 << bit);
        let (low, high) = (self.selection(index, low), self.selection(index, high));
        if low == high {
            low
        } else {
            format!("(ite (= ((_ extract {bit} {bit}) {index}) #b1) {high} {low})")
        }
    }

    fn related(&self, left: usize, right: usize, orders: u32) -> String {
        let (a, b, is_floating) =
            (&self.names[left], &self.names[right], self.nodes[left].sort.is_floating());
        let [less, at_most, equal] =
            if is_floating { ["fp.lt", "fp.leq", "fp.eq"] } else { ["bvslt", "bvsle", "="] };
        if is_floating && orders & Orders::UNORDERED != 0 {
            return format!("(not {})", self.related(left, right, Orders::ALL & !orders));
        }
        match [Orders::LESS, Orders::EQUAL, Orders::GREATER].map(|order| orders & order != 0) {
            [false, false, false] => "false".to_owned(),
            [false, true, false] => format!("({equal} {a} {b})"),
            [true, false, false] => format!("({less} {a} {b})"),
            [false, false, true] => format!("({less} {b} {a})"),
            [true, true, false] => format!("({at_most} {a} {b})"),
            [false, true, true] => format!("({at_most} {b} {a})"),
            [true, false, true] if !is_floating => format!("(distinct {a} {b})"),
            [true, false, true] => format!("(or ({less} {a} {b}) ({less} {b} {a}))"),
            [true, true, true] => format!("(or ({at_most} {a} {b}) ({less} {b} {a}))"),
        }
    }
}

fn conversion(from: Sort, to: Sort, value: &str) -> String {
    if to.is_floating() {
        return format!("((_ to_fp {}) RNE {value})", format_of(to));
    } else if !from.is_floating() {
        let function = if to == Sort::Long { "sign_extend 32" } else { "extract 31 0" };
        return format!("((_ {function}) {value})");
    }
    let least = i64::MIN >> (64 - to.bits());
    let bound = |sign: f64| constant(from, (sign * least as f64).to_bits() as i64);
    let [zero, most, least] = [0, !least, least].map(|number| constant(to, number));
    let (high, low, bits) = (bound(-1.0), bound(1.0), to.bits());
    format!(
        "(ite (fp.isNaN {value}) {zero} (ite (fp.geq {value} {high}) {most} \
         (ite (fp.leq {value} {low}) {least} ((_ fp.to_sbv {bits}) RTZ {value}))))"
    )
}

fn integer_function(operation: Operation) -> &'static str {
    match operation {
        Operation::Add => "bvadd",
        Operation::Subtract => "bvsub",
        Operation::Multiply => "bvmul",
        Operation::Divide => "bvsdiv",
        Operation::Remainder => "bvsrem",
        Operation::Negate => "bvneg",
        Operation::ShiftLeft => "bvshl",
        Operation::ShiftRight => "bvashr",
        Operation::ShiftRightUnsigned => "bvlshr",
        Operation::And => "bvand",
        Operation::Or => "bvor",
        _ => "bvxor",
    }
}

/// For a question that suits Z3.
fn floating_function(operation: Operation) -> &'static str {
    match operation {
        Operation::Add => "fp.add RNE",
        Operation::Subtract => "fp.sub RNE",
        Operation::Multiply => "fp.mul RNE",
        Operation::Divide => "fp.div RNE",
        Operation::Negate => "fp.neg",
        Operation::Sqrt => "fp.sqrt RNE",
        Operation::Floor => "fp.roundToIntegral RTN",
        Operation::Ceil => "fp.roundToIntegral RTP",
        _ => "fp.roundToIntegral RNE",
    }
}
