//! Numbers in SMT-LIB. An integer is a signed bit-vector, and each result is wide enough that
//! nothing wraps: so JML's unbounded arithmetic is exact, and Java's is a cast after it.

use super::script::{Name, Script, Truth};
use crate::formula::{Operator, Relation, wrapped};
use crate::java::Primitive;

/// Z3 cannot multiply wider integers in any useful time.
const MOST_BITS: u32 = 320;

#[derive(Clone, PartialEq, Eq)]
pub enum Integer {
    Known(i128),
    /// A bit-vector of so many bits.
    Named(Name, u32),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Float(pub Name, pub Primitive);

pub fn vector(bits: u32) -> String {
    format!("(_ BitVec {bits})")
}

/// The sizes of the exponent and the significand.
fn format(ty: Primitive) -> &'static str {
    if ty == Primitive::Float { "8 24" } else { "11 53" }
}

impl Integer {
    fn bits(&self) -> u32 {
        match *self {
            Self::Known(value) => 129 - (if value < 0 { !value } else { value }).leading_zeros(),
            Self::Named(_, bits) => bits,
        }
    }

    /// As a term of so many bits: extended by its sign, or cut off.
    fn sized(&self, bits: u32) -> String {
        match self {
            Self::Known(value) if *value < 0 => {
                format!("(bvneg (_ bv{} {bits}))", value.unsigned_abs())
            }
            Self::Known(value) => format!("(_ bv{value} {bits})"),
            Self::Named(name, own) if *own <= bits => {
                format!("((_ sign_extend {}) {name})", bits - own)
            }
            Self::Named(name, _) => format!("((_ extract {} 0) {name})", bits - 1),
        }
    }
}

impl Script {
    fn integer(&mut self, bits: u32, term: std::fmt::Arguments<'_>) -> Integer {
        Integer::Named(self.define(&vector(bits), term), bits)
    }

    /// None if the result would be too wide. A division by zero gives some value.
    pub fn apply(&mut self, operator: Operator, a: &Integer, b: &Integer) -> Option<Integer> {
        if let (&Integer::Known(a), &Integer::Known(b)) = (a, b)
            && let Some(result) = operator.on_integers(a, b)
        {
            return Some(Integer::Known(result));
        }
        let widest = a.bits().max(b.bits());
        let (name, bits) = match (operator, b) {
            (Operator::Add, _) => ("bvadd", widest + 1),
            (Operator::Subtract, _) => ("bvsub", widest + 1),
            (Operator::Multiply, _) => ("bvmul", a.bits() + b.bits()),
            (Operator::Divide, _) => ("bvsdiv", widest + 1),
            (Operator::Remainder, _) => ("bvsrem", widest),
            (Operator::And, _) => ("bvand", widest),
            (Operator::Or, _) => ("bvor", widest),
            (Operator::Xor, _) => ("bvxor", widest),
            (Operator::ShiftLeft, Integer::Known(amount)) => {
                ("bvshl", widest + (amount & 63) as u32)
            }
            (Operator::ShiftLeft, _) => ("bvshl", widest + 63),
            (Operator::ShiftRight, _) => ("bvashr", widest),
            (Operator::Min | Operator::Max, _) => {
                let relation =
                    if operator == Operator::Min { Relation::Less } else { Relation::Greater };
                let prefers_a = self.compare(relation, a, b);
                return Some(self.choose(&prefers_a, a, b));
            }
        };
        (bits <= MOST_BITS).then(|| {
            self.integer(bits, format_args!("({name} {} {})", a.sized(bits), b.sized(bits)))
        })
    }

    pub fn compare(&mut self, relation: Relation, a: &Integer, b: &Integer) -> Truth {
        if let (Integer::Known(a), Integer::Known(b)) = (a, b) {
            return Truth::Known(relation.holds(a, b));
        }
        let name = match relation {
            Relation::Equal => "=",
            Relation::NotEqual => "distinct",
            Relation::Less => "bvslt",
            Relation::AtMost => "bvsle",
            Relation::Greater => "bvsgt",
            Relation::AtLeast => "bvsge",
        };
        let bits = a.bits().max(b.bits());
        self.truth(format_args!("({name} {} {})", a.sized(bits), b.sized(bits)))
    }

    pub fn choose(&mut self, test: &Truth, then: &Integer, otherwise: &Integer) -> Integer {
        let bits = then.bits().max(otherwise.bits());
        match test {
            Truth::Known(false) => otherwise.clone(),
            Truth::Named(test) if then != otherwise => self.integer(
                bits,
                format_args!("(ite {test} {} {})", then.sized(bits), otherwise.sized(bits)),
            ),
            _ => then.clone(),
        }
    }

