//! Problem to covers. The engines know nothing of the language, and look only at structure.

mod bits;
mod bitset;
mod cells;
mod connect;
mod costs;
mod estimate;
mod field;
mod frame;
mod guide;
mod hybrid;
mod interface;
mod lane;
mod layout;
mod learn;
mod links;
mod listing;
mod memo;
mod orbits;
mod order;
mod parity;
mod plan;
mod podium;
mod race;
mod residual;
mod shortcuts;
mod store;
mod tally;
#[cfg(test)]
pub mod tests;
mod trace;
mod walk;

pub use estimate::{Guess, estimate};
pub use interface::*;
pub use race::search;
pub use residual::Residual;
pub use shortcuts::by_symmetry;
pub use trace::{Counters, Event, trace};
