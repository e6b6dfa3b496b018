//! The public face of the crate. Every type here wraps private ones, so that those can change.

mod builder;
mod cancel;
mod compiler;
mod error;
mod problem;
mod search;
mod solution;

pub use builder::{Builder, OptionBuilder};
pub use cancel::Cancel;
pub use compiler::Compiler;
pub use error::{Error, Result};
pub use problem::Problem;
pub use search::{Count, Search, Solutions};
pub use solution::{Solution, Value};
