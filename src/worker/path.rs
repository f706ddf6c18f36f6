//! The path of one run, as a recording JVM tells it: the terms that its values were computed by,
//! and the decisions that it took on them. The agent's `concolic.Path` is the other side.

use crate::jvm::{Reply, shared_constants, shared_enum};
use anyhow::{Context, Result, ensure};

shared_enum! {
    /// The types that the JVM computes in. A value is held in 64 bits: an int with its sign
    /// extended, and a float as the bits of a double.
    pub enum Sort {
        Int,
        Long,
        Float,
        Double,
    }
}

shared_enum! {
    /// What a term computes from its operands. Arithmetic is Java's, in the sort of the term.
    pub enum Operation {
        Constant,
        /// A scalar of the input. Two constants give its offset in the batch, and its descriptor.
        Input,
        /// The length of an array or a string of the input, with the descriptor of the elements.
        Length,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Negate,
        ShiftLeft,
        ShiftRight,
        ShiftRightUnsigned,
        And,
        Or,
        Xor,
        /// A cast.
        Convert,
        /// The same bits, as an integer or as a floating number.
        Reinterpret,
        /// -1, 0 or 1 for the first two operands, or the third if one of them is NaN.
        Compare,
        /// 1 if the first two operands are in one of the `Orders` that the third lists, or else 0.
        Test,
        /// The second operand unless the first is 0, and else the third.
        Choose,
        /// The first operand is an index into the others.
        Select,
        Sqrt,
        Floor,
        Ceil,
        Rint,
        Sin,
        Cos,
        Tan,
        Asin,
        Acos,
        Atan,
        Atan2,
        Sinh,
        Cosh,
        Tanh,
        Exp,
        Expm1,
        Log,
        Log10,
        Log1p,
        Pow,
        Cbrt,
        Hypot,
    }
}

shared_enum! {
    /// What it would mean if a decision went the other way.
    pub enum Role {
        /// The input would be invalid, or the terms would no longer describe its run.
        Given,
        /// The code would take another branch.
        Branch,
        /// The check of a contract would take another way, and might fail.
        Check,
        /// An exception: a division by zero, or an index or a size out of bounds.
        Hazard,
    }
}

shared_constants! {
    /// How two numbers can compare. A set of these bits is a relation.
    pub struct Orders {
        const LESS: u32 = 1;
        const EQUAL: u32 = 2;
        const GREATER: u32 = 4;
        /// One of them is NaN.
        const UNORDERED: u32 = 8;
        const ALL: u32 = 15;
    }
}

pub struct Path {
    /// The operands of each are earlier ones.
    pub terms: Vec<Term>,
    pub decisions: Vec<Decision>,
}

pub struct Term {
    pub operation: Operation,
    pub sort: Sort,
    pub operands: Vec<usize>,
    /// The value that the run had for it, if the run computed just this.
    pub seen: Option<i64>,
}

/// An instruction that decides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// With slashes, as in a class file.
    pub class: std::sync::Arc<str>,
    pub line: usize,
    /// Tells it from the others of its class.
    pub number: i64,
}

pub struct Decision {
    pub role: Role,
    pub site: Site,
    /// The two terms that were compared. None if neither was seen to depend on the input.
    pub compared: Option<(usize, usize)>,
    /// The orders of the two with which the run goes as it did.
    pub orders: u32,
    /// False if the later terms hold for either way.
    pub binds: bool,
    /// The coverage counters of the other way, if it is a branch.
    pub other_counters: Vec<usize>,
}

impl Path {
    pub(super) fn read(reply: &mut Reply) -> Result<Self> {
        let mut known = 0;
        let terms = reply.list(|reply| {
            let operation = Operation::from_repr(reply.count()?).context("no such operation")?;
            let sort = Sort::from_repr(reply.count()?).context("no such sort")?;
            let operands = reply.list(|reply| earlier(reply, known))?;
            let seen = reply.flag()?.then(|| reply.word()).transpose()?;
            known += 1;
            Ok(Term { operation, sort, operands, seen })
        })?;
        let sites = reply.list(|reply| {
            Ok(Site { class: reply.text()?.into(), line: reply.count()?, number: reply.word()? })
        })?;
        let decisions = reply.list(|reply| {
            let pair =
                |reply: &mut Reply| anyhow::Ok((earlier(reply, known)?, earlier(reply, known)?));
            Ok(Decision {
                role: Role::from_repr(reply.count()?).context("no such role")?,
                site: sites[earlier(reply, sites.len())?].clone(),
                compared: reply.flag()?.then(|| pair(reply)).transpose()?,
                orders: reply.count()? as u32 & Orders::ALL,
                binds: reply.flag()?,
                other_counters: reply.list(Reply::count)?,
            })
        })?;
        Ok(Self { terms, decisions })
    }
}

fn earlier(reply: &mut Reply, known: usize) -> Result<usize> {
    let index = reply.count()?;
    ensure!(index < known, "a recorded path refers to something that it does not have");
    Ok(index)
}
