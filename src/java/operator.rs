//! Java's operators, and the four logical ones that JML adds.

use strum::{Display, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
pub enum UnaryOp {
    #[strum(serialize = "!")]
    Not,
    #[strum(serialize = "-")]
    Negate,
    #[strum(serialize = "+")]
    Plus,
    #[strum(serialize = "~")]
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
pub enum BinaryOp {
    #[strum(serialize = "<==>")]
    Equivalent,
    #[strum(serialize = "<=!=>")]
    Inequivalent,
    #[strum(serialize = "==>")]
    Implies,
    #[strum(serialize = "<==")]
    FollowsFrom,
    #[strum(serialize = "||")]
    Or,
    #[strum(serialize = "&&")]
    And,
    #[strum(serialize = "|")]
    BitOr,
    #[strum(serialize = "^")]
    BitXor,
    #[strum(serialize = "&")]
    BitAnd,
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "<<")]
    ShiftLeft,
    #[strum(serialize = ">>")]
    ShiftRight,
    #[strum(serialize = ">>>")]
    ShiftRightUnsigned,
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
    #[strum(serialize = "%")]
    Remainder,
}

impl BinaryOp {
    /// An operator with a higher precedence binds tighter.
    pub const fn precedence(self) -> u8 {
        match self {
            Self::Equivalent | Self::Inequivalent => 1,
            Self::Implies | Self::FollowsFrom => 2,
            Self::Or => 3,
            Self::And => 4,
            Self::BitOr => 5,
            Self::BitXor => 6,
            Self::BitAnd => 7,
            Self::Equal | Self::NotEqual => 8,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => 9,
            Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned => 10,
            Self::Add | Self::Subtract => 11,
            Self::Multiply | Self::Divide | Self::Remainder => 12,
        }
    }

    pub fn is_in_java(self) -> bool {
        !matches!(self, Self::Implies | Self::FollowsFrom | Self::Equivalent | Self::Inequivalent)
    }

    pub fn is_order(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    pub fn is_comparison(self) -> bool {
        self.is_order() || matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }

    pub fn can_overflow(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// For `+ - * / %`: the method of `BigInteger` that computes it. The agent's `Wide` has the
    /// same methods.
    pub fn arithmetic_method(self) -> Option<&'static str> {
        match self {
            Self::Add => Some("add"),
            Self::Subtract => Some("subtract"),
            Self::Multiply => Some("multiply"),
            Self::Divide => Some("divide"),
            Self::Remainder => Some("remainder"),
            _ => None,
        }
    }
}
