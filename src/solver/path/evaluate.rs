//! What the operations of a path compute, as Java does it.

use super::graph::{Kind, Node};
use crate::input::{from_float, to_float};
use crate::java::Primitive;
use crate::worker::path::{Operation, Orders, Sort};
use std::cmp::Ordering;

impl Sort {
    pub(super) fn primitive(self) -> Primitive {
        match self {
            Self::Int => Primitive::Int,
            Self::Long => Primitive::Long,
            Self::Float => Primitive::Float,
            Self::Double => Primitive::Double,
        }
    }

    pub(super) fn is_floating(self) -> bool {
        self.primitive().is_floating()
    }

    pub(super) fn bits(self) -> u32 {
        8 * self.primitive().bytes() as u32
    }
}

impl Operation {
    /// Whether Java's result may differ from ours in the last digits. Z3 knows none of these.
    pub(super) fn is_approximate(self) -> bool {
        self as u32 >= Self::Sin as u32
    }

    /// Whether it can give a sort from operands of these.
    pub(super) fn fits(self, sort: Sort, operands: &[Sort]) -> bool {
        use Operation as Op;
        use Sort::{Double, Int};
        match (self, operands) {
            (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder, _) => {
                operands == [sort; 2]
            }
            (Op::And | Op::Or | Op::Xor, _) => operands == [sort; 2] && !sort.is_floating(),
            (Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned, _) => {
                operands == [sort, Int] && !sort.is_floating()
            }
            (Op::Negate, _) => operands == [sort],
            (Op::Convert, &[from]) => from != sort,
            (Op::Reinterpret, &[from]) => from != sort && from.bits() == sort.bits(),
            (Op::Compare | Op::Test, &[left, right, Int]) => left == right && sort == Int,
            (Op::Choose, _) => operands == [Int, sort, sort],
            (Op::Select, [Int, table @ ..]) => {
                !table.is_empty() && table.iter().all(|&element| element == sort)
            }
            (Op::Atan2 | Op::Pow | Op::Hypot, _) => sort == Double && operands == [Double; 2],
            _ => self as u32 >= Op::Sqrt as u32 && sort == Double && operands == [Double],
        }
    }
}

/// One of [`Orders`].
pub fn order(sort: Sort, left: i64, right: i64) -> u32 {
    let ordering = if sort.is_floating() {
        to_float(left).partial_cmp(&to_float(right))
    } else {
        Some(left.cmp(&right))
    };
    match ordering {
        Some(Ordering::Less) => Orders::LESS,
        Some(Ordering::Equal) => Orders::EQUAL,
        Some(Ordering::Greater) => Orders::GREATER,
        None => Orders::UNORDERED,
    }
}

/// What a `Compare` or a `Test` gives for an order. `detail` is its third operand.
pub fn of_order(operation: Operation, order: u32, detail: i64) -> i64 {
    match order {
        _ if operation == Operation::Test => (detail & i64::from(order) != 0).into(),
        Orders::LESS => -1,
        Orders::EQUAL => 0,
        Orders::GREATER => 1,
        _ => detail,
    }
}

/// The value of a node, from those of the earlier nodes. None for a variable.
pub fn evaluate(node: &Node, earlier: &[Node], values: &[i64]) -> Option<i64> {
    let (operation, operands) = match &node.kind {
        Kind::Constant(value) => return Some(*value),
        Kind::Variable(_) => return None,
        Kind::Apply(operation, operands) => (*operation, operands),
    };
    let at = |place: usize| operands.get(place).map_or(0, |&operand| values[operand]);
    let (sort, from, a, b) = (node.sort, earlier[operands[0]].sort, at(0), at(1));
    Some(match operation {
        Operation::Compare | Operation::Test => of_order(operation, order(from, a, b), at(2)),
        Operation::Choose => at(if a == 0 { 2 } else { 1 }),
        Operation::Select => at(1 + a.clamp(0, operands.len() as i64 - 2) as usize),
        Operation::Convert => convert(from, sort, a),
        Operation::Reinterpret => reinterpret(sort, a),
        _ if sort.is_floating() => {
            from_float(of_floats(operation, to_float(a), to_float(b)), sort.primitive())
        }
        _ => of_integers(operation, sort, a, b),
    })
}

fn convert(from: Sort, to: Sort, value: i64) -> i64 {
    match (from.is_floating(), to) {
        (true, Sort::Int) => (to_float(value) as i32).into(),
        (true, Sort::Long) => to_float(value) as i64,
        (true, _) => from_float(to_float(value), to.primitive()),
        // By way of a double, a long would be rounded twice.
        (false, Sort::Float) => from_float((value as f32).into(), Primitive::Float),
        (false, _) => crate::input::from_integer(value, to.primitive()),
    }
}

pub fn reinterpret(to: Sort, value: i64) -> i64 {
    match to {
        Sort::Int => ((to_float(value) as f32).to_bits() as i32).into(),
        Sort::Float => from_float(f32::from_bits(value as u32).into(), Primitive::Float),
        Sort::Long => value,
        Sort::Double => from_float(to_float(value), Primitive::Double),
    }
}

/// A division by zero gives 0. Each path that has one also has the condition that rules it out.
fn of_integers(operation: Operation, sort: Sort, a: i64, b: i64) -> i64 {
    let distance = b as u32 % sort.bits();
    let wide = match operation {
        Operation::Add => a.wrapping_add(b),
        Operation::Subtract => a.wrapping_sub(b),
        Operation::Multiply => a.wrapping_mul(b),
        Operation::Divide | Operation::Remainder if b == 0 => 0,
        Operation::Divide => a.wrapping_div(b),
        Operation::Remainder => a.wrapping_rem(b),
        Operation::Negate => a.wrapping_neg(),
        Operation::ShiftLeft => a << distance,
        Operation::ShiftRight => a >> distance,
        Operation::ShiftRightUnsigned => {
            ((a as u64 & u64::MAX >> (64 - sort.bits())) >> distance) as i64
        }
        Operation::And => a & b,
        Operation::Or => a | b,
        _ => a ^ b,
    };
    crate::input::from_integer(wide, sort.primitive())
}

/// A double has enough digits that a float's result is the same when it is rounded twice.
fn of_floats(operation: Operation, a: f64, b: f64) -> f64 {
    match operation {
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a * b,
        Operation::Divide => a / b,
        Operation::Remainder => a % b,
        Operation::Negate => -a,
        Operation::Sqrt => a.sqrt(),
        Operation::Floor => a.floor(),
        Operation::Ceil => a.ceil(),
        Operation::Rint => a.round_ties_even(),
        Operation::Sin => a.sin(),
        Operation::Cos => a.cos(),
        Operation::Tan => a.tan(),
        Operation::Asin => a.asin(),
        Operation::Acos => a.acos(),
        Operation::Atan => a.atan(),
        Operation::Atan2 => a.atan2(b),
        Operation::Sinh => a.sinh(),
        Operation::Cosh => a.cosh(),
        Operation::Tanh => a.tanh(),
        Operation::Exp => a.exp(),
        Operation::Expm1 => a.exp_m1(),
        Operation::Log => a.ln(),
        Operation::Log10 => a.log10(),
        Operation::Log1p => a.ln_1p(),
        Operation::Cbrt => a.cbrt(),
        Operation::Hypot => a.hypot(b),
        // Here C gives 1, and Java does not.
        _ if !b.is_finite() && a.abs().total_cmp(&1.0).is_eq() => f64::NAN,
        _ => a.powf(b),
    }
}
