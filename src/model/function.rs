//! The pure functions of values, shared by constants and unknowns.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// A function that needs all its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Neg,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Abs,
    /// `Eq` and `Ne` are structural, so different kinds are unequal. The others fail on
    /// different kinds, and order tuples, lists and texts lexicographically.
    Compare(Comparison),
    /// `[member, container]`.
    In,
    /// `[member, container]`. Not the negation of `In`: both are false on an undefined operand.
    NotIn,
    /// `[container, index]`.
    Index,
    Field(Arc<str>),
    MakeTuple,
    MakeList,
    MakeRecord(Arc<[Arc<str>]>),
}

/// Why a function has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An index out of range, a division by zero, a wrong kind. It is an error for constants; for
    /// unknowns, the nearest truth-valued term is false.
    Undefined(String),
    /// An integer past 64 bits, or a value too large to build. It is always an error.
    Overflow(String),
}
