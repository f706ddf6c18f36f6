//! Interval arithmetic, by which back ends prove that a machine integer holds an exact result.

use crate::java::{BinaryOp, Primitive};

/// The values that an integer may have. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i64,
    pub most: i64,
}

impl Range {
    pub const INT: Self = Self { least: i32::MIN as i64, most: i32::MAX as i64 };
    pub const LONG: Self = Self { least: i64::MIN, most: i64::MAX };
    /// The length of an array or a string.
    pub const LENGTH: Self = Self { least: 0, most: i32::MAX as i64 };
    /// How many instances a quantifier has. The step budget ends it long before this bound.
    pub const INSTANCES: Self = Self { least: 0, most: 1 << 30 };

    pub fn of(primitive: Primitive) -> Option<Self> {
        primitive.range().map(|(least, most)| Self { least, most })
    }

    pub fn point(value: i64) -> Self {
        Self { least: value, most: value }
    }

    pub fn is_within(self, other: Self) -> bool {
        other.least <= self.least && self.most <= other.most
    }

    pub fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// The range of `self op other`, for `+ - * / %`. None if the result may not fit a long.
    pub fn apply(self, op: BinaryOp, other: Self) -> Option<Self> {
        let checked = match op {
            BinaryOp::Add => i64::checked_add,
            BinaryOp::Subtract => i64::checked_sub,
            BinaryOp::Multiply => i64::checked_mul,
            // A negative divisor may change the sign.
            BinaryOp::Divide if other.least < 0 => {
                return Some(self.union(Self::point(0).apply(BinaryOp::Subtract, self)?));
            }
            // Any other quotient, and any remainder, lies between the dividend and zero.
            _ => return Some(self.union(Self::point(0))),
        };
        let corners =
            [self.least, self.most].map(|a| [other.least, other.most].map(|b| checked(a, b)));
        let corners = corners.into_iter().flatten().map(|corner| corner.map(Self::point));
        corners.collect::<Option<Vec<_>>>()?.into_iter().reduce(Self::union)
    }
}