    /// Java's cast to an integer type.
    pub fn wrap(&mut self, value: &Integer, target: Primitive) -> Integer {
        let bits = 8 * target.bytes() as u32;
        match value {
            Integer::Known(value) => Integer::Known(wrapped(*value, target)),
            _ if target == Primitive::Char => self.unsigned(&value.sized(bits), bits),
            _ if value.bits() <= bits => value.clone(),
            Integer::Named(..) => self.integer(bits, format_args!("{}", value.sized(bits))),
        }
    }

    pub fn unsigned(&mut self, term: &str, bits: u32) -> Integer {
        self.integer(bits + 1, format_args!("((_ zero_extend 1) {term})"))
    }

    fn float(&mut self, ty: Primitive, term: std::fmt::Arguments<'_>) -> Float {
        Float(self.define(&format!("(_ FloatingPoint {})", format(ty)), term), ty)
    }

    pub fn float_of_bits(&mut self, bits: &str, ty: Primitive) -> Float {
        self.float(ty, format_args!("((_ to_fp {}) {bits})", format(ty)))
    }

    pub fn float_constant(&mut self, value: f64, ty: Primitive) -> Float {
        let bits = match ty {
            Primitive::Float => format!("#x{:08x}", (value as f32).to_bits()),
            _ => format!("#x{:016x}", value.to_bits()),
        };
        self.float_of_bits(&bits, ty)
    }

    pub fn float_of_integer(&mut self, value: &Integer, ty: Primitive) -> Float {
        match *value {
            Integer::Known(value) if ty == Primitive::Float => {
                self.float_constant((value as f32).into(), ty)
            }
            Integer::Known(value) => self.float_constant(value as f64, ty),

            Integer::Named(..) => self.round(&value.sized(value.bits()), ty),
        }
    }

    /// Rounds a bit-vector or a floating-point number to a floating type.
    pub fn round(&mut self, number: &str, ty: Primitive) -> Float {
        self.float(ty, format_args!("((_ to_fp {}) RNE {number})", format(ty)))
    }

    /// Java's cast, which stops at the ends of an `int` or a `long` and then wraps.
    pub fn integer_of_float(&mut self, value: &Float, target: Primitive) -> Integer {
        let (Float(name, ty), bits) = (value, if target == Primitive::Long { 64 } else { 32 });
        let mut result = self.integer(bits, format_args!("((_ fp.to_sbv {bits}) RTZ {name})"));
        let limit = 1_i128 << (bits - 1);
        for (relation, edge, end) in
            [(Relation::AtLeast, limit, limit - 1), (Relation::AtMost, -limit, -limit)]
        {
            let edge = self.float_constant(edge as f64, *ty);
            let is_beyond = self.compare_floats(relation, value, &edge);
            result = self.choose(&is_beyond, &Integer::Known(end), &result);
        }
        let is_nan = self.truth(format_args!("(fp.isNaN {name})"));
        let result = self.choose(&is_nan, &Integer::Known(0), &result);
        self.wrap(&result, target)
    }

    /// None for a remainder, which is not IEEE's in Java.
    pub fn apply_to_floats(&mut self, operator: Operator, a: &Float, b: &Float) -> Option<Float> {
        let name = match operator {
            Operator::Add => "fp.add",
            Operator::Subtract => "fp.sub",
            Operator::Multiply => "fp.mul",
            Operator::Divide => "fp.div",
            _ => return None,
        };
        Some(self.float(a.1, format_args!("({name} RNE {} {})", a.0, b.0)))
    }

    pub fn compare_floats(&mut self, relation: Relation, a: &Float, b: &Float) -> Truth {
        let name = match relation {
            Relation::Equal | Relation::NotEqual => "fp.eq",
            Relation::Less => "fp.lt",
            Relation::AtMost => "fp.leq",
            Relation::Greater => "fp.gt",
            Relation::AtLeast => "fp.geq",
        };
        let holds = self.truth(format_args!("({name} {} {})", a.0, b.0));
        if relation == Relation::NotEqual { self.not(&holds) } else { holds }
    }

    pub fn choose_float(&mut self, test: &Truth, then: &Float, otherwise: &Float) -> Float {
        self.float(then.1, format_args!("(ite {test} {} {})", then.0, otherwise.0))
    }
}
