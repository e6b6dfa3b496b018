//! Problem to covers. The engines know nothing of the language, and look only at structure.

mod connect;
mod estimate;
mod frame;
mod interface;
mod lane;
mod links;
mod memo;
mod plan;
mod podium;
mod pruner;
mod race;
mod store;
mod tally;
mod trace;
mod walk;

pub use estimate::{Estimate, Guess, estimate};
pub use interface::*;
pub use race::search;
pub use trace::{Counters, Event, trace};
