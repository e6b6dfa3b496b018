//! Problem to covers. The engines know nothing of the language, and look only at structure.

mod connect;
mod costs;
mod estimate;
mod frame;
mod interface;
mod lane;
mod links;
mod memo;
mod orbits;
mod parity;
mod plan;
#[cfg(test)]
pub mod planted;
mod podium;
mod race;
mod residual;
mod shortcuts;
mod store;
mod tally;
mod trace;
mod walk;

pub use estimate::{Estimate, Guess, estimate};
pub use interface::*;
pub use race::search;
pub use residual::Residual;
pub use shortcuts::by_symmetry;
pub use trace::{Counters, Event, trace};
