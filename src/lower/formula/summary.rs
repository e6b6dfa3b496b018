//! What is known of a formula from its form alone, worked out once when it is made.

use super::{Formula, Formulas, Outcome};
use crate::lower::unknown::UnknownId;
use crate::model::{Function, Op, Value};

/// The unknowns that a formula mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    /// The formula is a *view* of this unknown.
    One(UnknownId),
    Many,
}

#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub reach: Reach,
    /// The [`Summary::bit`] of every unknown that it mentions.
    pub mask: u64,
    /// The size of the part that one evaluation reads, as a tree.
    pub size: u32,
    /// It is never undefined or absent.
    pub total: bool,
    /// It is always a truth.
    pub truth: bool,
    /// When it has a value, that is an integer.
    pub integer: bool,
    /// It is always an integer within these bounds, and never overflows.
    pub range: Option<(i64, i64)>,
}

impl Summary {
    pub fn bit(unknown: UnknownId) -> u64 {
        1 << (unknown.0 % 64)
    }

    pub(super) fn of_outcome(outcome: &Outcome) -> Self {
        Self {
            reach: Reach::Nothing,
            mask: 0,
            size: 1,
            total: matches!(outcome, Outcome::Value(_)),
            truth: matches!(outcome, Outcome::Value(Value::Bool(_))),
            integer: outcome.int().is_some() || !matches!(outcome, Outcome::Value(_)),
            range: outcome.int().map(|number| (number, number)),
        }
    }

    pub(super) fn of_unknown(unknown: UnknownId, values: &[Value]) -> Self {
        let range = hull(values.iter().map(|value| match value {
            Value::Int(number) => Some((*number, *number)),
            _ => None,
        }));
        Self {
            reach: Reach::One(unknown),
            mask: Self::bit(unknown),
            size: 1,
            total: true,
            truth: values.iter().all(|value| matches!(value, Value::Bool(_))),
            integer: range.is_some(),
            range,
        }
    }

    pub(super) fn of_application(formulas: &Formulas, op: &Op, arguments: &[Formula]) -> Self {
        let all = || arguments.iter().map(|&argument| formulas.summary(argument));
        let branches = || all().skip(1);
        let reach = all().fold(Reach::Nothing, |reach, next| match (reach, next.reach) {
            (Reach::Nothing, other) | (other, Reach::Nothing) => other,
            (one, other) if one == other => one,
            _ => Reach::Many,
        });
        let size = match op {
            Op::Select(_) => (formulas.summary(arguments[0]).size)
                .saturating_add(branches().map(|branch| branch.size).max().unwrap_or(0)),
            _ => all().fold(0u32, |size, next| size.saturating_add(next.size)),
        };
        let truth = match op {
            Op::Not | Op::All | Op::Any | Op::AllDifferent | Op::Connected(_) => true,
            Op::If => branches().all(|branch| branch.truth),
            Op::Call(function) => function.gives_truth(),
            _ => false,
        };
        let range = range(op, all().map(|argument| argument.range));
        let total = truth
            || range.is_some()
            || match op {
                Op::If => branches().all(|branch| branch.total),
                Op::Call(Function::MakeTuple | Function::MakeList | Function::MakeRecord(_)) => {
                    all().all(|argument| argument.total)
                }
                _ => false,
            };
        let integer = match op {
            Op::Sum | Op::Product => true,
            Op::If | Op::Select(_) => branches().all(|branch| branch.integer),
            // A tuple can be added only to a tuple.
            Op::Call(Function::Add | Function::Sub) => all().any(|side| side.integer),
            Op::Min
            | Op::Max
            | Op::Call(
                Function::Neg
                | Function::Mul
                | Function::Div
                | Function::Mod
                | Function::Pow
                | Function::Abs,
            ) => all().all(|argument| argument.integer),
            _ => false,
        };
        let mask = all().fold(0, |mask, next| mask | next.mask);
        Self { reach, mask, size: size.saturating_add(1), total, truth, integer, range }
    }
}

type Range = Option<(i64, i64)>;

fn hull(mut ranges: impl Iterator<Item = Range>) -> Range {
    let first = ranges.next()??;
    ranges.try_fold(first, |(low, high), next| Some((low.min(next?.0), high.max(next?.1))))
}

/// Interval arithmetic. There is no range if an argument has none, or if the result may overflow.
fn range(op: &Op, mut arguments: impl Iterator<Item = Range>) -> Range {
    type Pair = (i64, i64);
    let combine: fn(Pair, Pair) -> Range = match op {
        Op::If => return hull(arguments.skip(1)),
        Op::Call(Function::Neg) => {
            let (a, b) = arguments.next()??;
            return Some((b.checked_neg()?, a.checked_neg()?));
        }
        Op::Call(Function::Abs) => {
            let (a, b) = arguments.next()??;
            return Some((0, a.checked_abs()?.max(b.checked_abs()?)));
        }
        Op::Sum | Op::Call(Function::Add) => {
            |(a, b), (c, d)| Some((a.checked_add(c)?, b.checked_add(d)?))
        }
        Op::Call(Function::Sub) => |(a, b), (c, d)| Some((a.checked_sub(d)?, b.checked_sub(c)?)),
        Op::Product | Op::Call(Function::Mul) => |(a, b), (c, d)| {
            let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| x.checked_mul(y));
            hull(corners.into_iter().map(|corner| corner.zip(corner)))
        },
        Op::Call(Function::Div) => {
            |(a, b), (c, d)| (c > 0 && c == d).then(|| (a.div_euclid(c), b.div_euclid(c)))
        }
        Op::Call(Function::Mod) => |_, (c, d)| (c > 0).then(|| (0, d - 1)),
        Op::Min => |(a, b), (c, d)| Some((a.min(c), b.min(d))),
        Op::Max => |(a, b), (c, d)| Some((a.max(c), b.max(d))),
        _ => return None,
    };
    let first = arguments.next()??;
    arguments.try_fold(first, |range, next| combine(range, next?))
}
