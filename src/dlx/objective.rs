//! The comments of emitted text that are read back: its version, and the way from the sum of its
//! costs to the objective. Stored files hold them, so their spelling can never change.

use crate::problem::Objective;

/// Starts the first comment, and is followed by [`VERSION`].
pub const SIGNATURE: &str = "| xcc dlx version ";
pub const VERSION: u32 = 1;

/// Starts the comment that holds a formula.
pub const OBJECTIVE: &str = "| objective: ";

/// Far beyond any sum of 64-bit costs, and far from overflow.
const MAX_OFFSET: u128 = 1 << 120;

pub fn formula(Objective { offset, maximize }: Objective) -> String {
    match offset {
        _ if maximize => format!("maximize {} - cost", -offset),
        0 => "minimize cost".to_owned(),
        1.. => format!("minimize cost + {offset}"),
        _ => format!("minimize cost - {}", -offset),
    }
}

pub fn parse_formula(formula: &str) -> Option<Objective> {
    let number = |text: &str| text.parse::<i128>().ok().filter(|n| n.unsigned_abs() < MAX_OFFSET);
    let (maximize, offset) = match *formula.split_whitespace().collect::<Vec<_>>() {
        ["minimize", "cost"] => (false, 0),
        ["minimize", "cost", "+", offset] => (false, number(offset)?),
        ["minimize", "cost", "-", offset] => (false, -number(offset)?),
        ["maximize", top, "-", "cost"] => (true, -number(top)?),
        _ => return None,
    };
    Some(Objective { offset, maximize })
}
